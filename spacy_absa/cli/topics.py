from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from .analyze import ComplaintsColumns, GuessSides, Model, PraiseColumns, TextColumns
from .common import Encoding, Sheet
from .terminal import say, show


def topics(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="Reviews, or results saved by analyze.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The file to write, in place of standard output."
        ),
    ] = None,
    text_column: TextColumns = None,
    complaints_column: ComplaintsColumns = None,
    praise_column: PraiseColumns = None,
    guess_sides: GuessSides = True,
    sheet: Sheet = None,
    encoding: Encoding = None,
    model: Model = "default",
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="Another seed draws another sample of reviews.")
    ] = 0,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the output, which you may have edited.")
    ] = False,
) -> None:
    """Propose the problems and strengths found as topics, to edit and give to --topics."""
    from ..files.replacing import replacing
    from ..files.targets import STANDARD_STREAM, check_apart, is_stream

    output = output or STANDARD_STREAM
    if output.is_dir():
        raise ValueError(f"Cannot write {output}: it is a folder.")
    if not output.parent.is_dir():
        raise ValueError(f"Cannot write {output}: there is no folder {output.parent}.")
    check_apart([source], [output])
    if not overwrite and not is_stream(output) and output.exists() and output.stat().st_size:
        raise ValueError(f"{output} exists, and may hold your edits. `overwrite=True` replaces it.")
    # After the checks, since it imports spaCy.
    from ..findings.proposal import propose_topics

    found = propose_topics(
        source,
        say=say,
        model=model,
        seed=seed,
        text_column=text_column,
        complaints_column=complaints_column,
        praise_column=praise_column,
        guess_sides=guess_sides,
        sheet=sheet,
        encoding=encoding,
    )
    if output == STANDARD_STREAM:
        show(found.as_file().rstrip())
    else:
        with nullcontext(output) if is_stream(output) else replacing(output) as draft:
            draft.write_text(found.as_file(), "utf-8")
        say(f"Wrote {len(found)} topics to {output}.")
