"""Groups vectors that are alike, with no number of groups to choose."""

from dataclasses import dataclass

import numpy as np

from ..ml.meanings import unit

NO_GROUP = -1
# Clustering takes the square of this in time and memory.
_SAMPLE = 4000
# Each later sample is drawn from what is still in no group, which finds the rare groups.
_MOST_SAMPLES = 3
_REFINEMENTS = 3
_BATCH = 8192
# How far the directions that many vectors share are shrunk: from 0, to 0.5 for whitening.
_EVENING = 0.35
# From this many vectors to ten times as many, the cosines rise by so much.
_FEW, _FINER = 400, 0.18


@dataclass(frozen=True)
class Closeness:
    """Cosines, chosen on the dev sets with `python -m benchmarks.problems tune`."""

    # Between a cluster's statements, on average.
    within: float = 0.36
    # Between two groups' centres, for them to be one.
    same: float = 0.62
    # Between a statement and its group's centre.
    member: float = 0.48

    def for_count(self, count: int) -> "Closeness":
        """More statements bear finer groups, such as "slow service" beside "poor service"."""
        finer = _FINER * float(np.clip(np.log10(max(count, 1) / _FEW), 0, 1))
        return Closeness(self.within + finer, self.same + finer / 2, self.member + finer)


# For vectors as they are, in a group with this share of them.
_TIGHT, _DOMINANT = Closeness(within=0.7, same=0.85, member=0.75), 0.08


def group_vectors(
    vectors: np.ndarray, reviews: np.ndarray, least: int, closeness: Closeness
) -> np.ndarray:
    """Each vector's group, or `NO_GROUP`. A group has `least` different `reviews` or more."""
    # `group_finely` would dissolve a group that holds much of the file, so those come first.
    many = max(least, round(_DOMINANT * len(vectors)))
    groups = _group(vectors, reviews, many, _TIGHT, samples=1)
    rest = groups == NO_GROUP
    others = group_finely(vectors, reviews, least, closeness, among=rest)
    groups[rest] = np.where(others == NO_GROUP, NO_GROUP, others + groups.max(initial=NO_GROUP) + 1)
    return groups


def group_finely(
    vectors: np.ndarray,
    reviews: np.ndarray,
    least: int,
    closeness: Closeness,
    among: np.ndarray | slice = slice(None),
) -> np.ndarray:
    """The same for those `among` them, by what tells them apart and not by what they share."""
    own, count = vectors[among], len(vectors)
    # In a restaurant's reviews, the direction of "food" says little.
    weights, axes = np.linalg.eigh(own.T @ own)
    evened = unit(own @ (axes * (weights + (count + 1) / len(weights)) ** -_EVENING))
    return _group(evened, reviews[among], least, closeness.for_count(count), _MOST_SAMPLES)


def _group(
    vectors: np.ndarray, reviews: np.ndarray, least: int, closeness: Closeness, samples: int
) -> np.ndarray:
    random = np.random.default_rng(0)
    centres, rest = vectors[:0], np.arange(len(vectors))
    for _ in range(samples):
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
    return _large(_nearest(vectors, centres, closeness.member), reviews, least)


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
