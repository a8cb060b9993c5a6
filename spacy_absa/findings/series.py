"""Which verdicts are tested, and which reviews give them."""

from collections import Counter
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from .reviews import Mention
from .subjects import NEGATIVE, POSITIVE, Subject
from .summary import Summary
from .timeline import Timeline

# Only so many of the most reviewed problems and topics are tested, and so many of each costed.
MAX_PROBLEMS, MAX_TESTED, MAX_COSTED = 300, 100, 40
# A topic's finding is left out where one of its problems accounts for this much of it.
MOST = 0.75
# An aspect that this share of a problem's statements name is what the problem is about.
_MAIN_ASPECT = 0.15

Measure = Literal["share", "rating", "volume"]


class Series(NamedTuple):
    """The reviews that give a subject this label, or any."""

    subject: Subject
    label: str | None


class Verdicts:
    """What the tests need of a summary, worked out once for all levels of confidence."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self.whole = Series(summary.everything, None)
        self.overall = [Series(summary.everything, label) for label in summary.leads]
        self.broad = [each for each in summary.broad if each.is_specific][:MAX_TESTED]
        self._problems = [each for each in summary.points if each.kind != "strength"]
        self._levels: dict[Series, np.ndarray] = {}
        self._opposites: dict[Subject, Series] = {}

    def flags(
        self, series: list[Series], level: int, reviews: np.ndarray | None = None
    ) -> np.ndarray:
        """By (series, review), at a `level` of confidence, for all reviews or those so numbered."""
        size = len(self.summary.reviews)
        chosen = np.arange(size) if reviews is None else reviews
        for each in set(series) - self._levels.keys():
            self._levels[each] = each.subject.reached(each.label, size)
        rows = [self._levels[each][chosen] >= level for each in series]
        return np.array(rows, bool).reshape(len(series), len(chosen))

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.summary.reviews.lengths()

    @cached_property
    def timelines(self) -> dict[int, tuple[np.ndarray, Timeline]]:
        """For all reviews and for each group: the dated ones in order, and their timeline."""
        summary, found = self.summary, {}
        by_day = np.argsort(summary.days, kind="stable")
        for group, periods in summary.periods.items():
            order = by_day[(summary.within(group) & (summary.days > 0))[by_day]]
            groups = summary.groups.of_review[order]
            found[group] = (
                order,
                Timeline(summary.days[order], self.lengths[order], groups, periods),
            )
        return found

    @cached_property
    def tested(self) -> list[Series]:
        """The complaints of each problem and topic. With other labels than ours, each label."""
        labels = [NEGATIVE] if NEGATIVE in self.summary.leads else self.summary.leads
        problems = [each for each in self._problems if each.is_specific][:MAX_PROBLEMS]
        return [Series(subject, label) for subject in problems + self.broad for label in labels]

    @cached_property
    def costed(self) -> list[list[Series]]:
        sets = filter(None, (self._problems, self.summary.broad))
        return [self._covering(subjects, NEGATIVE) for subjects in sets]

    @cached_property
    def praise(self) -> list[Series]:
        return self._covering(self.summary.broad, POSITIVE)

    def _covering(self, subjects: list[Subject], label: str) -> list[Series]:
        """The largest `subjects`, and one more for every other statement with this label."""
        largest = sorted(subjects, key=lambda subject: -subject.counts[label])[:MAX_COSTED]
        inside = {id(each) for subject in largest for each in subject.statements}
        rest = [each for each in self.summary.everything.statements if id(each) not in inside]
        return [Series(subject, label) for subject in (*largest, Subject("", "rest", rest))]

    def opposite(self, subject: Subject) -> Series:
        """Praise for the same thing. For a problem, that is praise for the aspects it names."""
        if subject.kind in ("topic", "aspect"):
            return Series(subject, POSITIVE)
        if subject not in self._opposites:
            uses = Counter(each.aspect for each in subject.statements)
            main = [name for name, n in uses.items() if name and n >= _MAIN_ASPECT * uses.total()]
            praise = [each for name in main for each in self._praise_of.get(name, ())]
            self._opposites[subject] = Series(Subject("", "aspect", praise), POSITIVE)
        return self._opposites[subject]

    @cached_property
    def _praise_of(self) -> dict[str, list[Mention]]:
        found: dict[str, list[Mention]] = {}
        for each in self.summary.everything.statements:
            if each.aspect and each.label == POSITIVE:
                found.setdefault(each.aspect, []).append(each)
        return found
