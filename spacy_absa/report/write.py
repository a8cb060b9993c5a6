"""What callers use: the page with its CSV, and the top of it for a terminal or a notebook."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..analysis.schema import Record
from ..files.replacing import replacing
from ..findings.evidence import Evidence
from ..findings.scope import Scope
from ..findings.series import Verdicts
from ..findings.summary import summarise
from .brief import brief
from .overview import Overview
from .page import full_page, notebook_view, sharing_page
from .report_options import Options, check_report_options
from .summary_csv import write_csv

Records = Iterable[Record]


class Written(NamedTuple):
    # What was guessed or left out.
    notes: list[str]
    # The top problems and strengths, for a terminal.
    top: str


def write_report(
    records: Records, path: str | Path, warnings: Iterable[str] = (), **options: Any
) -> Written:
    """Write the page for `records`, with `warnings` about them. `options` fill `Options`."""
    check_report_options(path=path, **options)
    chosen = Options(**options)
    summary = summarise(records, chosen)
    summary.remarks.warnings.extend(warnings)
    verdicts = Verdicts(summary)
    levels = [Evidence(verdicts, level) for level in range(len(summary.steps))]
    overview, title = Overview(levels[0]), chosen.title or "What the reviews say"
    top = brief(overview)
    page = sharing_page(overview, title) if chosen.no_text else full_page(levels, title, top)
    with replacing(Path(path)) as draft:
        draft.write_text(page, "utf-8", "replace")
    if chosen.csv:
        with replacing(Path(chosen.csv)) as draft:
            write_csv(overview, draft)
    remarks = summary.remarks
    return Written([*remarks.warnings, *remarks.notes, *remarks.asides], top)


def top_text(records: Records) -> str:
    """The top problems and strengths of `records`, for a terminal."""
    return brief(_overview(records))


def top_html(records: Records) -> str:
    """The top problems and strengths of `records`, for a notebook."""
    return notebook_view(_overview(records))


def _overview(records: Records) -> Overview:
    return Overview(Evidence(Verdicts(summarise(records, Scope()))))
