"""Finds the clauses that hold a statement, and tells which have a verdict with no aspect."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn
from torch.nn.functional import gelu

from .tagging import BEGIN, INSIDE, OUTSIDE, Tagger

_NEVER = -1e4
# The log odds of each tag (column) after each other (row). A clause of one token is rare.
_STEPS = np.zeros((3, 3), np.float32)
_STEPS[OUTSIDE, INSIDE], _STEPS[BEGIN, BEGIN] = _NEVER, -2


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
    every: Tensor, unnamed: Tensor, mask: Tensor, aspects: list[tuple[int, int, int]]
) -> dict[int, list[Clause]]:
    """Each row's likeliest clauses, such that each (row, start, end) of `aspects` lies in one."""
    scores = every.float().log_softmax(2).cpu().numpy()
    presence = 1 - np.exp(scores[:, :, OUTSIDE])
    no_aspect = 1 - unnamed.float().softmax(2)[:, :, OUTSIDE].cpu().numpy()
    readable = mask.cpu().numpy()
    scores[~readable] = 0
    scores[~readable, BEGIN] = _NEVER
    for row, start, end in aspects:
        scores[row, start:end, OUTSIDE] = scores[row, start + 1 : end, BEGIN] = 10 * _NEVER
    tags = _likeliest_path(scores)
    clauses = defaultdict(list)
    numbers = np.where((tags != OUTSIDE) & readable, (tags == BEGIN).cumsum(1), 0)
    for row, start in zip(*(tags == BEGIN).nonzero(), strict=True):
        if readable[row, start]:
            (own,) = (numbers[row] == numbers[row, start]).nonzero()
            means = (float(shares[row, own].sum()) / len(own) for shares in (presence, no_aspect))
            clauses[int(row)].append(Clause(int(start), int(own[-1]) + 1, *means))
    return clauses


def _likeliest_path(scores: np.ndarray) -> np.ndarray:
    """Viterbi: log probabilities (B, T, 3) to tags (B, T)."""
    rows = np.arange(len(scores))
    best = np.zeros((len(scores), 3))
    best[:, [BEGIN, INSIDE]] = -np.inf
    sources = []
    for column in scores.swapaxes(0, 1):
        options = best[:, :, None] + _STEPS
        sources.append(options.argmax(1))
        best = options.max(1) + column
    path = [best.argmax(1)]
    for source in reversed(sources[1:]):
        path.append(source[rows, path[-1]])
    return np.stack(path[::-1], 1)
