"""Takes from the records the statements of one side that name something specific."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis.schema import Record, is_flagged
from ..ml.meanings import Meanings
from .saved_meanings import SavedMeanings

MAX_VAGUENESS = 0.6


@dataclass(frozen=True)
class Specifics:
    """Each list and array has an item for each statement."""

    polarity: str
    # Of the reviews with text, whatever they say.
    review_count: int
    # The index of its record, and its own index there.
    places: list[tuple[int, int]]
    rows: np.ndarray
    texts: list[str]
    aspects: list[str]
    topics: list[str | None]
    requests: np.ndarray
    meanings: Meanings


def read_specifics(
    records: Iterable[Record], polarity: str, max_vagueness: float = MAX_VAGUENESS
) -> Specifics:
    saved, reviews = SavedMeanings(), set()
    found: list[tuple[Any, ...]] = []
    for index, record in enumerate(records):
        if is_flagged(record) or not record["text"].strip():
            continue
        reviews.add(row := record["row"])
        own = {
            i: s for i, s in enumerate(record["statements"]) if s["polarity"].lower() == polarity
        }
        saved.add(record, own)
        found += [((index, i), row, s["topic"], s["request"]) for i, s in own.items()]
    meanings = saved.meanings()
    kept = np.flatnonzero(meanings.vagueness < max_vagueness)
    places, rows, topics, requests = ([found[i][n] for i in kept] for n in range(4))
    quotes = [saved.quotes[i] for i in kept]
    return Specifics(
        polarity,
        len(reviews),
        places,
        np.array(rows),
        [quote.text for quote in quotes],
        [quote.text[slice(*quote.aspect or (0, 0))] for quote in quotes],
        topics,
        np.array(requests),
        meanings[kept],
    )
