"""Whether some reviews differ from the rest by more than chance, their length and their groups."""

from math import sqrt
from typing import Literal, NamedTuple

import numpy as np

Z = 1.96
FALSE_DISCOVERY_RATE = 0.05
# With many reviews, a trifling difference is also beyond chance. One of these must be reached.
MIN_RATIO, MIN_DIFFERENCE = 1.25, 0.05
# The same for ratings, as a share of their scale: 0.2 stars of 5.
MIN_RATING_DIFFERENCE = 0.04
# Past this many sentences, more add no chances to complain.
_MAX_LENGTH = 30

Cause = Literal["length", "mix", "chance"]


class Comparison(NamedTuple):
    """The mean among some reviews and among the rest, which for flags is a share."""

    inside: float
    outside: float
    # How often chance would give the plain difference. It is 1 for a trifling one.
    plain_p: float
    # The same, but allowing for what else differs.
    p: float
    # What accounts for most of the difference, should it fail the second test.
    cause: Cause = "chance"


def wilson(count: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of a share. counts.js has the same, for filtered counts.

    Libraries take too long over it for tens of thousands of aspects.
    """
    if not total:
        return 0.0, 1.0
    centre = count + Z**2 / 2
    margin = Z * sqrt(count * (total - count) / total + Z**2 / 4)
    return max((centre - margin) / (total + Z**2), 0.0), min((centre + margin) / (total + Z**2), 1)


def contrast(
    count: np.ndarray, total: np.ndarray, all_count: np.ndarray, all_total: np.ndarray | int
) -> np.ndarray:
    """The G statistic of `count` in `total` against the rest of all. It picks what to test."""
    numbers = np.arange(np.max(all_total) + 1)
    xlogx = numbers * np.log(np.maximum(numbers, 1))

    def fit(some: np.ndarray, of: np.ndarray | int) -> np.ndarray:
        return xlogx[some] + xlogx[of - some] - xlogx[of]

    rest = fit(all_count - count, all_total - total)
    return 2 * (fit(count, total) + rest - fit(all_count, all_total))


def promising(strength: np.ndarray, tries: np.ndarray | int = 1) -> np.ndarray:
    """Which G statistics may pass the tests below, which are slower and more cautious."""
    from scipy.special import chdtrc

    return chdtrc(1, np.maximum(strength, 0)) * tries <= FALSE_DISCOVERY_RATE


def discoveries(p_values: list[float], tested: int) -> list[bool]:
    """Which to believe. They are among `tested` tests, of which the rest showed nothing."""
    from scipy.stats import false_discovery_control

    if not p_values:
        return []
    family = np.pad(np.minimum(p_values, 1.0), (0, tested - len(p_values)), constant_values=1)
    rates = np.atleast_1d(false_discovery_control(family))[: len(p_values)]
    return (rates <= FALSE_DISCOVERY_RATE).tolist()


def compare_shares(
    flags: np.ndarray, inside: np.ndarray, lengths: np.ndarray, groups: np.ndarray | None = None
) -> Comparison:
    """Whether the share of `flags` differs for the reviews `inside`. All arrays are by review.

    It must pass Fisher's exact test, and hold when a review's chance of a flag grows with its
    length, at its own group's rate.
    """
    from scipy.stats import fisher_exact

    table = np.bincount(2 * inside + flags, minlength=4).reshape(2, 2)
    outside, share = (table[:, 1] / table.sum(1)).tolist()
    if not _sizeable(share, outside):
        return Comparison(share, outside, 1, 1)
    higher = share > outside
    plain_p = 2 * float(fisher_exact(table, "greater" if higher else "less").pvalue)
    one_group = np.zeros(len(flags), int)
    by_length, p = _allowing_for(flags, inside, lengths, one_group)
    expected = by_length
    if groups is not None and groups.min() < groups.max():
        expected, p = _allowing_for(flags, inside, lengths, groups)
    left = share - expected
    if (left > outside) != higher or not _sizeable(left, outside):
        p = 1
    cause: Cause = "length" if 2 * abs(by_length) > abs(expected) else "mix"
    if expected / (share - outside) < 0.5:
        cause = "chance"
    return Comparison(share, outside, plain_p, max(plain_p, p), cause)


def _sizeable(one: float, other: float) -> bool:
    less, more = sorted((one, other))
    return more > less and (more >= MIN_RATIO * less or more - less >= MIN_DIFFERENCE)


def _allowing_for(
    flags: np.ndarray, inside: np.ndarray, lengths: np.ndarray, groups: np.ndarray
) -> tuple[float, float]:
    """The difference in share that length and group alone would give, and a test of the rest.

    Each sentence is one chance of a flag, which makes a binomial model with a log-log link.
    """
    from scipy.special import chdtrc
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM

    shape = int(groups.max()) + 1, _MAX_LENGTH + 1, 2
    cells = np.ravel_multi_index((groups, np.minimum(lengths, _MAX_LENGTH), inside), shape)
    totals = np.bincount(cells)
    used = np.flatnonzero(totals)
    totals, counts = totals[used], np.bincount(cells, flags)[used]
    group, length, within = np.unravel_index(used, shape)

    # A term for each of a hundred groups is slow to fit, so their rates enter as an offset.
    observed, rates = np.bincount(group, counts), np.full(shape[0], 0.1)
    for _ in range(50):
        expected = totals * -np.expm1(-rates[group] * length)
        fitted = np.maximum(np.bincount(group, expected), 1e-9)
        if np.abs(observed - fitted).max() < 0.01:
            break
        rates *= observed / fitted
    shares = np.bincount(within, expected) / np.bincount(within, totals)

    varied = ((observed > 0) & (observed < np.bincount(group, totals)))[group]
    if len(set(within[varied])) < 2:
        return shares[1] - shares[0], 1
    model = GLM(
        np.column_stack([counts, totals - counts])[varied],
        np.column_stack([np.ones(len(used)), within])[varied],
        family=families.Binomial(families.links.CLogLog()),
        offset=np.log(np.minimum(rates[group] * length, 10)[varied]),
    )
    # The score test, since a new problem has no cases before it, and so no finite estimate.
    score, information = model.score(np.zeros(2)), -model.hessian(np.zeros(2), observed=False)
    statistic = score @ np.linalg.solve(information, score) - score[0] ** 2 / information[0, 0]
    return shares[1] - shares[0], float(chdtrc(1, max(statistic, 0)))


def compare_ratings(
    ratings: np.ndarray, inside: np.ndarray, groups: np.ndarray | None = None
) -> Comparison:
    """Whether the mean differs for the reviews `inside`, both plainly and within `groups`.

    `ratings` are shares of their scale's top.
    """
    plain_p = p = _mean_p(ratings, inside)
    cause: Cause = "chance"
    if groups is not None and groups.min() < groups.max():
        means = np.bincount(groups, ratings) / np.maximum(np.bincount(groups), 1)
        within = ratings - means[groups]
        left = _gap(within, inside) / (_gap(ratings, inside) or 1)
        p = max(p, _mean_p(within, inside)) if left > 0 else 1
        cause = "mix" if left < 0.5 else cause
    mean, others = float(ratings[inside].mean()), float(ratings[~inside].mean())
    return Comparison(mean, others, plain_p, p, cause)


def _gap(values: np.ndarray, inside: np.ndarray) -> float:
    return values[inside].mean() - values[~inside].mean()


def _mean_p(values: np.ndarray, inside: np.ndarray) -> float:
    """Stars pile up at one end, which misleads each t-test in one direction. Both must agree."""
    from statsmodels.stats.weightstats import ttest_ind

    if abs(_gap(values, inside)) < MIN_RATING_DIFFERENCE:
        return 1
    if not np.ptp(values[inside]) and not np.ptp(values[~inside]):
        return 0
    sides = values[inside], values[~inside]
    return float(max(ttest_ind(*sides, usevar=spread)[1] for spread in ("pooled", "unequal")))
