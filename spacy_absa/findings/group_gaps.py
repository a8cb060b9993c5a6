"""Gaps in shares and ratings between one group and all the others together."""

from typing import NamedTuple

import numpy as np

from .shifts import MIN_REVIEWS
from .significance import (
    FALSE_DISCOVERY_RATE,
    compare_ratings,
    compare_shares,
    contrast,
    discoveries,
    promising,
)

# Where a group's extra praise is this much of its extra complaints, people just talk of it more.
_SPECIALITY = 0.5
_MIN_FLAGGED = 5


class Gap(NamedTuple):
    series: int
    group: int
    inside: float
    outside: float
    p: float
    # Whether the shares are of the reviews that mention the subject, and not of all.
    among_mentions: bool = False


def find_weak_points(
    complaints: np.ndarray, praise: np.ndarray, groups: np.ndarray, lengths: np.ndarray
) -> list[Gap]:
    """Where more of a group's reviews complain. The flags are by (series, review).

    A pizza chain has more complaints about pizza merely because it is about pizza, so a group must
    also be judged worse among the reviews that mention the thing. That cannot show for crowding,
    which people mention to complain. There it is enough that the praise did not grow alike.
    """
    found = []
    for gap in find_higher_shares(complaints, groups, lengths):
        inside, bad, good = groups == gap.group, complaints[gap.series], praise[gap.series]
        mentions, usual_praise = bad | good, good[~inside].mean()
        growth = (good[inside].mean() - usual_praise) / (gap.inside - gap.outside)
        if (mentions & ~inside).sum() < MIN_REVIEWS:
            # If it draws praise too, it is something that only this group offers.
            if good[inside].sum() <= 1:
                found.append(gap)
        elif usual_praise <= gap.outside and growth < _SPECIALITY:
            found.append(gap)
        else:
            judged = compare_shares(bad[mentions], inside[mentions], lengths[mentions])
            if judged.inside > judged.outside and judged.plain_p <= FALSE_DISCOVERY_RATE:
                # For a speciality, the shares of all reviews would overstate it.
                fair = gap._replace(
                    inside=judged.inside,
                    outside=judged.outside,
                    p=judged.plain_p,
                    among_mentions=True,
                )
                found.append(gap if growth < _SPECIALITY / 2 else fair)
    return found


def find_higher_shares(
    flags: np.ndarray, groups: np.ndarray, lengths: np.ndarray, among: np.ndarray | None = None
) -> list[Gap]:
    """Where a group's share of `flags` is higher, of its reviews or of those flagged `among`."""
    if not len(flags):
        return []
    sizes = np.bincount(groups)

    def by_group(rows: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(groups[row], minlength=len(sizes)) for row in rows])

    counts = by_group(flags)
    totals = np.broadcast_to(sizes, counts.shape) if among is None else by_group(among)
    all_counts, all_totals = counts.sum(1, keepdims=True), totals.sum(1, keepdims=True)
    tested = (np.minimum(totals, all_totals - totals) >= MIN_REVIEWS) & (all_counts >= MIN_REVIEWS)
    hopeful = promising(contrast(counts, totals, all_counts, all_totals))
    hopeful &= tested & (counts * all_totals > all_counts * totals) & (counts >= _MIN_FLAGGED)
    gaps = []
    for series, group in np.argwhere(hopeful).tolist():
        kept = slice(None) if among is None else among[series]
        found = compare_shares(flags[series][kept], groups[kept] == group, lengths[kept])
        gaps.append(Gap(series, group, found.inside, found.outside, found.p, among is not None))
    return _believed(gaps, int(tested.sum()))


def find_rating_gaps(ratings: np.ndarray, groups: np.ndarray) -> list[Gap]:
    """Where a group's rating is lower or higher. `ratings` are shares of their scale's top."""
    sizes = np.bincount(groups)
    gaps = []
    for group in np.flatnonzero(np.minimum(sizes, len(groups) - sizes) >= MIN_REVIEWS).tolist():
        found = compare_ratings(ratings, groups == group)
        gaps.append(Gap(0, group, found.inside, found.outside, found.p))
    return _believed(gaps, len(gaps))


def _believed(gaps: list[Gap], tested: int) -> list[Gap]:
    real = discoveries([gap.p for gap in gaps], tested)
    return [gap for gap, believed in zip(gaps, real, strict=True) if believed]
