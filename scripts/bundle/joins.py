"""Joins short sentences into one, so that a model learns to keep neighbours' verdicts apart."""

import random
import re
from collections.abc import Iterator

from spacy_absa.training.corpus.records import LabelledText

MAX_WORDS = 14
# Otherwise the model would learn that the next verdict always differs.
SAME_POLARITY_SHARE = 0.25
_LINKS = (", ", ", ", " and ", ", and ", " ", "; ", " - ", "... ")
_CONTRASTS = (" but ", ", but ", ", but ", ", though ", " while ", ", however ")
_ONE_CLAUSE = re.compile(r"(?!(?:and|but|also|then)\b)[^.!?]+[.!]*", re.IGNORECASE)


def joined(texts: list[LabelledText], count: int, rng: random.Random) -> Iterator[LabelledText]:
    """Texts of two or three clauses each, from sentences of one trade."""
    clauses = [
        text
        for text in texts
        if len({label.polarity for label in text.labels}) == 1
        and len(text.text.split()) <= MAX_WORDS
        and _ONE_CLAUSE.fullmatch(text.text)
        and all(end <= len(_body(text)) for label in text.labels for _, end in label.ranges)
    ]
    for _ in range(count):
        parts = [rng.choice(clauses)]
        for _ in range(rng.choice((1, 1, 2))):
            same = rng.random() < SAME_POLARITY_SHARE
            fitting = [c for c in clauses if (_polarity(c) == _polarity(parts[-1])) == same]
            parts.append(rng.choice(fitting or clauses))
        yield _join(parts, rng)


def _body(text: LabelledText) -> str:
    return text.text.rstrip(".!")


def _polarity(text: LabelledText) -> str:
    return text.labels[0].polarity


def _join(parts: list[LabelledText], rng: random.Random) -> LabelledText:
    text, labels = _body(parts[0]), list(parts[0].labels)
    for previous, part in zip(parts, parts[1:], strict=False):
        opposed = {_polarity(previous), _polarity(part)} == {"positive", "negative"}
        text += rng.choice(_LINKS + _CONTRASTS if opposed else _LINKS)
        labels += [label.shifted(len(text)) for label in part.labels]
        text += _body(part)
    return LabelledText(text + rng.choice((".", ".", "!", "")), labels)
