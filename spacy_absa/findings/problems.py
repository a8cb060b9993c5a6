"""The specific problems and strengths that reviews share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from ..analysis.schema import Record
from ..ml.meanings import unit
from .gists import REQUEST
from .grouping import Closeness, group_vectors
from .point_names import Name, Namer, different, plain
from .specifics import Specifics, read_specifics

# With fewer specific statements than this, any group is chance.
MIN_STATEMENTS = 20
# A point needs this many reviews, and this share of them.
MIN_REVIEWS = 3
MIN_SHARE = 0.001
_QUOTES = 3
_EXAMPLES = 4
# In characters.
_READABLE = range(15, 160)


@dataclass(frozen=True)
class Point:
    """One thing that several reviews complain of, ask for or praise.

    name: A few words that could head a ticket.
    topic: The topic that it mostly falls under, if any.
    request: Whether most of its statements are requests.
    rows: The `row` numbers of all its reviews, in order.
    quotes: A few typical statements.
    """

    name: str
    topic: str | None
    request: bool
    rows: tuple[int, ...] = field(repr=False)
    quotes: tuple[str, ...]


@dataclass(frozen=True)
class Group:
    point: Point
    # The index of each statement's record, and its own index there. The most typical come first.
    members: tuple[tuple[int, int], ...]
    # The point's name, where no reviewer wrote it.
    public_name: str | None
    # Short typical clauses that name nobody.
    examples: tuple[str, ...]


def find_points(records: Iterable[Record], polarity: str) -> list[Group]:
    """Group the statements of `records` that have this `polarity`. The most reviews come first."""
    return points_of(read_specifics(records, polarity), Closeness())


def points_of(said: Specifics, closeness: Closeness) -> list[Group]:
    if len(said.texts) < MIN_STATEMENTS:
        return []
    vectors, namer = said.meanings.vectors(), Namer(said.texts)
    least = max(MIN_REVIEWS, round(MIN_SHARE * said.review_count))
    numbers = group_vectors(vectors, said.rows, least, closeness)
    # Groups that get one name are one point.
    named: dict[Name, list[int]] = {}
    for number in range(numbers.max() + 1):
        members = _typical_first(np.flatnonzero(numbers == number), vectors)
        kind = REQUEST if _asks(said, members) else said.polarity
        name = namer.name([said.texts[i] for i in members], unit(vectors[members].mean(0)), kind)
        named.setdefault(name, []).extend(members)
    groups = [
        _group(said, name, _typical_first(np.array(members), vectors), namer)
        for name, members in named.items()
    ]
    return sorted(groups, key=lambda group: (-len(group.point.rows), group.point.name))


def _typical_first(members: np.ndarray, vectors: np.ndarray) -> list[int]:
    own = vectors[members]
    return members[np.argsort(-own @ own.mean(0), kind="stable")].tolist()


def _asks(said: Specifics, members: list[int]) -> bool:
    return bool(said.requests[members].mean() > 0.5)


def _group(said: Specifics, name: Name, members: list[int], namer: Namer) -> Group:
    typical = [said.texts[i] for i in members]
    point = Point(
        name=name.text,
        topic=Counter(said.topics[i] for i in members).most_common(1)[0][0],
        request=_asks(said, members),
        rows=tuple(np.unique(said.rows[members]).tolist()),
        quotes=different(_quotable(typical), _QUOTES),
    )
    return Group(
        point,
        members=tuple(said.places[i] for i in members),
        public_name=name.text if name.is_ours else None,
        examples=different(namer.short_clauses(typical), _EXAMPLES),
    )


def _quotable(typical: list[str]) -> Iterator[str]:
    readable = (text for text in typical[: len(typical) // 2 + 1] if len(text) in _READABLE)
    return map(plain, chain(readable, typical))
