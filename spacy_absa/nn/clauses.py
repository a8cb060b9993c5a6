"""Finds the clauses that hold a statement, and tells which have a verdict with no aspect."""

from typing import NamedTuple

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import gelu

from .tagging import BEGIN, INSIDE, OUTSIDE, Tagger

_NEVER = -1e4
# The log odds of each tag (column) after each other (row). A clause of one token is rare.
_STEPS = np.zeros((3, 3))
_STEPS[OUTSIDE, INSIDE], _STEPS[BEGIN, BEGIN] = _NEVER, -2
# The steps at which a clause starts or ends.
_EDGES = np.zeros((3, 3))
_EDGES[:, BEGIN] = _EDGES[[BEGIN, INSIDE], OUTSIDE] = 1


class Clause(NamedTuple):
    start: int
    end: int
    presence: float  # the probability that it holds any statement
    unnamed: float  # the probability that it holds one with no aspect


class ClauseTagger(nn.Module):
    """Two sets of tag logits (B, T, 3): for all clauses, and for those with an unnamed verdict."""

    def __init__(self, input_width: int, width: int = 128) -> None:
        super().__init__()
        self.hidden = nn.Linear(input_width, width)
        self.every = Tagger(width)
        self.unnamed = Tagger(width)

    def forward(self, tokens: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        hidden = gelu(self.hidden(tokens))
        return self.every(hidden, mask), self.unnamed(hidden, mask)


def to_clauses(
    every: Tensor,
    unnamed: Tensor,
    mask: Tensor,
    aspects: list[tuple[int, int, int]],
    costs: np.ndarray,
) -> list[list[Clause]]:
    """Each row's likeliest clauses, such that each (row, start, end) of `aspects` lies in one.

    `costs` (B, T) has the log odds against a clause that starts or ends just before each token.
    """
    scores = every.float().log_softmax(2).cpu().numpy()
    presence = 1 - np.exp(scores[:, :, OUTSIDE])
    no_aspect = 1 - unnamed.float().softmax(2)[:, :, OUTSIDE].cpu().numpy()
    has_pieces = mask.cpu().numpy()
    scores[~has_pieces] = 0
    scores[~has_pieces, BEGIN] = _NEVER
    for row, start, end in aspects:
        scores[row, start:end, OUTSIDE] = scores[row, start + 1 : end, BEGIN] = 10 * _NEVER
    tags = _likeliest_path(scores, costs)
    inside = (tags != OUTSIDE) & has_pieces
    rows, positions = inside.nonzero()
    firsts = np.flatnonzero(tags[inside] == BEGIN)
    sizes = np.diff(firsts, append=len(rows))
    means = (np.add.reduceat(shares[inside], firsts) / sizes for shares in (presence, no_aspect))
    columns = rows[firsts], positions[firsts], positions[firsts + sizes - 1] + 1, *means
    clauses: list[list[Clause]] = [[] for _ in tags]
    for row, *fields in zip(*(column.tolist() for column in columns), strict=True):
        clauses[row].append(Clause(*fields))
    return clauses


def _likeliest_path(scores: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Viterbi: log probabilities (B, T, 3) to tags (B, T)."""
    # As (T, tag before, tag, B), so that each step works on whole rows.
    steps = _STEPS[:, :, None] - _EDGES[:, :, None] * costs.T[:, None, None]
    steps += scores.transpose(1, 2, 0)[:, None]
    best = np.zeros((3, len(scores)))
    best[[BEGIN, INSIDE]] = -np.inf
    for options in steps:
        options += best[:, None]
        best = options.max(0)
    rows, path = np.arange(len(scores)), [best.argmax(0)]
    for sources in steps.argmax(1)[:0:-1]:
        path.append(sources[path[-1], rows])
    return np.stack(path[::-1], 1)
