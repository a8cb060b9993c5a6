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
        if len({label.polarity for label in text.statements}) == 1
        and len(text.text.split()) <= MAX_WORDS
        and _ONE_CLAUSE.fullmatch(text.text)
        and all(
            end <= len(_body(text))
            for label in text.statements
            for _, end in (*label.ranges, label.clause or (0, 0))
        )
    ]
    fitting = {
        (polarity, same): [text for text in clauses if (_polarity(text) == polarity) == same]
        for polarity in set(map(_polarity, clauses))
        for same in (True, False)
    }
    for _ in range(count):
        parts = [rng.choice(clauses)]
        for _ in range(rng.choice((1, 1, 2))):
            same = rng.random() < SAME_POLARITY_SHARE
            parts.append(rng.choice(fitting[_polarity(parts[-1]), same] or clauses))
        yield _join(parts, rng)


def _body(text: LabelledText) -> str:
    return text.text.rstrip(".!")


def _polarity(text: LabelledText) -> str:
    return text.statements[0].polarity


def _join(parts: list[LabelledText], rng: random.Random) -> LabelledText:
    text, labels = _body(parts[0]), list(parts[0].labels)
    unnamed = list(parts[0].unnamed or ())
    for previous, part in zip(parts, parts[1:], strict=False):
        opposed = {_polarity(previous), _polarity(part)} == {"positive", "negative"}
        text += rng.choice(_LINKS + _CONTRASTS if opposed else _LINKS)
        labels += [label.shifted(len(text)) for label in part.labels]
        unnamed += [label.shifted(len(text)) for label in part.unnamed or ()]
        text += _body(part)
    text += rng.choice((".", ".", "!", ""))
    return LabelledText(text, labels, unnamed=None if parts[0].unnamed is None else unnamed)
