"""Sentiment lexicons drawn from starred reviews, after Kiritchenko et al. (2014).

A term is a word or a pair of words. From a negator to the next stop, it counts as another term.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from ..graph import scramble

BUCKETS = 2**20
MIN_COUNT = 5
# A term is polar if it is twice as common on one side.
POLAR = 1.0
# Words and pairs, by three contexts, by five summaries.
FEATURES = 2 * 3 * 5


class Starred(NamedTuple):
    """Reviews run together, with a stop after each."""

    words: Tensor  # (T,) hashes, as in `Parse`
    positive: Tensor  # (T,), whether the word's review is; otherwise it is negative


class Lexicons(nn.Module):
    """One for each of `sources`, which only `draw` reads. `negators` and `stops` are hashes."""

    scores: Tensor

    def __init__(
        self,
        sources: Sequence[Callable[[], Starred]],
        negators: Sequence[int],
        stops: Sequence[int],
    ) -> None:
        super().__init__()
        self.sources, self.negators, self.stops = sources, negators, stops
        self.register_buffer("scores", torch.zeros(BUCKETS, len(sources)))

    def terms(self, words: Tensor) -> Tensor:
        """(B, T) to the buckets (B, T, 2) of each word and of the pair that it starts."""

        def last_before(kind: Sequence[int]) -> Tensor:
            places = torch.arange(1, words.shape[1] + 1, device=words.device)
            return pad((torch.isin(words, words.new_tensor(kind)) * places).cummax(1)[0], (1, -1))

        negated = (last_before(self.negators) > last_before(self.stops)).long()
        both = scramble(negated, words), scramble(negated, words, pad(words, (-1, 1)))
        return torch.stack(both, 2) % BUCKETS

    def draw(self) -> None:
        """A term's score is its PMI with positive reviews less that with negative ones, in bits."""
        for column, source in enumerate(self.sources):
            words, positive = source()
            terms = self.terms(words[None])[0]
            sides = [terms[side].flatten() for side in (positive, ~positive)]
            counts = torch.stack([side.bincount(minlength=BUCKETS) for side in sides]).double()
            # One more use, shared as the text is, so that a rare term leans to neither side.
            shares = counts.sum(1, keepdim=True) / counts.sum()
            rates = counts / shares + 1
            self.scores[:, column] = (rates[0] / rates[1]).log2() * (counts.sum(0) >= MIN_COUNT)

    def forward(self, words: Tensor, contexts: Tensor) -> Tensor:
        """Each token's part (N, T, any) in the summaries of its `contexts` (N, T, 3).

        Summed over the tokens, they are the counts of positive and of negative terms, and the
        sum, the highest and the lowest of the scores.
        """
        scores = (
            self.scores[self.terms(words)].flatten(2)[..., None] * contexts[:, :, None]
        ).flatten(2)
        places = scores.argmax(1), scores.argmin(1)
        extremes = [scores * one_hot(place, words.shape[1]).mT for place in places]
        return torch.cat([scores >= POLAR, scores <= -POLAR, scores, *extremes], 2)
