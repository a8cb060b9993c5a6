"""Sorts one side's statements into named groups, each of which makes one point."""

from collections.abc import Iterator

import numpy as np

from ..ml.meanings import unit
from ..ml.usual_points import BARE, REQUEST, SAID, usual_points
from .grouping import NO_GROUP, Closeness, group_vectors
from .point_names import Name, Namer
from .shared_words import SharedWords, Words, claims
from .specifics import Specifics

# A point needs this many reviews, and this share of them.
MIN_REVIEWS = 3
MIN_SHARE = 0.001
# A statement makes a usual point from this fit on. Chosen by `python -m benchmarks.problems tune`.
SURE_FIT = 0.92
# So does a group, if half its statements fit that point best, and this well on average.
_GROUP_FIT = 0.8
# A statement counts under its group's name only from this fit to the name on.
MEMBER_FIT = 0.66
# A name that this share of a group fit is good enough.
_BORNE_OUT = 0.5
# From this many reviews on, complaints that share only a subject are too many to be one problem.
_RAGBAG = 10
# A plain verdict on a subject, such as "the pasta was not good", claims no more words than this.
_PLAIN_VERDICT = 3
# A group of bare verdicts has at least this share of those.
_PLAIN_SHARE = 0.5

Named = Iterator[tuple[Name, np.ndarray]]


class PointFinder:
    """It knows statements by their index in `said`."""

    def __init__(self, said: Specifics, closeness: Closeness) -> None:
        self._said, self._closeness = said, closeness
        self._least = max(MIN_REVIEWS, round(MIN_SHARE * said.review_count))
        self._texts = [each.text for each in said.words]
        self._usual, self.namer = usual_points(said.polarity), Namer(self._texts)
        self._fits = self._usual.fit(self._texts, said.meanings.vectors())
        self._known = np.where(self._fits.scores >= SURE_FIT, self._fits.points, NO_GROUP)

    def is_large(self, members: np.ndarray | list[int], least: int = 0) -> bool:
        return len(np.unique(self._said.rows[members])) >= (least or self._least)

    def typical_first(self, members: np.ndarray) -> np.ndarray:
        own = self._fits.vectors[members]
        return members[np.argsort(-own @ own.mean(0), kind="stable")]

    def asks(self, members: np.ndarray) -> bool:
        return bool(self._said.requests[members].mean() > 0.5)

    def says_the_same(self, one: Name, other: Name) -> bool:
        """Two usual points never do, though "too spicy" is very near to "not spicy enough"."""
        are_usual = one.text in self._usual.point_of and other.text in self._usual.point_of
        if not are_usual:
            return self.namer.says_the_same(one, other)
        return self._usual.point_of[one.text] == self._usual.point_of[other.text]

    def named_groups(self) -> Named:
        """The kind of a name starts with `BARE` where it is a verdict that says no more."""
        for group in self._groups(np.arange(len(self._known))):
            if self._makes(group, point := self._point_of(group)):
                yield self._usual_name(point), self._making(point, group)
            elif self._is_ragbag(group):
                yield from self._sorted_out(group)
            else:
                yield from self._named(group)

    def _groups(self, among: np.ndarray) -> Iterator[np.ndarray]:
        vectors, rows, known = (
            a[among] for a in (self._fits.vectors, self._said.rows, self._known)
        )
        numbers = group_vectors(vectors, rows, self._least, self._closeness, known)
        return (among[numbers == number] for number in range(numbers.max() + 1))

    def _point_of(self, group: np.ndarray) -> int:
        """The usual point that the group fits, or `NO_GROUP`."""
        points, scores = self._fits.points[group], self._fits.scores[group]
        is_own = points == (point := int(np.bincount(points).argmax()))
        is_known = self.is_large(group[self._known[group] == point])
        is_near = is_own.mean() > 0.5 and scores[is_own].mean() >= _GROUP_FIT
        return point if is_known or is_near else NO_GROUP

    def _makes(self, group: np.ndarray, point: int) -> bool:
        """Long statements on one subject are no bare verdicts, as when food is scarce in a game."""
        if point == NO_GROUP or not self._usual.kinds[point].startswith(BARE):
            return point != NO_GROUP
        is_plain = len(self._plain_verdicts(group)) >= _PLAIN_SHARE * len(group)
        return is_plain or not SharedWords(self._words(group)).only_a_subject()

    def _plain_verdicts(self, among: np.ndarray) -> np.ndarray:
        return among[[len(claims(self._texts[i])) <= _PLAIN_VERDICT for i in among]]

    def _usual_name(self, point: int) -> Name:
        return Name(self._usual.names[point], True, self._usual.kinds[point])

    def _is_ragbag(self, group: np.ndarray) -> bool:
        """Praise for one thing is all of a kind."""
        is_many = self._said.polarity == "negative" and self.is_large(group, _RAGBAG)
        return is_many and SharedWords(self._words(group)).only_a_subject()

    def _sorted_out(self, ragbag: np.ndarray) -> Named:
        """The problems within it, and its plain verdicts. The rest have too little in common."""
        rest = ragbag
        for part in self._groups(ragbag):
            if not SharedWords(self._words(part)).only_a_subject():
                yield from self._named(part)
                rest = np.setdiff1d(rest, part)
        if self.is_large(verdicts := self._plain_verdicts(rest)):
            yield from self._named(verdicts)

    def _named(self, group: np.ndarray) -> Named:
        """By the first name that enough of the group bear out, or else the one that most do."""
        kind = REQUEST if self.asks(group) else self._said.polarity
        centre = unit(self._said.meanings[group].vectors().mean(0))
        tried = []
        for name in self.namer.names(self._words(self.typical_first(group)), centre, kind):
            if (point := self._usual.point_of.get(name.text, NO_GROUP)) == NO_GROUP:
                tried.append((name, self._bearing_out(name, group)))
            elif self._makes(group, point):
                tried.append((self._usual_name(point), self._making(point, group)))
            if tried and len(tried[-1][1]) >= _BORNE_OUT * len(group):
                break
        if tried:
            yield max(tried, key=lambda pair: len(pair[1]))

    def _making(self, point: int, among: np.ndarray) -> np.ndarray:
        return among[(self._fits.points[among] == point) & (self._fits.scores[among] >= MEMBER_FIT)]

    def _bearing_out(self, name: Name, among: np.ndarray) -> np.ndarray:
        """Those that have the most of the name's words, and those that are like them."""
        wanted = claims(name.text)
        counts = np.array([len(wanted & claims(self._texts[i])) for i in among])
        vectors = self._said.meanings[among].vectors()
        cosines = vectors @ unit(vectors[counts == counts.max()].mean(0))
        return among[cosines + SAID * counts / max(len(wanted), 1) >= MEMBER_FIT]

    def _words(self, members: np.ndarray) -> list[Words]:
        return [self._said.words[i] for i in members]
