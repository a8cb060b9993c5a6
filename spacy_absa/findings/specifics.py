"""Takes from the records the statements of each side that name something specific."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis.schema import Record, is_flagged
from ..ml.meanings import Meanings
from .saved_meanings import SavedMeanings
from .shared_words import Words

MAX_VAGUENESS = 0.6


@dataclass(frozen=True)
class Specifics:
    """Each list and array has an item for each statement."""

    polarity: str
    # Of the reviews with text, whatever they say.
    review_count: int
    # The index of its record, and its own index there.
    places: np.ndarray
    rows: np.ndarray
    words: list[Words]
    topics: list[str | None]
    requests: np.ndarray
    meanings: Meanings


def read_specifics(records: Iterable[Record], polarities: Sequence[str]) -> Iterator[Specifics]:
    """Those of each of the `polarities`, from one pass over `records`."""
    sides, reviews = [_Side(polarity) for polarity in polarities], set()
    for index, record in enumerate(records):
        if not is_flagged(record) and record["text"].strip():
            reviews.add(record["row"])
            for side in sides:
                side.add(index, record)
    while sides:
        yield sides.pop(0).specifics(len(reviews))


class _Side:
    def __init__(self, polarity: str) -> None:
        self._polarity, self._saved = polarity, SavedMeanings()
        self._found: list[tuple[Any, ...]] = []

    def add(self, index: int, record: Record) -> None:
        statements = enumerate(record["statements"])
        if own := {i: s for i, s in statements if s["polarity"].lower() == self._polarity}:
            self._saved.add(record, own)
        for place, each in own.items():
            aspect = each["aspect"]["text"] if each["aspect"] else ""
            opinions = " ".join(span["text"] for span in each.get("opinions") or ())
            words = Words(each["text"], aspect, opinions)
            self._found.append(
                ((index, place), record["row"], words, each["topic"], each["request"])
            )

    def specifics(self, review_count: int) -> Specifics:
        meanings = self._saved.meanings()
        kept = np.flatnonzero(meanings.vagueness < MAX_VAGUENESS)
        places, rows, words, topics, asks = ([self._found[i][n] for i in kept] for n in range(5))
        return Specifics(
            self._polarity,
            review_count,
            np.array(places),
            np.array(rows),
            words,
            topics,
            np.array(asks),
            meanings[kept],
        )
