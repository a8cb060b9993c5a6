"""Runs the tests and the regressions on a summary, for one setting of the confidence filter."""

from collections.abc import Iterator
from functools import cached_property
from math import inf
from typing import Literal, NamedTuple

import numpy as np

from .by_column import ALL, BLANK, OTHERS
from .changes import Shift, find_shifts, find_volume_shift
from .costs import Cost, find_costs
from .series import Series, Verdicts
from .significance import discoveries
from .standouts import Gap, find_higher_shares, find_rating_gaps, find_weak_points
from .subjects import NEGATIVE, POSITIVE, Subject

# Stars, complaints and praise share the risk of a false finding, apart from the many subjects.
_OVERALL = 3
# So many drivers are named, and each accounts for at least so many reviews.
_DRIVERS, _MIN_DRIVING = 3, 3

Measure = Literal["share", "rating", "volume"]


class Change(NamedTuple):
    group: int
    measure: Measure
    series: Series
    shift: Shift
    # The first and last days of the reviews that it was found among, as ordinals.
    span: tuple[int, int]
    # The subjects whose complaints moved most with it.
    drivers: list[Subject]

    @property
    def rose(self) -> bool:
        return self.shift.now > self.shift.before

    @property
    def news(self) -> int:
        """-1 for bad news, 1 for good, and 0 for neither."""
        side = {NEGATIVE: -1, POSITIVE: 1}.get(self.series.label or "", 0)
        good_up = {"share": side, "rating": 1, "volume": 0}[self.measure]
        return 0 if self.shift.cause else good_up if self.rose else -good_up


class Standout(NamedTuple):
    measure: Measure
    series: Series
    gap: Gap

    @property
    def side(self) -> str | None:
        """The label that the group has more of."""
        if self.measure == "rating":
            return POSITIVE if self.gap.inside > self.gap.outside else NEGATIVE
        return self.series.label


class Evidence:
    """`level` is a step of the confidence filter."""

    def __init__(self, verdicts: Verdicts, level: int = 0) -> None:
        self.summary, self._verdicts, self._level = verdicts.summary, verdicts, level
        self._whole = Series(self.summary.everything, None)
        self._overall = [Series(self.summary.everything, label) for label in self.summary.leads]
        self._changes: dict[int, list[Change]] = {}
        self._costs: dict[int, dict[Subject, Cost]] = {}

    def flags(self, series: list[Series], reviews: np.ndarray | None = None) -> np.ndarray:
        """By (series, review), for all reviews or those so numbered."""
        return self._verdicts.levels(series, reviews) >= self._level

    def costs(self, group: int = ALL) -> dict[Subject, Cost]:
        """Of the problems, and of the topics. Each set holds every complaint."""
        ratings = self.summary.ratings
        if ratings and group not in self._costs:
            chosen = np.flatnonzero(ratings.rated & self.summary.within(group))
            praise = self.flags(self._verdicts.praise, chosen)
            self._costs[group] = {
                series[kind].subject: cost
                for series in self._verdicts.costed
                for kind, cost in find_costs(
                    ratings.values[chosen], self.flags(series, chosen), praise
                ).items()
            }
        return self._costs.get(group, {})

    def has_history(self, group: int = ALL) -> bool:
        """Whether there are enough dated reviews to look for a change."""
        return bool(len(self._verdicts.timelines[group][1].windows.days))

    def changes(self, group: int = ALL) -> list[Change]:
        """Bad news first, and what still lasts before what has passed.

        Those of all reviews include the clearest changes in single groups.
        """
        found = self._own_changes(group)
        if group == ALL:
            overall = [
                change
                for each in self.summary.compared
                for change in self._own_changes(each)
                if change.series.subject.kind == "all" and change.news
                if change.series.label != POSITIVE
            ]
            tested = max(2 * len(self.summary.compared), len(overall))
            real = discoveries([change.shift.p for change in overall], tested)
            found = found + [change for change, kept in zip(overall, real, strict=True) if kept]
        return sorted(
            found,
            key=lambda change: (
                [-1, 1, 0].index(change.news),
                change.group != group,
                change.shift.end is not None,
                change.measure != "rating",
                change.shift.p,
            ),
        )

    def _own_changes(self, group: int) -> list[Change]:
        if group not in self._changes:
            found = list(self._find_changes(group))
            stars = [each for each in found if each.measure == "rating" and each.news]
            found = [_confirmed(change, stars) for change in found]
            self._changes[group] = [
                change
                for change in found
                if not any(_repeats(change, other) for other in found)
                # More praise is no good news where the stars fell.
                if change.series.label != POSITIVE
                or all(each.news != -change.news for each in stars)
            ]
        return self._changes[group]

    def _find_changes(self, group: int) -> Iterator[Change]:
        if not self.has_history(group):
            return
        order, timeline = self._verdicts.timelines[group]
        tested, ratings = self._verdicts.tested, self.summary.ratings
        flags = self.flags(tested, order)

        def change(measure: Measure, series: Series, shift: Shift, kept: np.ndarray) -> Change:
            around = kept[shift.around]
            first, last = timeline.days[around[[0, -1]]].tolist()
            found = Change(group, measure, series, shift, (first, last), [])
            if found.news and series.label != POSITIVE:
                inside = np.isin(around, kept[shift.reviews])
                found.drivers.extend(_drivers(found, tested, flags[:, around], inside))
            return found

        everyone = np.arange(len(order))
        spikes = np.array([series.label != POSITIVE for series in self._overall], int)
        family = max(_OVERALL, len(spikes))
        for shift in find_shifts(timeline, self.flags(self._overall, order), spikes, family):
            yield change("share", self._overall[shift.series], shift, everyone)
        for shift in find_shifts(timeline, flags, np.ones(len(tested), int)):
            if not shift.cause:
                yield change("share", tested[shift.series], shift, everyone)
        if ratings:
            rated = np.flatnonzero(ratings.rated[order])
            stars = ratings.values[None, order[rated]] / ratings.top
            for shift in find_shifts(timeline[rated], stars, np.array([-1]), _OVERALL):
                shift = shift._replace(
                    before=shift.before * ratings.top, now=shift.now * ratings.top
                )
                yield change("rating", self._whole, shift, rated)
        if volume := find_volume_shift(timeline):
            yield change("volume", self._whole, volume, everyone)

    @cached_property
    def standouts(self) -> list[Standout]:
        """The surest first."""
        if not self.summary.compared:
            return []
        found: dict[tuple[int, Series, str | None], Standout] = {}
        for each in self._find_standouts():
            if self.summary.groups.names[each.gap.group] not in (BLANK, OTHERS):
                # The stars say what the overall shares would.
                series = self._whole if each.series.subject.kind == "all" else each.series
                found.setdefault((each.gap.group, series, each.side), each)
        covered = {
            (each.gap.group, each.series.subject.topic): each.gap.inside - each.gap.outside
            for each in sorted(found.values(), key=lambda s: s.gap.inside - s.gap.outside)
            if each.series.subject.kind == "problem"
        }
        return sorted(
            (
                each
                for each in found.values()
                if each.side != NEGATIVE
                or each.series.subject.kind != "topic"
                or 2 * covered.get((each.gap.group, each.series.subject.name), 0)
                < each.gap.inside - each.gap.outside
            ),
            key=lambda each: each.gap.p,
        )

    def _find_standouts(self) -> Iterator[Standout]:
        verdicts, ratings = self._verdicts, self.summary.ratings
        groups, lengths = self.summary.groups.of_review, verdicts.lengths
        if ratings:
            stars = ratings.values[ratings.rated] / ratings.top
            for gap in find_rating_gaps(stars, groups[ratings.rated]):
                gap = gap._replace(
                    inside=gap.inside * ratings.top, outside=gap.outside * ratings.top
                )
                yield Standout("rating", self._whole, gap)
        for gap in find_higher_shares(self.flags(self._overall), groups, lengths):
            yield Standout("share", self._overall[gap.series], gap)
        complaints = [series for series in verdicts.tested if series.label == NEGATIVE]
        praise = self.flags([verdicts.opposite(series.subject) for series in complaints])
        for gap in find_weak_points(self.flags(complaints), praise, groups, lengths):
            yield Standout("share", complaints[gap.series], gap)
        mentions = self.flags([Series(subject, None) for subject in verdicts.broad])
        for label in self.summary.leads:
            series = [Series(subject, label) for subject in verdicts.broad]
            for gap in find_higher_shares(self.flags(series), groups, lengths, mentions):
                yield Standout("share", series[gap.series], gap)


def _overlap(one: Shift, two: Shift) -> bool:
    return max(one.start, two.start) < min(one.end or inf, two.end or inf)


def _confirmed(change: Change, stars: list[Change]) -> Change:
    """Unhappy people write more. Where the stars moved too, longer reviews explain nothing away."""
    plain = change._replace(shift=change.shift._replace(cause=None))
    agreeing = (each.news == plain.news and _overlap(each.shift, plain.shift) for each in stars)
    return plain if change.shift.cause != "mix" and any(agreeing) else change


def _repeats(change: Change, other: Change) -> bool:
    """Whether `change` is a topic's, and one of its problems accounts for most of it."""
    topic, one, two = change.series.subject, change.shift, other.shift
    return (
        topic.kind == "topic"
        and other.series.subject.topic == topic.name
        and _overlap(one, two)
        and (two.now - two.before) / (one.now - one.before) >= 0.5
    )


def _drivers(
    change: Change, tested: list[Series], flags: np.ndarray, inside: np.ndarray
) -> list[Subject]:
    """The problems, or failing those the topics, whose complaints moved most the same way."""
    sides = np.array([inside.sum(), (~inside).sum()])
    growth = (flags[:, inside].mean(1) - flags[:, ~inside].mean(1)) * -change.news
    shares = flags.mean(1)
    error = np.sqrt(shares * (1 - shares) * (1 / sides).sum())
    clear = (growth > 2 * error) & (growth * sides.min() >= _MIN_DRIVING)
    moved = [tested[each].subject for each in np.argsort(-growth, kind="stable") if clear[each]]
    subject = change.series.subject
    if subject.kind == "all":
        return ([each for each in moved if each.kind in ("problem", "request")] or moved)[:_DRIVERS]
    return [each for each in moved if subject.kind == "topic" and each.topic == subject.name][
        :_DRIVERS
    ]
