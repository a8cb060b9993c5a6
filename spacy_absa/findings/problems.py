"""The specific problems and strengths that reviews share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from ..analysis.schema import Record
from ..ml.usual_points import BARE
from .grouping import Closeness
from .point_finder import PointFinder
from .point_names import Name, different, plain
from .specifics import Specifics, read_specifics

# With fewer specific statements than this, any group is chance.
MIN_STATEMENTS = 20
# Beside so many other points, a bare verdict such as "poor service" is left to its topic's count.
ENOUGH_POINTS = 5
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
    members: np.ndarray
    # The point's name, where no reviewer wrote it.
    public_name: str | None
    # Short typical clauses that name nobody.
    examples: tuple[str, ...]


def find_points(records: Iterable[Record], *polarities: str) -> list[list[Group]]:
    """Group the statements of `records` for each of the `polarities`, the most reviews first."""
    return [points_of(said, Closeness()) for said in read_specifics(records, polarities)]


def points_of(said: Specifics, closeness: Closeness) -> list[Group]:
    if len(said.words) < MIN_STATEMENTS:
        return []
    finder = PointFinder(said, closeness)
    # A group joins a larger one whose name says the same.
    named: dict[Name, list[int]] = {}
    for name, members in sorted(finder.named_groups(), key=lambda pair: -len(pair[1])):
        name = next((each for each in named if finder.says_the_same(each, name)), name)
        named.setdefault(name, []).extend(members)
    large = [name for name, members in named.items() if finder.is_large(members)]
    specific = [name for name in large if not name.kind.startswith(BARE)]
    listed = specific if len(specific) >= ENOUGH_POINTS else large
    groups = [_group(said, name, np.array(named[name]), finder) for name in listed]
    return sorted(groups, key=lambda group: (-len(group.point.rows), group.point.name))


def _group(said: Specifics, name: Name, members: np.ndarray, finder: PointFinder) -> Group:
    members = finder.typical_first(members)
    typical = [said.words[i].text for i in members]
    point = Point(
        name=name.text,
        topic=Counter(said.topics[i] for i in members).most_common(1)[0][0],
        request=finder.asks(members),
        rows=tuple(np.unique(said.rows[members]).tolist()),
        quotes=different(_quotable(typical), _QUOTES),
    )
    return Group(
        point,
        members=said.places[members],
        public_name=name.text if name.is_ours else None,
        examples=different(finder.namer.short_clauses(typical), _EXAMPLES),
    )


def _quotable(typical: list[str]) -> Iterator[str]:
    readable = (text for text in typical[: len(typical) // 2 + 1] if len(text) in _READABLE)
    return map(plain, chain(readable, typical))
