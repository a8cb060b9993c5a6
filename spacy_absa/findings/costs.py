"""How much lower the rating is where a review complains about a row, allowing for the others."""

from typing import NamedTuple

import numpy as np

MIN_RATED = 30
# A row needs this many rated reviews with its complaint, and as many without.
MIN_COMPLAINTS = 8
_REVIEWS_PER_TERM = 5


class Cost(NamedTuple):
    row: int
    complaints: int
    # The difference in rating, with its 95% interval.
    difference: float
    low: float
    high: float


def find_costs(ratings: np.ndarray, complaints: np.ndarray, praise: np.ndarray) -> list[Cost]:
    """The costliest first. The flags are by (review, row), and the last row is "anything else".

    Praise is in the regression too, so a complaint is compared with silence and not with praise.
    It is left out where there is no silence to compare with.
    """
    if len(ratings) < MIN_RATED or not np.ptp(ratings):
        return []
    most = len(ratings) // (2 * _REVIEWS_PER_TERM)
    rows, terms = _terms(complaints, most)
    silent = (~complaints & ~praise).sum(0) >= MIN_COMPLAINTS
    ones = np.ones(len(ratings))
    fits = (
        _regress(np.column_stack([terms, *praised, ones]), ratings)
        for praised in ([_terms(praise & silent, most)[1]], [])
    )
    differences, margins = max(fits, key=lambda fit: np.isfinite(fit[1][: len(rows)]).sum())
    costs = [
        Cost(
            row, int(complaints[:, row].sum()), difference, difference - margin, difference + margin
        )
        for row, difference, margin in zip(
            rows, differences.tolist(), margins.tolist(), strict=False
        )
        if np.isfinite(margin)
    ]
    return sorted(costs, key=lambda cost: cost.complaints * cost.difference)


def _terms(flags: np.ndarray, most: int) -> tuple[list[int], np.ndarray]:
    """The commonest rows that can be measured, and their columns with one more for all the rest."""
    counts = flags[:, :-1].sum(0)
    enough = np.minimum(counts, len(flags) - counts) >= MIN_COMPLAINTS
    rows = [row for row in np.argsort(-counts, kind="stable").tolist() if enough[row]][:most]
    # What nearly everyone says would hide the rest.
    rare = np.append(counts < len(flags) - MIN_COMPLAINTS, True)
    rare[rows] = False
    return rows, np.column_stack([flags[:, rows], flags[:, rare].any(1)])


def _regress(design: np.ndarray, ratings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Least squares, and the 95% margins. A term that always comes with another has none."""
    from scipy import linalg, stats

    gram = design.T @ design
    inverse, rank = linalg.pinvh(gram, rtol=1e-10, return_rank=True)
    coefficients = linalg.lstsq(gram, design.T @ ratings, cond=1e-10)[0]
    # Stars pile up at the ends of their scale, so the errors are the robust kind, HC3.
    weights = design @ inverse
    leverage = np.einsum("ij,ij->i", weights, design)
    residuals = (ratings - design @ coefficients) / np.maximum(1 - leverage, 1e-6)
    errors = np.sqrt(residuals**2 @ weights**2)
    margins = errors * stats.t.ppf(0.975, len(ratings) - rank)
    return coefficients, np.where(np.isclose(np.diag(inverse @ gram), 1), margins, np.inf)
