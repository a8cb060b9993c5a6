"""The report's options, and what can be checked of them before any review is read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..analysis.columns import find_column
from ..files.decoding import read_text
from ..text.topics import Topics, check_topics, parse_topics


@dataclass(frozen=True, kw_only=True)
class Options:
    by: str | None = None
    date: str | None = None
    day_first: bool | None = None
    # A topics file, or names with their examples. Without it, the saved topics are kept.
    topics: str | Path | Mapping[str, Iterable[str] | None] | None = None
    title: str | None = None
    csv: str | Path | None = None
    rating: str | None = None
    # Names of topics or aspects.
    ignore: str | Sequence[str] | None = None
    min_confidence: float | None = None
    no_text: bool | None = None

    def ignored(self) -> list[str]:
        return [self.ignore] if isinstance(self.ignore, str) else list(self.ignore or ())

    def own_topics(self) -> Topics | None:
        if isinstance(self.topics, str | Path):
            return parse_topics(read_text(Path(self.topics)), str(self.topics))
        return None if self.topics is None else check_topics(self.topics)


def check_report_options(
    columns: Sequence[str] | None = None, *, path: str | Path | None = None, **options: Any
) -> None:
    """Refuse now what would fail only after a long run.

    `columns` are those beside the text, `path` is the page, and `options` are `write_report`'s.
    """
    if unknown := options.keys() - Options.__annotations__.keys():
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
        raise ValueError("`ignore` takes the name of a topic or an aspect.")
    chosen.own_topics()
    for keyword in ("by", "date", "rating"):
        if (name := getattr(chosen, keyword)) is not None and columns is not None:
            named_column(columns, name, keyword)


def named_column(columns: Sequence[str], name: str, keyword: str) -> str:
    if not columns:
        raise ValueError(
            f"`{keyword}`: there is no column {name!r}. These reviews have only their text."
        )
    return find_column(columns, name, f"`{keyword}`")


def _same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)
