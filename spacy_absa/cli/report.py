import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from .common import check_not_input, say

By = Annotated[
    str | None,
    typer.Option("--by", metavar="COLUMN", help="Compare the products or branches in this column."),
]
Date = Annotated[
    str | None,
    typer.Option(
        "--date",
        metavar="COLUMN",
        help="Show trends over this column. One with a usual name, such as Date, is found alone.",
    ),
]
DayFirst = Annotated[
    bool | None,
    typer.Option(
        "--day-first/--month-first",
        help="How to read 01/02/2025, where the other dates do not settle it.",
        show_default=False,
    ),
]
Topics = Annotated[
    Path | None,
    typer.Option(
        "--topics",
        metavar="FILE",
        help="Gather aspects into your own topics. One a line, as in 'Service: staff, waiter'.",
    ),
]
Title = Annotated[str | None, typer.Option("--title", help="The report's heading.")]
SummaryCsv = Annotated[
    Path | None,
    typer.Option("--csv", metavar="FILE", help="Also write the report's summary table as CSV."),
]


def report(
    results: Annotated[Path, typer.Argument(help="JSON Lines from the analyze command.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ],
    by: By = None,
    date: Date = None,
    day_first: DayFirst = None,
    topics: Topics = None,
    title: Title = None,
    csv: SummaryCsv = None,
) -> None:
    """Turn saved results into one HTML page of top complaints, praise and trends."""
    if results.suffix == ".partial":
        raise ValueError(f"{results} is an unfinished run. Finish it with analyze --resume.")
    write_report(
        results,
        output,
        by=by,
        date=date,
        day_first=day_first,
        topics=topics,
        title=title,
        csv=csv,
        show=_print,
    )


def _print(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))


def check_report(output: Path, columns: Sequence[str] | None = None, **options: Any) -> None:
    from ..report import check_report_options

    check_report_options(columns, path=output, **options)


def write_report(
    results: Path, output: Path, *, show: Callable[[str], None] = say, **options: Any
) -> None:
    """Write the page, and `show` the top of its table."""
    from .. import report
    from ..report.saved import read_saved

    csv = options.get("csv")
    for path in (output, csv):
        check_not_input(path, results)
    written = report.write_report(read_saved(results), output, **options)
    for note in written.notes:
        say(note)
    show(written.top)
    say(f"Wrote {output} and {csv}." if csv else f"Wrote {output}.")
