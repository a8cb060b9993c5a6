"""How much lower the rating is where a review has a complaint, allowing for its other verdicts."""

import warnings
from typing import NamedTuple

import numpy as np

MIN_RATED = 30
# A complaint needs this many rated reviews with it, and as many without.
MIN_COMPLAINTS = 8
_REVIEWS_PER_TERM = 10
# Past these factors of variance inflation, the other terms nearly, or wholly, give a term away.
_TANGLED, _HIDDEN = 10, 1e4


class Cost(NamedTuple):
    # The difference in rating, with its 95% interval.
    difference: float
    low: float
    high: float
    # The difference times the share of rated reviews that complain.
    on_average: float


def find_costs(ratings: np.ndarray, complaints: np.ndarray, praise: np.ndarray) -> dict[int, Cost]:
    """The cost of each kind of complaint that can be measured. Flags are by (kind, review).

    Praise is in the regression too, so a complaint is compared with silence and not with praise.
    It is left out where there is no silence to compare with.
    """
    from statsmodels.regression.linear_model import OLS

    if len(ratings) < MIN_RATED or not np.ptp(ratings):
        return {}
    kinds, complained = _terms(complaints)
    if not kinds:
        return {}
    design = np.vstack([complained, _terms(praise)[1]])
    design = design[design.any(1) & ~design.all(1)].T.astype(float)
    likeness, kept = np.atleast_2d(np.corrcoef(design.T)), list(range(design.shape[1]))
    while True:
        own = likeness[np.ix_(kept, kept)] + 1e-8 * np.eye(len(kept))
        inflation = np.diag(np.linalg.inv(own))
        if inflation[len(kinds) :].max(initial=0) <= _TANGLED:
            break
        # Praise goes first, since it comes last.
        del kept[np.flatnonzero(inflation > _TANGLED)[-1]]
    design = np.column_stack([design[:, kept], np.ones(len(ratings))])
    with warnings.catch_warnings(action="ignore"):  # It warns of the terms that are left out below.
        # Stars pile up at the ends of their scale, so the errors are the robust kind.
        fitted = OLS(ratings, design, hasconst=True).fit(cov_type="HC3", use_t=True)
        figures = np.column_stack(
            [fitted.params, fitted.conf_int(), fitted.params * design.mean(0)]
        )
    return {
        kind: Cost._make(figures[term].tolist())
        for term, kind in enumerate(kinds)
        if inflation[term] < _HIDDEN and np.isfinite(figures[term]).all()
    }


def _terms(flags: np.ndarray) -> tuple[list[int], np.ndarray]:
    """The commonest kinds that can be measured, and their flags, with one more for all the rest."""
    counts, size = flags.sum(1), flags.shape[1]
    enough = np.minimum(counts, size - counts) >= MIN_COMPLAINTS
    kinds = [kind for kind in np.argsort(-counts, kind="stable").tolist() if enough[kind]]
    kinds = kinds[: size // _REVIEWS_PER_TERM]
    # What nearly everyone says would hide the rest.
    rare = counts < size - MIN_COMPLAINTS
    rare[kinds] = False
    rest = flags[rare].any(0)
    # A term for one review would fit it exactly, which robust errors cannot take.
    return kinds, np.vstack([flags[kinds], rest & (rest.sum() > 2)])
