from pathlib import Path
from typing import Annotated

import typer

from .common import (
    AspectColumn,
    Encoding,
    Labels,
    PolarityColumn,
    Sheet,
    TextColumn,
    check_not_input,
    read_labelled,
    say,
    warn_about_labels,
)


def convert(
    data: Annotated[Path, typer.Argument(help="A labelled file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    lang: Annotated[str, typer.Option(help="The language of the texts.")] = "en",
    labels: Labels = None,
    text_column: TextColumn = None,
    aspect_column: AspectColumn = None,
    polarity_column: PolarityColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Convert labelled data to a DocBin."""
    check_not_input(output, data)
    if output.suffix != ".spacy":
        raise ValueError(f"Cannot write {output}: spaCy reads a DocBin only if it ends in .spacy.")
    texts = read_labelled(
        data, labels, text_column, aspect_column, polarity_column, sheet, encoding
    )
    warn_about_labels(texts)

    import spacy

    from ..training.corpus.docbin import to_doc, write_docs

    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        raise ValueError(f"--lang {lang}: {error}") from None
    write_docs((to_doc(nlp, text) for text in texts), output)
    say(f"Wrote {output}.")
