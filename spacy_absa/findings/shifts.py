"""Lasting steps and passing spikes, in shares, ratings and the number of reviews.

A series has a value for each review: its rating, or whether it has some complaint.
"""

import warnings
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .significance import (
    FALSE_DISCOVERY_RATE,
    Cause,
    Comparison,
    compare_ratings,
    compare_shares,
    contrast,
    discoveries,
    promising,
)
from .timeline import Timeline

# A series needs this many flagged reviews to be tested.
MIN_REVIEWS = 6
_MIN_PERIODS, _MIN_VOLUME_RATIO = 6, 1.5


class Shift(NamedTuple):
    """Some reviews of a timeline differ from those `around` them."""

    series: int
    reviews: slice
    around: slice
    # Ordinals, from the first day up to the one after the last. A shift that lasts has no end.
    start: int
    end: int | None
    before: float
    now: float
    p: float
    # Set where it does not hold, once the reviews' length and their groups are allowed for.
    cause: Cause | None = None


def find_shifts(
    timeline: Timeline, values: np.ndarray, spikes: np.ndarray, family: int | None = None
) -> list[Shift]:
    """Each series' clearest shift, and any other on either side of it.

    `values` are by (series, review): flags, or ratings as shares of their scale. `spikes` has for
    each series the direction in which to look for one: 1, -1, or 0 for none. `family` is the
    number of series that share the risk of a false finding, if that is more than these.
    """
    best = list(_clearest(timeline, values, spikes, slice(0, len(timeline))))
    tested = family or max(int(_testable(values).sum()), 1)
    real = discoveries([comparison.p for _, comparison in best], tested)
    plain = discoveries([comparison.plain_p for _, comparison in best], tested)
    found = []
    for place, (shift, comparison) in enumerate(best):
        if plain[place]:
            found.append(shift._replace(cause=None if real[place] else comparison.cause))
            others = _beside(timeline, values, spikes, found[-1])
            found += [each for each in others if 2 * each.p * tested <= FALSE_DISCOVERY_RATE]
    return found


def _beside(
    timeline: Timeline, values: np.ndarray, spikes: np.ndarray, shift: Shift
) -> Iterator[Shift]:
    own = slice(shift.series, shift.series + 1)
    earlier = slice(0, shift.reviews.start)
    later = slice(shift.reviews.stop if shift.end else shift.reviews.start, len(timeline))
    for around in (earlier, later):
        for other, _ in _clearest(timeline[around], values[own, around], spikes[own], around):
            same_way = (other.now > other.before) == (shift.now > shift.before)
            # What runs on to the edge of the first, or continues it, is part of it.
            joined = around is earlier or (same_way and not shift.end and not shift.cause)
            touches = shift.end and other.reviews.start == later.start
            if not (joined and not other.end) and not touches:
                yield other._replace(series=shift.series)


def _testable(values: np.ndarray) -> np.ndarray:
    return np.count_nonzero(values, axis=1) >= MIN_REVIEWS


def _clearest(
    timeline: Timeline, values: np.ndarray, spikes: np.ndarray, around: slice
) -> Iterator[tuple[Shift, Comparison]]:
    windows, series = timeline.windows, np.flatnonzero(_testable(values))
    if not len(windows.days) or not len(series):
        return
    is_share, size = values.dtype == bool, len(timeline)
    # Sums up to each window's edges.
    edges, where = np.unique(np.append(windows.reviews, [0, size]), return_inverse=True)
    parts = np.add.reduceat(values[series], edges[:-1], axis=1, dtype=int if is_share else float)
    running = np.pad(parts.cumsum(1), ((0, 0), (1, 0)))
    sums, all_sums = running[:, where[1:-2:2]] - running[:, where[:-2:2]], running[:, -1:]
    sizes = windows.reviews[:, 1] - windows.reviews[:, 0]
    excess = sums - all_sums * sizes / size
    if is_share:
        strength = contrast(sums, sizes, all_sums, size)
    else:
        spread = np.maximum(values[series].var(1, keepdims=True), 1e-9)
        strength = excess**2 / (spread * sizes * (1 - sizes / size))
    strength[windows.is_spike & (excess * spikes[series, None] <= 0)] = -np.inf
    picks = (strength - 2 * np.log(windows.tries)).argmax(1)
    hopeful = promising(strength[np.arange(len(series)), picks], windows.tries[picks])

    for own, pick in zip(series[hopeful].tolist(), picks[hopeful].tolist(), strict=True):
        (first, last), (start, end) = windows.reviews[pick].tolist(), windows.days[pick].tolist()
        inside = np.zeros(size, bool)
        inside[first:last] = True
        if is_share:
            found = compare_shares(values[own], inside, timeline.lengths, timeline.groups)
        else:
            found = compare_ratings(values[own], inside, timeline.groups)
        tries = int(windows.tries[pick])
        found = found._replace(plain_p=found.plain_p * tries, p=found.p * tries)
        reviews = slice(around.start + first, around.start + last)
        until = end if last < size else None
        yield Shift(own, reviews, around, start, until, found.outside, found.inside, found.p), found


def find_volume_shift(timeline: Timeline) -> Shift | None:
    """A step or a spike in the number of reviews. Its figures are reviews in a period.

    Reviews come in bursts, so the test is a Poisson model that allows for their extra spread.
    """
    edges = timeline.periods.edges
    if len(edges) <= _MIN_PERIODS or not len(timeline.windows.days):
        return None
    places = np.searchsorted(timeline.days, edges)
    counts, count = np.diff(places), len(edges) - 1
    # The first and last periods may be covered only in part, unless the dates name only periods.
    covered = np.diff(np.clip(edges, timeline.days[0], timeline.days[-1] + 1)) / np.diff(edges)
    if np.isin(timeline.days, edges).all():
        covered = np.ones(count)
    runs = [(first, count) for first in range(2, count)]
    runs += [(first, first + n) for n in (1, 2) for first in range(count - n)]

    def rates(first: int, last: int) -> tuple[float, float]:
        within, time = counts[first:last].sum(), covered[first:last].sum()
        return float(within / time), float((counts.sum() - within) / (covered.sum() - time))

    def fit(run: tuple[int, int]) -> float:
        within, (now, before) = counts[slice(*run)].sum(), rates(*run)
        if not now or not before or (run[1] < count and now < before):
            return -np.inf
        return within * np.log(now) + (counts.sum() - within) * np.log(before)

    first, last = best = max(runs, key=fit)
    now, before = rates(*best)
    if fit(best) == -np.inf or max(now, before) < _MIN_VOLUME_RATIO * min(now, before):
        return None
    inside = (np.arange(count) >= first) & (np.arange(count) < last)
    if (p := _volume_p(counts, covered, inside) * len(runs)) > FALSE_DISCOVERY_RATE / 4:
        return None
    reviews, end = (
        slice(*places[[first, last]].tolist()),
        int(edges[last]) if last < count else None,
    )
    return Shift(0, reviews, slice(0, len(timeline)), int(edges[first]), end, before, now, p)


def _volume_p(counts: np.ndarray, covered: np.ndarray, inside: np.ndarray) -> float:
    from statsmodels.genmod.families import Poisson
    from statsmodels.genmod.generalized_linear_model import GLM

    design = np.column_stack([np.ones(len(counts)), inside])
    model = GLM(counts, design, family=Poisson(), exposure=covered)
    with warnings.catch_warnings(action="ignore"):  # statsmodels warns of a perfect fit.
        fitted = model.fit()
        spread = max(fitted.pearson_chi2 / fitted.df_resid, 1)
        return float(model.fit(fitted.params, scale=float(spread), use_t=True).pvalues[1])
