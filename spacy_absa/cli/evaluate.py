import json
from pathlib import Path
from typing import Annotated

import typer

from ..training.corpus.options import ReadOptions
from .common import Encoding, Sheet
from .labelled import AspectColumn, Data, Labels, PolarityColumn, TextColumn, TopicColumn
from .terminal import say, show


def evaluate(
    model: Annotated[str, typer.Argument(help="A pipeline, or 'default' for the bundled model.")],
    data: Data,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the scores to a JSON file.")
    ] = None,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the errors to a .csv, .tsv, .xlsx or .parquet."),
    ] = None,
    topics: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Topics to place the statements under, one a line."),
    ] = None,
    code: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Python file that registers the model's functions."),
    ] = None,
    labels: Labels = None,
    text_column: TextColumn = None,
    aspect_column: AspectColumn = None,
    polarity_column: PolarityColumn = None,
    topic_column: TopicColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Score a model's aspects, verdicts and topics on a labelled file."""
    from ..training.evaluation import evaluate
    from ..training.score_tables import format_in_full

    columns = text_column, aspect_column, polarity_column, topic_column
    options = ReadOptions(labels, *columns, sheet, encoding)
    scores = evaluate(
        model, data, options, topics=topics, code=code, output=output, errors=errors, say=say
    )
    show(json.dumps(scores, indent=2) if as_json else format_in_full(scores))
