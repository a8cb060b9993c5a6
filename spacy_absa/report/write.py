"""What callers use: the page with its CSV, and the top of it for a terminal or a notebook."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.schema import Record
from ..files.replacing import replacing
from ..findings.evidence import Evidence
from ..findings.scope import Options, check_report_options
from ..findings.summary import summarise
from .page import render_page
from .summary_csv import brief, write_csv

Records = Iterable[Record]


class Written(NamedTuple):
    # What was guessed or left out. The page says it too.
    notes: list[str]
    # The top complaints and praise, for a terminal.
    top: str


def write_report(
    records: Records, path: str | Path, warnings: Iterable[str] = (), **options: Any
) -> Written:
    """Write the page for `records`, with `warnings` about them. `options` fill `Options`."""
    check_report_options(path=path, **options)
    chosen = Options(**options)
    summary = summarise(records, chosen)
    summary.warnings.extend(warnings)
    evidence = Evidence(summary)
    costs = evidence.costs()
    top = brief(summary, costs)
    with replacing(Path(path)) as draft:
        draft.write_text(render_page(summary, evidence, chosen, top), "utf-8", "replace")
    if chosen.csv:
        with replacing(Path(chosen.csv)) as draft:
            write_csv(summary, costs, draft)
    return Written([*summary.warnings, *summary.notes], top)


def top_text(records: Records) -> str:
    """The top complaints and praise, for a terminal."""
    summary = summarise(records, Options())
    return brief(summary, Evidence(summary).costs())


def top_html(records: Records) -> str:
    """The top complaints and praise, for a notebook."""
    return f"<pre>{escape(top_text(records))}</pre>"
