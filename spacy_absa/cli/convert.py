from pathlib import Path
from typing import Annotated

import typer

from ..training.corpus.options import ReadOptions
from .common import Encoding, Sheet
from .labelled import AspectColumn, Data, Labels, PolarityColumn, TextColumn, TopicColumn
from .terminal import say


def convert(
    data: Data,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    lang: Annotated[str, typer.Option(help="The language of the texts.")] = "en",
    labels: Labels = None,
    text_column: TextColumn = None,
    aspect_column: AspectColumn = None,
    polarity_column: PolarityColumn = None,
    topic_column: TopicColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Convert labelled data to a DocBin."""
    from ..training.convert import convert

    columns = text_column, aspect_column, polarity_column, topic_column
    convert(data, output, ReadOptions(labels, *columns, sheet, encoding), lang=lang, say=say)
