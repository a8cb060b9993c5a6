"""Packs a text's sentences into passages, which an encoder reads in one pass each.

A passage is `[CLS] heading [SEP] sentence [SEP] sentence [SEP]`, and only a survey's answer has
the heading. A sentence's states run from the mark before it to the one after it.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .batch import Sentence

HEADINGS = {"positive": "Pros:", "negative": "Cons:"}
# Passages that are padded together differ in length by no more than this.
_MOST_PADDING = 1.2
_MOST_PIECES = 2048


class Place(NamedTuple):
    passage: int
    start: int
    end: int


def pack(
    sentences: Sequence[Sentence],
    pieces: Sequence[list[int]],
    headings: Mapping[str, list[int]],
    limit: int,
) -> tuple[list[list[int]], list[Place]]:
    """`pieces` and `headings` have their own marks. One sentence alone may pass the `limit`."""
    passages: list[list[int]] = []
    places = []
    for sentence, own in zip(sentences, pieces, strict=True):
        if not (passages and sentence.follows and len(passages[-1]) + len(own) - 1 <= limit):
            passages.append(list(headings[sentence.asked]) if sentence.asked else own[:1])
        start = len(passages[-1]) - 1
        passages[-1] += own[1:]
        places.append(Place(len(passages) - 1, start, len(passages[-1])))
    return passages, places


def of_like_length(passages: Sequence[list[int]]) -> Iterator[list[int]]:
    """The passages' indices, in groups that need little padding."""
    group: list[int] = []
    for index in sorted(range(len(passages)), key=lambda i: len(passages[i])):
        length = len(passages[index])
        if group and (
            length > _MOST_PADDING * len(passages[group[0]]) + 2
            or length * len(group) > _MOST_PIECES
        ):
            yield group
            group = []
        group.append(index)
    if group:
        yield group
