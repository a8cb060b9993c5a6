"""Converts a labelled file to a DocBin."""

from pathlib import Path

from ..files.targets import check_apart
from .corpus.options import ReadOptions
from .notes import Say, read_aloud, to_stderr, warn_about_labels


def convert(
    data: Path,
    output: Path,
    options: ReadOptions | None = None,
    *,
    lang: str = "en",
    say: Say = to_stderr,
) -> None:
    """Write the labelled file `data` to `output`, a DocBin.

    options: What the file leaves open, such as the names of its columns.
    lang: The tokenizer's language.
    say: Takes each message.
    """
    check_apart([data], [output])
    if output.suffix != ".spacy":
        raise ValueError(f"Cannot write {output}: spaCy reads a DocBin only if it ends in .spacy.")
    texts = read_aloud(data, options, say)
    warn_about_labels(texts, say)

    from .corpus.docbin import write_texts

    write_texts(texts, output, lang)
    say(f"Wrote {output}.")
