"""What the training jobs tell their user about a labelled file."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from .corpus.options import ReadOptions
from .corpus.read import read_corpus
from .corpus.records import LabelledText

Say = Callable[[str], None]

_FEW_LABELS = 50
_FEW_OF_A_KIND = 10
_LOPSIDED = 0.8
_MANY_KINDS = 10


def to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def read_aloud(
    path: Path, options: ReadOptions | None = None, say: Say = to_stderr
) -> list[LabelledText]:
    """Read the file at `path` with `options`, and `say` what it holds and what was dropped."""
    corpus = read_corpus(path, options)
    texts = corpus.texts
    say(f"Read {len(texts)} texts with {in_words(texts)} from {path} ({corpus.form}).")
    for title, counts in (("Labels", count_labels(texts)), ("Topics", count_topics(texts))):
        if counts:
            say(f"{title}: {_listed(counts)}.")
    if requests := sum(bool(label.request) for text in texts for label in text.statements):
        say(f"Requests: {requests}.")
    for line in corpus.summary():
        say(line)
    return texts


def count_labels(texts: Iterable[LabelledText]) -> Counter[str]:
    return Counter(label.polarity for text in texts for label in text.statements)


def count_topics(texts: Iterable[LabelledText]) -> Counter[str]:
    return Counter(topic for text in texts for topic, _ in text.categories)


def in_words(texts: list[LabelledText]) -> str:
    """How many labels the texts have."""
    aspects = f"{sum(len(text.labels) for text in texts)} aspects"
    unnamed = sum(len(text.unnamed or ()) for text in texts)
    return f"{aspects} and {unnamed} verdicts with no aspect" if unnamed else aspects


def warn_about_labels(texts: Iterable[LabelledText], say: Say = to_stderr) -> None:
    """Say so if a set is too small or too lopsided to learn much from."""
    texts = list(texts)
    counts, topics = count_labels(texts), count_topics(texts)
    total = counts.total()
    if total < _FEW_LABELS:
        say(f"Warning: only {in_words(texts)}. Under {_FEW_LABELS}, scores are mostly chance.")
    else:
        for kind, own in (("labels", counts), ("topics", topics)):
            if rare := Counter({name: n for name, n in own.items() if n < _FEW_OF_A_KIND}):
                say(f"Warning: too few examples to learn these {kind} well: {_listed(rare)}.")
    if len(counts) > _MANY_KINDS:
        say(f"Warning: {len(counts)} different labels. Are they polarities, and not categories?")
    for label, count in counts.items():
        if count > _LOPSIDED * total:
            say(
                f"Warning: {count / total:.0%} of the verdicts are {label}, so a model will "
                f"lean that way. Label more of the other kinds."
            )


def _listed(counts: Counter[str]) -> str:
    listed = [f"{label[:40]} {count}" for label, count in counts.most_common(_MANY_KINDS)]
    return ", ".join(listed + ["and more"] * (len(counts) > _MANY_KINDS))
