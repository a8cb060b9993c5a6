"""What changed over time, and which groups stand out, beyond what chance would give.

Counts are of reviews. A series is whatever is counted, such as the complaints about one topic.
"""

from typing import NamedTuple

import numpy as np

from .significance import contrast, real_differences

# A series needs this many reviews to be tested.
MIN_REVIEWS = 6
# A change needs this many dated reviews before it, and as many since.
MIN_SIDE = 15


class Finding(NamedTuple):
    """`found` of the `total` reviews in one part are in a series, unlike the rest.

    `part` is a group, or the period in which the later reviews start.
    """

    series: int
    part: int
    found: int
    total: int
    rest_found: int
    rest_total: int


def possible_starts(sizes: np.ndarray) -> np.ndarray:
    """Which periods, on the last axis, have enough reviews both before and since."""
    before = sizes.cumsum(-1) - sizes
    return (sizes > 0) & (np.minimum(before, sizes.sum(-1, keepdims=True) - before) >= MIN_SIDE)


def find_changes(counts: np.ndarray, sizes: np.ndarray) -> list[Finding]:
    """Each series' likeliest change, where it is real. Both arrays are by (series, period)."""
    sizes = np.broadcast_to(sizes, counts.shape)
    possible = possible_starts(sizes)
    series = np.flatnonzero(possible.any(1) & (counts.sum(1) >= MIN_REVIEWS))
    if not len(series):
        return []
    both = np.stack([counts[series], sizes[series]], -1)
    before = both.cumsum(1) - both
    tables = np.concatenate([both.sum(1, keepdims=True) - before, before], -1)
    starts = np.where(possible[series], contrast(tables), -1).argmax(1)
    best = tables[np.arange(len(series)), starts]
    return _real(series, starts, best, tries=possible[series].sum(1))


def find_standouts(counts: np.ndarray, totals: np.ndarray) -> list[Finding]:
    """Where a group's share is above the rest's. Both arrays are by (series, group)."""
    both = np.stack(np.broadcast_arrays(counts, totals), -1)
    tables = np.concatenate([both, both.sum(1, keepdims=True) - both], -1)
    enough = tables[..., 1::2].min(-1) >= MIN_REVIEWS
    series, groups = np.nonzero(enough & (counts.sum(1, keepdims=True) >= MIN_REVIEWS))
    found = _real(series, groups, tables[series, groups], tries=1)
    return [each for each in found if each.found * each.rest_total > each.rest_found * each.total]


def _real(
    series: np.ndarray, parts: np.ndarray, tables: np.ndarray, tries: int | np.ndarray
) -> list[Finding]:
    return [
        Finding(int(series[index]), int(parts[index]), *tables[index].tolist())
        for index in real_differences(tables, tries)
    ]
