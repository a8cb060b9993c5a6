"""What the commands share."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ..training.corpus.options import ReadOptions
from ..training.corpus.records import LabelledText
from .terminal import say, show  # noqa: F401 (the commands print with these)

_FEW_ASPECTS = 50
_FEW_OF_A_LABEL = 10
_LOPSIDED = 0.8
_MANY_LABELS = 10

# Flags that several commands take. Each defaults to None.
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
Sheet = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of an xlsx workbook.")
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The input's encoding, if guessed wrongly."),
]


def read_labelled(
    path: Path,
    labels: str | None = None,
    text_column: str | None = None,
    aspect_column: str | None = None,
    polarity_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> list[LabelledText]:
    """Read a labelled file, and count aloud what it holds and what was dropped."""
    from ..training.corpus.read import read_corpus

    options = ReadOptions(labels, text_column, aspect_column, polarity_column, sheet, encoding)
    corpus = read_corpus(path, options)
    counts = count_labels(corpus.texts)
    say(
        f"Read {len(corpus.texts)} texts with {counts.total()} aspects from {path} ({corpus.form})."
    )
    if counts:
        say(f"Labels: {_listed(counts)}.")
    for line in corpus.summary():
        say(line)
    return corpus.texts


def count_labels(texts: Iterable[LabelledText]) -> Counter[str]:
    return Counter(label.polarity for text in texts for label in text.labels)


def warn_about_labels(texts: Iterable[LabelledText]) -> None:
    """Say so if a set is too small or too lopsided to learn much from."""
    counts = count_labels(texts)
    total = counts.total()
    rare = Counter({label: count for label, count in counts.items() if count < _FEW_OF_A_LABEL})
    if total < _FEW_ASPECTS:
        say(f"Warning: only {total} aspects. Under {_FEW_ASPECTS}, scores are mostly chance.")
    elif rare:
        say(f"Warning: too few examples to learn these labels well: {_listed(rare)}.")
    if len(counts) > _MANY_LABELS:
        say(f"Warning: {len(counts)} different labels. Are they polarities, and not categories?")
    for label, count in counts.items():
        if count > _LOPSIDED * total:
            say(
                f"Warning: {count / total:.0%} of the aspects are {label}, so a model will "
                f"lean that way. Label more of the other kinds."
            )


def _listed(counts: Counter[str]) -> str:
    listed = [f"{label[:40]} {count}" for label, count in counts.most_common(_MANY_LABELS)]
    return ", ".join(listed + ["and more"] * (len(counts) > _MANY_LABELS))
