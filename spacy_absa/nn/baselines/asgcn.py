"""ASGCN and ASCNN: Zhang et al. (2019), "Aspect-based Sentiment Classification with
Aspect-specific Graph Convolutional Networks".

Two layers gather the context into the aspect's tokens, which then attend over the sentence.
"""

import torch
from torch import Tensor, nn

from ..attention import judgement, masked_softmax
from ..types import Aspects, Classifier, Encoded, Judgement, Sizes
from .layers import SentenceBiLSTM, attended, nearness

LAYERS = 2


def adjacency(heads: Tensor, directed: bool) -> Tensor:
    """(B, T, T): a token reads itself, its children and, unless `directed`, its head."""
    itself = torch.eye(heads.shape[1], dtype=torch.bool, device=heads.device)
    head = itself[heads]
    return (itself | head.mT if directed else itself | head.mT | head).float()


class Retrieval(Classifier):
    """A subclass says in `convolve` how a token gathers from its neighbours."""

    needs_embeddings = True
    needs_states = False

    def __init__(self, sizes: Sizes, width: int, dropout: float) -> None:
        super().__init__()
        self.sentence = SentenceBiLSTM(sizes.embedding_width, width=width, dropout=dropout)
        self.output = nn.Linear(width, sizes.labels)

    def convolve(self, layer: int, states: Tensor, encoded: Encoded, aspects: Aspects) -> Tensor:
        raise NotImplementedError

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        context, mask = self.sentence.read(encoded, aspects)
        offsets = aspects.offsets(mask.shape[1])
        states, weights = context, nearness(offsets, mask)[:, :, None]
        for layer in range(LAYERS):
            states = self.convolve(layer, states * weights, encoded, aspects).relu()
        query = attended((offsets == 0).to(states.dtype), states)
        attention = masked_softmax((context @ query[:, :, None]).squeeze(2), mask)
        return judgement(self.output(attended(attention, context)), attention, mask, gold)


class ASGCN(Retrieval):
    needs_parse = True

    def __init__(self, sizes: Sizes, *, directed: bool, width: int, dropout: float) -> None:
        super().__init__(sizes, width, dropout)
        self.directed = directed
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(LAYERS))

    def convolve(self, layer: int, states: Tensor, encoded: Encoded, aspects: Aspects) -> Tensor:
        assert encoded.parse is not None
        edges = adjacency(encoded.parse.heads, self.directed)[aspects.rows]
        return self.layers[layer](edges @ states / (edges.sum(2, keepdim=True) + 1))


class ASCNN(Retrieval):
    def __init__(self, sizes: Sizes, *, width: int, dropout: float) -> None:
        super().__init__(sizes, width, dropout)
        self.layers = nn.ModuleList(
            nn.Conv1d(width, width, 3, padding="same") for _ in range(LAYERS)
        )

    def convolve(self, layer: int, states: Tensor, encoded: Encoded, aspects: Aspects) -> Tensor:
        return self.layers[layer](states.mT).mT
