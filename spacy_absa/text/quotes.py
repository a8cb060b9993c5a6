"""A statement's words apart from its review, with the places of its aspects."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

Range = tuple[int, int]


class Quote(NamedTuple):
    """A statement's words. The ranges count characters of `text`."""

    text: str
    aspect: Range | None = None
    others: tuple[Range, ...] = ()  # aspects of other statements that share the words


def to_quotes(clauses: Sequence[tuple[str, int, Range | None]]) -> list[Quote]:
    """One text's statements, each as its words, their offset and its aspect's offsets."""
    sharing: dict[int, list[Range]] = {}
    for _, start, aspect in clauses:
        if aspect is not None:
            sharing.setdefault(start, []).append((aspect[0] - start, aspect[1] - start))
    quotes = []
    for text, start, aspect in clauses:
        own = aspect and (aspect[0] - start, aspect[1] - start)
        quotes.append(Quote(text, own, tuple(r for r in sharing.get(start, ()) if r != own)))
    return quotes


def saved_quotes(statements: Iterable[Mapping[str, Any]]) -> list[Quote]:
    """From the `to_dict()`s of one text's statements."""
    return to_quotes(
        [
            (each["text"], each["start"], (a := each["aspect"]) and (a["start"], a["end"]))
            for each in statements
        ]
    )
