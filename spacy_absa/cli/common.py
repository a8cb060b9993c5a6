"""The flags of every command that reads a table. Each defaults to None."""

from typing import Annotated

import typer

Sheet = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook.")
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The input's encoding, if guessed wrongly."),
]
