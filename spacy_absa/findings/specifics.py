"""Takes from the records the statements of one side that name something specific."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..analysis.schema import Record, is_flagged
from ..ml.meanings import WIDTH, Meanings
from ..text.english import OVERALL

MAX_VAGUENESS = 0.5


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
    topics: list[str | None]
    requests: np.ndarray
    meanings: Meanings


def read_specifics(records: Iterable[Record], polarity: str) -> Specifics:
    from ..pipeline.topics import read_quotes, saved_quotes, vector_model

    found, quotes, reviews, foreign = [], [], set(), False
    for index, record in enumerate(records):
        if is_flagged(record) or not record["text"].strip():
            continue
        reviews.add(record["row"])
        foreign |= bool(record.get("multilingual"))
        own = saved_quotes(map(dict, record["statements"]))
        for place, each in enumerate(record["statements"]):
            if each["polarity"].lower() == polarity and each["topic"] != OVERALL:
                found.append(
                    ((index, place), record["row"], each["text"], each["topic"], each["request"])
                )
                quotes.append(own[place])
    meanings = Meanings(np.zeros((0, 1 + WIDTH), np.int8))
    if quotes:
        meanings = read_quotes(quotes, vector_model(foreign))
    kept = np.flatnonzero(meanings.vagueness < MAX_VAGUENESS)
    places, rows, texts, topics, requests = ([found[i][n] for i in kept] for n in range(5))
    return Specifics(
        polarity,
        len(reviews),
        places,
        np.array(rows),
        texts,
        topics,
        np.array(requests),
        meanings[kept],
    )
