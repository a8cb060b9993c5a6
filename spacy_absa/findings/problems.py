"""The specific problems and strengths that reviews share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from ..analysis.schema import Record
from ..ml.meanings import unit
from ..text.english import OPPOSITES, words
from .gists import REQUEST
from .grouping import Closeness, group_finely, group_vectors
from .point_names import Name, Namer, different, plain
from .specifics import Specifics, read_specifics

# With fewer specific statements than this, any group is chance.
MIN_STATEMENTS = 20
# A point needs this many reviews, and this share of them.
MIN_REVIEWS = 3
MIN_SHARE = 0.001
# A group is split if each of two opposites has this share of it.
_OPPOSED = 0.1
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
    finder = _Finder(said, closeness)
    # A group joins a larger one whose name says the same.
    named: dict[Name, list[int]] = {}
    for name, members in sorted(finder.named_groups(), key=lambda pair: -len(pair[1])):
        name = next((each for each in named if finder.namer.says_the_same(each, name)), name)
        named.setdefault(name, []).extend(members)
    groups = [
        _group(said, name, _typical_first(np.array(members), finder.vectors), finder.namer)
        for name, members in named.items()
        if finder.is_large(members)
    ]
    return sorted(groups, key=lambda group: (-len(group.point.rows), group.point.name))


class _Finder:
    """Groups and names statements, which it knows by their index in `said`."""

    def __init__(self, said: Specifics, closeness: Closeness) -> None:
        self._said, self._closeness = said, closeness
        self._least = max(MIN_REVIEWS, round(MIN_SHARE * said.review_count))
        self.vectors, self.namer = said.meanings.vectors(), Namer(said.texts)

    def is_large(self, members: np.ndarray | list[int]) -> bool:
        return len(np.unique(self._said.rows[members])) >= self._least

    def named_groups(self) -> Iterator[tuple[Name, np.ndarray]]:
        for name, members in self._named(np.arange(len(self.vectors)), group_vectors):
            # Among complaints about staff alone, rudeness stands out.
            for inner, part in self._named(members, group_finely) if name.is_broad else ():
                if not inner.is_broad:
                    yield inner, part
                    members = np.setdiff1d(members, part)
            yield name, members

    def _named(
        self, among: np.ndarray, group: Callable[..., np.ndarray]
    ) -> Iterator[tuple[Name, np.ndarray]]:
        said, vectors = self._said, self.vectors
        numbers = group(vectors[among], said.rows[among], self._least, self._closeness)
        for number in range(numbers.max() + 1):
            for members in self._apart(among[numbers == number]):
                typical = _typical_first(members, vectors)
                texts, aspects = ([own[i] for i in typical] for own in (said.texts, said.aspects))
                kind = REQUEST if _asks(said, typical) else said.polarity
                if name := self.namer.name(texts, aspects, unit(vectors[members].mean(0)), kind):
                    yield name, members

    def _apart(self, members: np.ndarray) -> list[np.ndarray]:
        """The group, or its two parts if they say opposite things."""
        said = [set(words(self._said.texts[i])) for i in members]
        for pair in OPPOSITES:
            one, other = (np.array([not side.isdisjoint(own) for own in said]) for side in pair)
            sure = [members[one & ~other], members[other & ~one]]
            if all(self.is_large(part) and len(part) > _OPPOSED * len(members) for part in sure):
                first, second = (unit(self.vectors[part].mean(0)) for part in sure)
                is_first = np.where(one == other, self.vectors[members] @ (first - second) > 0, one)
                return [members[is_first], members[~is_first]]
        return [members]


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
