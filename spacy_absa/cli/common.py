"""Flags that several commands have."""

from typing import Annotated

import typer

Sheet = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook.")
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The input's encoding, if guessed wrongly."),
]
IdColumn = Annotated[
    str | None,
    typer.Option(
        "--id-column",
        metavar="NAME",
        help="What tells one review from another. A column with a usual name is found alone.",
    ),
]
