"""What changed in a summary's reviews, whether that is good or bad, and what drove it."""

from collections.abc import Iterator
from itertools import compress
from math import inf
from typing import NamedTuple

import numpy as np

from .series import MOST, Measure, Series, Verdicts
from .shifts import Shift, find_shifts, find_volume_shift
from .significance import discoveries
from .subjects import NEGATIVE, POSITIVE, Subject

# Stars, complaints and praise share the risk of a false finding, apart from the many subjects.
_OVERALL = 3
# So many drivers are named, and each accounts for at least so many reviews.
_DRIVERS, _MIN_DRIVING = 3, 3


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


def find_changes(verdicts: Verdicts, level: int, group: int) -> list[Change]:
    """Those in one `group`, or in all reviews, at a `level` of the confidence filter."""
    found = list(_candidates(verdicts, level, group))
    stars = [each for each in found if each.measure == "rating" and each.news]
    found = [_confirmed(change, stars) for change in found]
    # The overall figures have charts, so a movement in them is explained even if it is no news.
    found = [each for each in found if each.series.subject.kind == "all" or not each.shift.cause]
    return [
        change
        for change in found
        if not any(_repeats(change, other) for other in found)
        # More praise is no good news where the stars fell.
        if change.series.label != POSITIVE or all(each.news != -change.news for each in stars)
    ]


def clearest_in_groups(
    changes: list[Change], everywhere: list[Change], verdicts: Verdicts
) -> list[Change]:
    """Those of the groups' `changes` that hold although every group was searched.

    A problem that changed `everywhere` is not told again for each group.
    """
    told = {change.series for change in everywhere if change.news}
    news = [each for each in changes if each.news and each.series.label != POSITIVE]
    overall = [each for each in news if each.series.subject.kind == "all"]
    specific = [
        each for each in news if each.series.subject.kind != "all" and each.series not in told
    ]
    found: list[Change] = []
    for family, series in ((overall, 2), (specific, len(verdicts.tested))):
        tested = max(series * len(verdicts.summary.compared), len(family))
        found += compress(family, discoveries([each.shift.p for each in family], tested))
    return found


def _candidates(verdicts: Verdicts, level: int, group: int) -> Iterator[Change]:
    order, timeline = verdicts.timelines[group]
    tested, overall, ratings = verdicts.tested, verdicts.overall, verdicts.summary.ratings
    flags, everyone = verdicts.flags(tested, level, order), np.arange(len(order))

    def change(measure: Measure, series: Series, shift: Shift, kept: np.ndarray) -> Change:
        around = kept[shift.around]
        first, last = timeline.days[around[[0, -1]]].tolist()
        found = Change(group, measure, series, shift, (first, last), [])
        has_parts = series.subject.kind in ("all", "topic")
        if measure == "volume" or series.label == POSITIVE or not has_parts:
            return found
        inside = np.isin(around, kept[shift.reviews])
        return found._replace(drivers=_drivers(found, tested, flags.take(around, 1), inside))

    spikes = np.array([series.label != POSITIVE for series in overall], int)
    family = max(_OVERALL, len(overall))
    for shift in find_shifts(timeline, verdicts.flags(overall, level, order), spikes, family):
        yield change("share", overall[shift.series], shift, everyone)
    for shift in find_shifts(timeline, flags, np.ones(len(tested), int)):
        yield change("share", tested[shift.series], shift, everyone)
    if ratings:
        rated, top = np.flatnonzero(ratings.rated[order]), ratings.top
        stars = ratings.values[None, order[rated]] / top
        for shift in find_shifts(timeline[rated], stars, np.array([-1]), _OVERALL):
            in_stars = shift._replace(before=shift.before * top, now=shift.now * top)
            yield change("rating", verdicts.whole, in_stars, rated)
    if volume := find_volume_shift(timeline):
        yield change("volume", verdicts.whole, volume, everyone)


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
        and (two.now - two.before) / (one.now - one.before) >= MOST
    )


def _drivers(
    change: Change, tested: list[Series], flags: np.ndarray, inside: np.ndarray
) -> list[Subject]:
    """The problems, or failing those the topics, whose complaints moved most the same way."""
    worse = change.rose != (change.measure == "rating")
    sides = np.array([inside.sum(), (~inside).sum()])
    counts, counts_inside = flags.sum(1), (flags & inside).sum(1)
    growth = (counts_inside / sides[0] - (counts - counts_inside) / sides[1]) * (1 if worse else -1)
    shares = counts / len(inside)
    error = np.sqrt(shares * (1 - shares) * (1 / sides).sum())
    clear = (growth > 2 * error) & (growth * sides.min() >= _MIN_DRIVING)
    moved = [tested[each].subject for each in np.argsort(-growth, kind="stable") if clear[each]]
    subject = change.series.subject
    if subject.kind == "all":
        return ([each for each in moved if each.kind in ("problem", "request")] or moved)[:_DRIVERS]
    return [each for each in moved if each.topic == subject.name][:_DRIVERS]
