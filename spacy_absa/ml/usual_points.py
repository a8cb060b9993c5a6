"""Points that reviews of many things make, such as "too salty", each with its usual wordings."""

from base64 import b64decode
from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..text.terms import Phrases, terms, unmarked
from .meanings import Meanings, unit

USUAL_POINTS = Path(__file__).parent.parent / "weights" / "points.tsv"
# Besides a polarity, the kind of a point or a gist may be this.
REQUEST = "request"
# Before a polarity, this marks a verdict that names nothing to fix, such as "bad food".
BARE = "bare-"

# A statement's fit to a point is its cosine with the nearest wording, and this much more if it has
# the words of one. A wording that it denies is this much further away.
SAID = 0.3
# A bare verdict has this instead. So "the staff" is not taken for "rude staff", which is near.
_BARE_LEAD = 0.05
# A vector is drawn towards the points that it fits: at most so far, and half as far at `_HALF_FIT`.
_PULL, _HALF_FIT, _SOFTNESS = 0.7, 0.75, 0.07
_BATCH = 1024


class Wording(NamedTuple):
    text: str
    point: str
    kind: str


class Fits(NamedTuple):
    """Each has a row for each statement."""

    # The number of the point that it fits best, and how well.
    points: np.ndarray
    scores: np.ndarray
    # Its cosine with the nearest wording.
    nearest: np.ndarray
    # A vector says mostly what a statement is about. Drawn to its point, it says what is wrong too.
    vectors: np.ndarray


class UsualPoints:
    def __init__(self, wordings: Sequence[Wording], vectors: np.ndarray) -> None:
        """Those of one point stand together."""
        self._vectors = vectors
        self._firsts = [i for i, each in enumerate(wordings) if each.text == each.point]
        self.names = [wordings[i].point for i in self._firsts]
        self.kinds = [wordings[i].kind for i in self._firsts]
        numbers = {name: number for number, name in enumerate(self.names)}
        # The number of each wording's point.
        self.point_of = {each.text: numbers[each.point] for each in wordings}
        self._centres = unit(np.add.reduceat(vectors, self._firsts))
        said = [terms(each.text) for each in wordings]
        self._phrases = Phrases(said)
        self._points = np.array([numbers[each.point] for each in wordings])
        self._leads = np.float32(_BARE_LEAD) * np.char.startswith(self.kinds, BARE)
        self._uses = Counter(term for own in said for term in unmarked(own))

    def fit(self, texts: Sequence[str], vectors: np.ndarray) -> Fits:
        """For one or more statements, with their `texts` and `vectors`."""
        batches = (slice(first, first + _BATCH) for first in range(0, len(texts), _BATCH))
        parts = [self._fit(texts[some], vectors[some]) for some in batches]
        return Fits(*map(np.concatenate, zip(*parts, strict=True)))

    def weight(self, term: str) -> float:
        """The fewer wordings have a term, the more it says."""
        return log(len(self._vectors) / (self._uses[term] + 1))

    def _fit(self, texts: Sequence[str], vectors: np.ndarray) -> Fits:
        cosines = vectors @ self._vectors.T
        nearest = cosines.max(1)
        gains = np.tile(self._leads, (len(texts), 1))
        for row, text in enumerate(texts):
            if denied := self._phrases.denied_in(text):
                cosines[row, denied] -= SAID
            if said := self._phrases.said_in(text):
                gains[row, self._points[said]] = SAID
        gains = np.where(self._leads > 0, self._leads, gains)
        scores = np.maximum.reduceat(cosines, self._firsts, axis=1) + gains
        odds = np.exp((scores - _HALF_FIT) / _SOFTNESS)
        drawn = vectors + _PULL * (odds / (odds.sum(1, keepdims=True) + 1)) @ self._centres
        return Fits(scores.argmax(1), scores.max(1), nearest, unit(drawn))


@cache
def usual_points(polarity: str | None = None) -> UsualPoints:
    """Those of one `polarity`, or else all. Requests are negative."""
    lines = [line.split("\t") for line in USUAL_POINTS.read_text("utf-8").splitlines()]
    sides = (kind.removeprefix(BARE).replace(REQUEST, "negative") for *_, kind, _ in lines)
    own = [line for line, side in zip(lines, sides, strict=True) if polarity in (None, side)]
    meanings = Meanings.from_bytes([b64decode(code) for *_, code in own])
    return UsualPoints([Wording(*line[:-1]) for line in own], meanings.vectors())


def save_usual_points(wordings: Sequence[Wording], meanings: Meanings) -> None:
    """A point's first wording is its name."""
    pairs = zip(wordings, meanings.codes(), strict=True)
    USUAL_POINTS.write_text("".join("\t".join([*w, code]) + "\n" for w, code in pairs), "utf-8")
