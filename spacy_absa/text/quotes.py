"""A statement's words apart from its review, with the places of its aspects."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Range = tuple[int, int]


class Quote(NamedTuple):
    """A statement's words. The ranges count characters of `text`."""

    text: str
    aspect: Range | None = None
    others: tuple[Range, ...] = ()  # aspects of other statements that share the words
    polarity: str = ""


def quotes_of(statements: Iterable[Mapping[str, Any]]) -> list[Quote]:
    """From the `to_dict()`s of one text's statements."""
    placed = []
    sharing: dict[int, list[Range]] = {}
    for each in statements:
        start, aspect = each["start"], each["aspect"]
        placed.append((each, own := aspect and (aspect["start"] - start, aspect["end"] - start)))
        sharing.setdefault(start, []).extend([own] if own else [])
    return [
        Quote(s["text"], own, tuple(r for r in sharing[s["start"]] if r != own), s["polarity"])
        for s, own in placed
    ]
