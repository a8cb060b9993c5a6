from pathlib import Path
from typing import Annotated

import typer

from .common import IdColumn
from .terminal import say, show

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
        help="Use your own topics. One a line, as in 'Service: staff, waiter'.",
    ),
]
Title = Annotated[str | None, typer.Option("--title", help="The report's heading.")]
SummaryCsv = Annotated[
    Path | None,
    typer.Option("--csv", metavar="FILE", help="Also write the report's summary table as CSV."),
]
Rating = Annotated[
    str | None,
    typer.Option(
        "--rating",
        metavar="COLUMN",
        help="The stars, to show what complaints cost. A column with a usual name is found alone.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore",
        metavar="NAME",
        help="Leave a problem, a topic or an aspect out of the report. It may be repeated.",
    ),
]
MinConfidence = Annotated[
    float | None,
    typer.Option(
        "--min-confidence", metavar="P", help="Report only verdicts this sure, from 0 to 1."
    ),
]
NoText = Annotated[
    bool | None,
    typer.Option("--no-text", help="Make a report for sharing: counts, and no word of a review."),
]


def report(
    results: Annotated[
        list[Path],
        typer.Argument(help="JSON Lines or tables from analyze, corrected or not, oldest first."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ],
    by: By = None,
    date: Date = None,
    day_first: DayFirst = None,
    rating: Rating = None,
    topics: Topics = None,
    ignore: Ignore = None,
    min_confidence: MinConfidence = None,
    no_text: NoText = None,
    title: Title = None,
    csv: SummaryCsv = None,
    id_column: IdColumn = None,
) -> None:
    """Turn saved results into one HTML page of what to fix first, and what is new."""
    from ..api import read_results

    saved = read_results(results, id_column=id_column, say=say)
    saved.report(
        output,
        by=by,
        date=date,
        day_first=day_first,
        rating=rating,
        topics=topics,
        ignore=ignore,
        min_confidence=min_confidence,
        no_text=no_text,
        title=title,
        csv=csv,
    )
    show(str(saved))
    say(f"Wrote {output} and {csv}." if csv else f"Wrote {output}.")
