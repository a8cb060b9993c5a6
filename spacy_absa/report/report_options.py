"""The report's options, and what can be checked of them before any review is read."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from ..findings.scope import Scope, named_column


@dataclass(frozen=True, kw_only=True)
class Options(Scope):
    title: str | None = None
    csv: str | Path | None = None


def check_report_options(
    columns: Sequence[str] | None = None, *, path: str | Path | None = None, **options: Any
) -> None:
    """Refuse now what would fail only after a long run.

    `columns` are those beside the text, `path` is the page, and `options` are `write_report`'s.
    """
    if unknown := options.keys() - {field.name for field in fields(Options)}:
        raise TypeError(f"There is no option `{min(unknown)}`.")
    chosen = Options(**options)
    page, csv = (None if each is None else Path(each) for each in (path, chosen.csv))
    if page and page.suffix.lower() not in (".html", ".htm", ""):
        raise ValueError(f"The report is a web page, so {page} must end in .html.")
    if page and csv and csv.resolve() == page.resolve():
        raise ValueError(f"The report and its CSV cannot both be {page}.")
    for output in filter(None, (page, csv)):
        if output.is_dir():
            raise ValueError(f"Cannot write {output}: it is a folder.")
        if not output.parent.is_dir():
            raise ValueError(f"Cannot write {output}: there is no folder {output.parent}.")
        if isinstance(chosen.topics, str | Path) and _same_file(output, Path(chosen.topics)):
            raise ValueError(f"Writing {output} would overwrite the input.")
    if chosen.min_confidence is not None and not 0 <= chosen.min_confidence <= 1:
        raise ValueError("`min_confidence` must be from 0 to 1, as in 0.8.")
    if not all(isinstance(name, str) and name.strip() for name in chosen.ignored()):
        raise ValueError("`ignore` takes the name of a problem, a topic or an aspect.")
    chosen.own_topics()
    for keyword in ("by", "date", "rating"):
        if (name := getattr(chosen, keyword)) is None or columns is None:
            continue
        # What lies within a column of objects shows only once they are read.
        if not any(name.casefold().startswith(f"{each.casefold()}.") for each in columns):
            named_column(columns, name, keyword)


def _same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)
