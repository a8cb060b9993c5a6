"""The reviews' text for the page, as numbered words.

Numbers compress far better than the text does, and the page searches them as they are.
"""

import re
from array import array
from collections import defaultdict
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ..findings.summary import Summary
from ..findings.wording import as_words
from .packing import packed

_PIECE = re.compile(r" ?\S+|\s")


class Texts(NamedTuple):
    """What texts.js reads, and how many reviews have their text in it."""

    details: str = ""
    codes: str = ""
    reviews: int = 0

    @property
    def size(self) -> int:
        return len(self.details) + len(self.codes)


def packed_texts(summary: Summary, room: int) -> Texts:
    """The text of as many reviews as fit, the latest first."""
    texts = summary.reviews.texts
    latest = np.argsort(-summary.days, kind="stable").tolist()
    lengths = np.cumsum([len(texts[review]) for review in latest])
    kept = len(texts) if room > 0 else 0
    while kept and (result := _packed(summary, set(latest[:kept]))).size > room:
        kept = int(np.searchsorted(lengths, 0.98 * lengths[kept - 1] * room / result.size))
    return result if kept else Texts()


def _packed(summary: Summary, kept: set[int]) -> Texts:
    numbers: dict[str, int] = defaultdict(count().__next__)
    codes, lengths = array("i"), []
    for review, text in enumerate(summary.reviews.texts):
        pieces = _PIECE.findall(text) if review in kept else []
        codes.extend(map(numbers.__getitem__, pieces))
        lengths.append(len(pieces))
    # The commonest pieces get the shortest numbers.
    found, uses = list(numbers), np.bincount(codes).tolist()
    order = sorted(range(len(found)), key=lambda number: (-uses[number], found[number]))
    ranks = np.argsort(order).astype(np.int32)
    details = {"pieces": [found[n] for n in order], "lengths": lengths, **_places(summary, kept)}
    return Texts(packed(details), packed(_varints(ranks[np.asarray(codes)])), len(kept))


def _varints(numbers: np.ndarray) -> bytes:
    """Seven bits a byte, the highest first. A byte under 128 ends a number."""
    table = np.zeros((len(numbers), 4), np.uint8)
    for column, shift in enumerate((21, 14, 7)):
        table[:, column] = np.where(numbers >> shift, (numbers >> shift) & 127 | 128, 0)
    table[:, 3] = numbers & 127
    return table[(table > 0) | [False, False, False, True]].tobytes()


def _places(summary: Summary, kept: set[int]) -> dict[str, Any]:
    """Where the statements, their aspects and a survey's answers lie in the text."""
    spans = [
        (*each.span, *each.aspect_span) if each.review in kept else (0, 0, 0, 0)
        for each in summary.everything.statements
    ]
    start, end, aspect_start, aspect_end = np.array(spans, int).reshape(-1, 4).T
    return {
        "questions": {
            review: [(offset, as_words(column)) for offset, column in questions]
            for review, questions in summary.reviews.questions.items()
            if review in kept
        },
        "start": start.tolist(),
        "length": (end - start).tolist(),
        "aspectOffset": (aspect_start - start).tolist(),
        "aspectLength": (aspect_end - aspect_start).tolist(),
    }
