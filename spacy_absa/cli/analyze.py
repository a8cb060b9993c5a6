import sys
from pathlib import Path
from typing import Annotated

import typer

from .common import Encoding, IdColumn, Sheet
from .report import (
    By,
    Date,
    DayFirst,
    Ignore,
    MinConfidence,
    NoText,
    Rating,
    SummaryCsv,
    Title,
    Topics,
)
from .terminal import harmless, say

TextColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--text-column", metavar="NAME", help="A column that holds reviews. It may be repeated."
    ),
]
ComplaintsColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--complaints-column", metavar="NAME", help="A column of answers to 'What was bad?'"
    ),
]
PraiseColumns = Annotated[
    list[str] | None,
    typer.Option("--praise-column", metavar="NAME", help="A column of answers to 'What was good?'"),
]
GuessSides = Annotated[
    bool,
    typer.Option(
        "--guess-sides/--no-guess-sides",
        help="Whether plain headings, such as Pros and Cons, mark praise and complaints.",
    ),
]
Model = Annotated[
    str,
    typer.Option("--model", metavar="NAME", help="A pipeline, or the name of a bundled model."),
]


def analyze(
    reviews: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="CSV, a workbook, JSON, JSON Lines, Parquet or plain text; - for standard input.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .jsonl file, or a .csv, .tsv, .xlsx or .parquet with a row for each statement. "
            "Without it or --report, JSON Lines go to standard output.",
        ),
    ] = None,
    text_column: TextColumns = None,
    complaints_column: ComplaintsColumns = None,
    praise_column: PraiseColumns = None,
    guess_sides: GuessSides = True,
    id_column: IdColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    model: Model = "default",
    threshold: Annotated[
        float | None,
        typer.Option(help="From 0.05 to 1. Higher finds fewer, surer verdicts."),
    ] = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", help="Processes that share the cores, each with a model.")
    ] = 1,
    gpu_id: Annotated[int, typer.Option(metavar="N", help="The GPU to use; -1 for the CPU.")] = -1,
    resume: Annotated[bool, typer.Option("--resume", help="Finish a run that stopped.")] = False,
    append: Annotated[
        bool, typer.Option("--append", help="Add to the output the reviews that it lacks.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Discard an unfinished run, and start again.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML report of the results.")
    ] = None,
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
) -> None:
    """Find what each review in a file praises and complains about."""
    from .. import api
    from ..files.targets import STANDARD_STREAM

    if report and not output:
        say("Only the report is written; -o FILE would keep the results too.")
    try:
        results = api.analyze(
            reviews,
            output=output or (None if report else STANDARD_STREAM),
            text_column=text_column,
            complaints_column=complaints_column,
            praise_column=praise_column,
            guess_sides=guess_sides,
            id_column=id_column,
            sheet=sheet,
            encoding=encoding,
            model=model,
            threshold=threshold,
            topics=topics,
            jobs=jobs,
            gpu_id=gpu_id,
            resume=resume,
            append=append,
            overwrite=overwrite,
            report=report,
            say=say,
            by=by,
            date=date,
            day_first=day_first,
            rating=rating,
            ignore=ignore,
            min_confidence=min_confidence,
            no_text=no_text,
            title=title,
            csv=csv,
        )
    except KeyboardInterrupt as stop:
        say(" ".join(["Stopped.", *getattr(stop, "__notes__", ())]))
        raise
    if report:
        print(harmless(str(results)), file=sys.stderr)
