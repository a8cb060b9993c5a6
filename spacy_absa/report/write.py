"""What callers use: the page with its CSV, and the top of it for a terminal or a notebook."""

from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.journal import replacing
from .options import Options, check_report_options
from .page import render_page
from .summary import summarise
from .tables import brief, write_csv

Records = Iterable[Mapping[str, Any]]


class Written(NamedTuple):
    # What was guessed or left out. The page says it too.
    notes: list[str]
    # The top complaints and praise, for a terminal.
    top: str


def write_report(records: Records, path: str | Path, **options: Any) -> Written:
    """Write the page for JSON Lines records. `options` are the fields of `Options`."""
    check_report_options(path=path, **options)
    chosen = Options(**options)
    summary = summarise(records, chosen)
    with replacing(Path(path).resolve()) as draft:
        draft.write_text(render_page(summary, chosen.title), "utf-8", "replace")
    if chosen.csv:
        with replacing(Path(chosen.csv).resolve()) as draft:
            write_csv(summary, draft)
    return Written([*summary.warnings, *summary.notes], brief(summary))


def top_text(records: Records) -> str:
    """The top complaints and praise, for a terminal."""
    return brief(summarise(records, Options()))


def top_html(records: Records) -> str:
    """The top complaints and praise, for a notebook."""
    return f"<pre>{escape(top_text(records))}</pre>"
