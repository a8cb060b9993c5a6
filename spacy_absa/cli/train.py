from pathlib import Path
from typing import Annotated

import typer

from ..training.corpus.options import ReadOptions
from .common import Encoding, Sheet
from .labelled import AspectColumn, Data, Labels, PolarityColumn, TextColumn, TopicColumn
from .terminal import say, show


def train(
    data: Data,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the pipeline.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a model that is in the folder.")
    ] = False,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The bundled model to adapt: default, accurate, multilingual or sentrl.",
        ),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Start afresh from this Hugging Face encoder or folder."),
    ] = None,
    lang: Annotated[str, typer.Option(help="The language of the texts.")] = "en",
    partial: Annotated[
        bool | None,
        typer.Option(
            "--partial/--complete",
            help="Whether the file lists some or all of each text's aspects. By default, guessed.",
        ),
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Passes over the data. By default, set by its size.")
    ] = None,
    rate: Annotated[float | None, typer.Option(help="The encoder's peak learning rate.")] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="For the dev split and the training.")
    ] = 0,
    labels: Labels = None,
    text_column: TextColumn = None,
    aspect_column: AspectColumn = None,
    polarity_column: PolarityColumn = None,
    topic_column: TopicColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Adapt a bundled model to your own labels, or train a new one."""
    from ..training.adapt.job import train

    columns = text_column, aspect_column, polarity_column, topic_column
    train(
        data,
        output,
        ReadOptions(labels, *columns, sheet, encoding),
        overwrite=overwrite,
        model=model,
        base=base,
        lang=lang,
        partial=partial,
        epochs=epochs,
        rate=rate,
        seed=seed,
        say=say,
        show=show,
    )
