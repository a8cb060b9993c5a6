"""How sure a share is, and whether two shares differ by more than chance."""

from math import sqrt

import numpy as np

Z = 1.96
FALSE_DISCOVERY_RATE = 0.05
# With many reviews, a trifling difference is also beyond chance. One of these must be reached.
MIN_RATIO, MIN_DIFFERENCE = 1.25, 0.05


def wilson(count: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share. counts.js has the same, for filtered counts.

    scipy gives it only with a binomial test, which is too slow for tens of thousands of rows.
    """
    if not total:
        return 0.0, 1.0
    centre = count + Z**2 / 2
    margin = Z * sqrt(count * (total - count) / total + Z**2 / 4)
    return max((centre - margin) / (total + Z**2), 0.0), min((centre + margin) / (total + Z**2), 1)


def rank_score(count: int, total: int) -> float:
    """Many reviews, and surely a large share of those that mention the row.

    A count alone puts the most mentioned row first among both complaints and praise. The
    interval alone puts 3 of 3 above 120 of 300.
    """
    return count * wilson(count, total)[0]


def contrast(tables: np.ndarray) -> np.ndarray:
    """The G statistic of each (count, total, other count, other total) on the last axis."""
    from scipy.special import xlogy

    def fit(count: np.ndarray, total: np.ndarray) -> np.ndarray:
        share = count / np.maximum(total, 1)
        return xlogy(count, share) + xlogy(total - count, 1 - share)

    count, total, other, other_total = np.moveaxis(tables, -1, 0)
    return 2 * (
        fit(count, total) + fit(other, other_total) - fit(count + other, total + other_total)
    )


def real_differences(tables: np.ndarray, tries: int | np.ndarray = 1) -> list[int]:
    """Which tables show a real and sizeable difference.

    It is Fisher's exact test at a set false discovery rate. Each table may be the best of `tries`.
    """
    from scipy.stats import chi2, false_discovery_control, hypergeom

    if not len(tables):
        return []
    strength = contrast(tables)
    # The exact test is slow, and more cautious than this one.
    promising = chi2.sf(strength, 1) * tries <= FALSE_DISCOVERY_RATE
    count, total, other, other_total = tables[promising].T
    higher = count * other_total > other * total
    high, high_total = np.where(higher, count, other), np.where(higher, total, other_total)
    p_values = np.ones(len(tables))
    # `sf` takes far longer than `logsf` on large tables.
    tail = hypergeom.logsf(high - 1, total + other_total, count + other, high_total)
    p_values[promising] = 2 * np.exp(tail)
    real = false_discovery_control(np.minimum(p_values * tries, 1)) <= FALSE_DISCOVERY_RATE
    less, more = np.sort(tables[:, ::2] / tables[:, 1::2]).T
    real &= (more >= MIN_RATIO * less) | (more - less >= MIN_DIFFERENCE)
    return np.flatnonzero(real).tolist()
