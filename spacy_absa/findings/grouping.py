"""Groups vectors that are alike, with no number of groups to choose."""

from dataclasses import dataclass

import numpy as np

from ..ml.meanings import unit

NO_GROUP = -1
# Clustering takes the square of this in time and memory.
_SAMPLE = 2000
# Each later sample is drawn from what is still in no group, which finds the rare groups.
_MOST_SAMPLES = 3
_REFINEMENTS = 2
_BATCH = 2048
# How far the directions that many vectors share are shrunk: from 0, to 0.5 for whitening.
_EVENING = 0.35
# Between these numbers of vectors, the cosines rise by so much.
_FEW, _MANY, _FINER = 400, 1600, 0.18


@dataclass(frozen=True)
class Closeness:
    """Cosines, chosen on the dev sets with `python -m benchmarks.problems tune`."""

    # Between a cluster's statements, on average.
    within: float = 0.37
    # Between two groups' centres, for them to be one.
    same: float = 0.63
    # Between a statement and its group's centre.
    member: float = 0.41

    def for_count(self, count: int) -> "Closeness":
        """More statements bear finer groups, such as "slow service" beside "poor service"."""
        finer = _FINER * float(np.interp(count, (_FEW, _MANY), (0, 1)))
        return Closeness(self.within + finer, self.same + finer / 2, self.member + finer)


# For vectors as they are, in a group with this share of them.
_TIGHT, _DOMINANT = Closeness(within=0.7, same=0.85, member=0.75), 0.08
# So many vectors are enough to find such a group.
_GLANCE = 800


def group_vectors(
    vectors: np.ndarray, reviews: np.ndarray, least: int, closeness: Closeness, known: np.ndarray
) -> np.ndarray:
    """Each vector's group, or `NO_GROUP`. A group has `least` different `reviews` or more.

    Those with a `known` group stay in it. Others may join them, or form groups of their own.
    """
    groups = _large(known, reviews, least)
    # Evening would dissolve a group that holds much of the file, so those come first.
    many = max(least, round(_DOMINANT * len(vectors)))
    rest = np.flatnonzero(groups == NO_GROUP)
    some = rest[:: (step := len(rest) // _GLANCE + 1)]
    centres = _find_centres(vectors[some], reviews[some], many // step, _TIGHT)
    dominant = _nearest(vectors[rest], centres, _TIGHT.member)
    groups[rest] = np.where(dominant == NO_GROUP, NO_GROUP, dominant + groups.max(initial=-1) + 1)
    groups = _large(groups, reviews, least)

    evened, closeness = _evened(vectors), closeness.for_count(len(vectors))
    rest, first = groups == NO_GROUP, centres_of(evened, groups)
    others = evened[rest]
    centres = _find_centres(others, reviews[rest], least, closeness)
    centres = centres[_nearest(centres, first, closeness.same) == NO_GROUP]
    groups[rest] = _nearest(others, np.vstack([first, centres]), closeness.member)
    return _large(groups, reviews, least)


def _evened(vectors: np.ndarray) -> np.ndarray:
    """By what tells them apart. In a restaurant's reviews, the direction of "food" says little."""
    weights, axes = np.linalg.eigh(vectors.T @ vectors)
    return unit(vectors @ (axes * (weights + (len(vectors) + 1) / len(weights)) ** -_EVENING))


def _find_centres(
    vectors: np.ndarray, reviews: np.ndarray, least: int, closeness: Closeness
) -> np.ndarray:
    random = np.random.default_rng(0)
    centres, rest = vectors[:0], np.arange(len(vectors))
    for _ in range(_MOST_SAMPLES):
        sample = np.sort(random.permutation(rest)[:_SAMPLE])
        clusters = _large(_cluster(vectors[sample], closeness.within), reviews[sample], 2)
        centres = np.vstack([centres, centres_of(vectors[sample], clusters)])
        if len(sample) == len(rest):
            break
        rest = np.flatnonzero(_nearest(vectors, centres, closeness.member) == NO_GROUP)
    for _ in range(_REFINEMENTS):
        groups = _large(_nearest(vectors, centres, closeness.member), reviews, 2)
        joined = np.append(_cluster(centres_of(vectors, groups), closeness.same), NO_GROUP)
        centres = centres_of(vectors, _large(joined[groups], reviews, least))
    return centres


def centres_of(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The direction of each group. `groups` are numbered from 0 with no gaps."""
    from scipy.sparse import csr_array

    placed = np.flatnonzero(groups != NO_GROUP)
    shape = groups.max(initial=NO_GROUP) + 1, len(vectors)
    return unit(
        csr_array((np.ones(len(placed), np.float32), (groups[placed], placed)), shape) @ vectors
    )


def _cluster(vectors: np.ndarray, cosine: float) -> np.ndarray:
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    distances = squareform((1 - vectors @ vectors.T).clip(0), checks=False)
    return fcluster(linkage(distances, "average"), 1 - cosine, "distance") - 1


def _nearest(vectors: np.ndarray, centres: np.ndarray, cosine: float) -> np.ndarray:
    groups = np.full(len(vectors), NO_GROUP)
    for first in range(0, len(vectors) if len(centres) else 0, _BATCH):
        scores = vectors[first : first + _BATCH] @ centres.T
        groups[first : first + _BATCH] = np.where(
            scores.max(1) >= cosine, scores.argmax(1), NO_GROUP
        )
    return groups


def _large(groups: np.ndarray, reviews: np.ndarray, least: int) -> np.ndarray:
    """Drop the groups with fewer than `least` reviews, and number the others with no gaps."""
    placed, span = groups != NO_GROUP, reviews.max(initial=0) + 1
    pairs = np.unique(groups[placed].astype(np.int64) * span + reviews[placed])
    kept = np.bincount(pairs // span) >= least
    return np.append(np.where(kept, kept.cumsum() - 1, NO_GROUP), NO_GROUP)[groups]
