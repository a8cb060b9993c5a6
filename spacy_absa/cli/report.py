import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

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


def check_report(
    output: Path,
    columns: Sequence[str] | None = None,
    *,
    by: str | None = None,
    date: str | None = None,
    topics: Path | None = None,
    csv: Path | None = None,
) -> None:
    """Refuse now what would fail only after a long run. `columns` are those beside the text."""
    from ..analysis.columns import find_column
    from ..report.topics import read_topics

    if output.suffix.lower() not in (".html", ".htm", ""):
        raise ValueError(f"The report is a web page, so {output} must end in .html.")
    if csv and csv.resolve() == output.resolve():
        raise ValueError(f"The report and its CSV cannot both be {output}.")
    for path in filter(None, (output, csv)):
        if path.is_dir():
            raise ValueError(f"Cannot write {path}: it is a folder.")
        if not path.parent.is_dir():
            raise ValueError(f"Cannot write {path}: there is no folder {path.parent}.")
        if topics:
            check_not_input(path, topics)
    if topics:
        read_topics(topics)
    for flag, name in (("--by", by), ("--date", date)):
        if name is not None and columns is not None:
            find_column(columns, name, flag)


def write_report(
    results_jsonl: Path,
    output: Path,
    *,
    by: str | None = None,
    date: str | None = None,
    day_first: bool | None = None,
    topics: Path | None = None,
    title: str | None = None,
    csv: Path | None = None,
    show: Callable[[str], None] = say,
) -> None:
    """Write the page, and `show` the top of its table."""
    from ..analysis.journal import replacing
    from ..report.page import render_page
    from ..report.summary import summarise
    from ..report.tables import brief, write_csv
    from ..report.topics import TopicMatcher, read_topics

    check_report(output, topics=topics, csv=csv)
    for path in (output, csv):
        check_not_input(path, results_jsonl)
    matcher = None
    if topics:
        from ..ml.phrases import phrase_vectors

        matcher = TopicMatcher(read_topics(topics), phrase_vectors)
    summary = summarise(results_jsonl, by=by, date=date, day_first=day_first, topics=matcher)
    with replacing(output.resolve()) as draft:
        draft.write_text(render_page(summary, title), "utf-8", "replace")
    if csv:
        with replacing(csv.resolve()) as draft:
            write_csv(summary, draft)
    for message in (*summary.warnings, *summary.notes):
        say(message)
    show(brief(summary))
    say(f"Wrote {output} and {csv}." if csv else f"Wrote {output}.")
