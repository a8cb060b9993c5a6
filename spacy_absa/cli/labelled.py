"""The flags of the commands that read labelled files. Each defaults to None."""

from pathlib import Path
from typing import Annotated

import typer

Data = Annotated[Path, typer.Argument(help="A labelled file.")]
Labels = Annotated[
    str | None,
    typer.Option(
        "--labels", metavar="OLD=NEW,...", help="What labels mean, as in 0=negative,1=positive."
    ),
]
TextColumn = Annotated[
    str | None, typer.Option("--text-column", metavar="NAME", help="The column of texts.")
]
AspectColumn = Annotated[
    str | None, typer.Option("--aspect-column", metavar="NAME", help="The column of aspects.")
]
PolarityColumn = Annotated[
    str | None, typer.Option("--polarity-column", metavar="NAME", help="The column of polarities.")
]
TopicColumn = Annotated[
    str | None,
    typer.Option("--topic-column", metavar="NAME", help='The column of topics, or "" for none.'),
]
