"""Helpers for classifiers that attend over a sentence."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from .types import Judgement

EVIDENCE_TOKENS = 5


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(-1)


def strongest(attention: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """The positions and weights of each row's most attended tokens, as a Judgement holds them."""
    weights, positions = (
        attention.detach().masked_fill(~mask, -1).sort(stable=True, descending=True)
    )
    weights, positions = weights[:, :EVIDENCE_TOKENS], positions[:, :EVIDENCE_TOKENS]
    return positions.masked_fill(weights < 0, -1), weights


def judgement(logits: Tensor, attention: Tensor, mask: Tensor, gold: Tensor | None) -> Judgement:
    loss = None if gold is None else cross_entropy(logits, gold, reduction="sum")
    return Judgement(logits, *strongest(attention, mask), loss, attention)


def attention_loss(attention: Tensor, wanted: Tensor) -> Tensor:
    """How little attention is on the wanted tokens, summed over the rows that have any."""
    shares = (attention * wanted).sum(1)[wanted.any(1)]
    return -(shares + 1e-8).log().sum()


class Distance(nn.Module):
    """Embeds a token's offset from the aspect; far ones share a vector."""

    def __init__(self, width: int, reach: int = 16) -> None:
        super().__init__()
        self.reach = reach
        self.table = nn.Embedding(2 * reach + 1, width)
        nn.init.normal_(self.table.weight, std=0.1)

    def forward(self, offsets: Tensor) -> Tensor:
        return self.table(offsets.clamp(-self.reach, self.reach) + self.reach)


class AspectTokenPairs(nn.Module):
    """One vector for each pair of an aspect and a token of its sentence: (N, T, width)."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.token = nn.Linear(input_width, width)
        self.aspect = nn.Linear(input_width, width)
        self.distance = Distance(width)

    def forward(self, tokens: Tensor, rows: Tensor, aspects: Tensor, offsets: Tensor) -> Tensor:
        # In place: allocating tensors of this size costs more than adding them.
        pairs = self.token(tokens).index_select(0, rows)
        pairs += self.aspect(aspects)[:, None]
        pairs += self.distance(offsets)
        return pairs.relu_()
