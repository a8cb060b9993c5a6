"""TNet with lossless forwarding: Li et al. (2018), "Transformation Networks for Target-Oriented
Sentiment Classification".
"""

import torch
from torch import Tensor, nn

from ..attention import judgement, masked_softmax
from ..types import Aspects, Classifier, Encoded, Judgement, Sizes
from .layers import AspectBiLSTM, SentenceBiLSTM

LAYERS, FILTERS, KERNEL, REACH = 2, 50, 3, 40


def position_relevance(aspects: Aspects, mask: Tensor) -> Tensor:
    """(N, T). As in the paper, distances run to the far end of the aspect."""
    positions = torch.arange(mask.shape[1], device=mask.device)
    starts, ends = aspects.starts[:, None], aspects.ends[:, None]
    distances = torch.where(positions < ends, ends - positions, positions - starts)
    return (1 - distances / REACH).clamp(min=0) * mask


class TNetLF(Classifier):
    needs_embeddings = True
    needs_states = False

    def __init__(self, sizes: Sizes, *, width: int, dropout: float) -> None:
        super().__init__()
        self.sentence = SentenceBiLSTM(sizes.embedding_width, width=width, dropout=dropout)
        self.aspect = AspectBiLSTM(sizes.embedding_width, width=width, dropout=dropout)
        self.transform = nn.Linear(2 * width, width)
        self.convolution = nn.Conv1d(width, FILTERS, KERNEL, padding="same")
        self.output = nn.Linear(FILTERS, sizes.labels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        states, mask = self.sentence.read(encoded, aspects)
        aspect, aspect_mask = self.aspect.read(encoded, aspects)
        relevance = position_relevance(aspects, mask)[:, :, None]
        for _ in range(LAYERS):
            tailored = masked_softmax(states @ aspect.mT, aspect_mask[:, None]) @ aspect
            transformed = torch.tanh(self.transform(torch.cat([states, tailored], 2)))
            states = (states + transformed) * relevance
        features, peaks = (self.convolution(states.mT).relu() * mask[:, None]).max(2)
        # With no attention, the evidence is each token's share of the pooled features.
        shares = features / features.sum(1, keepdim=True).clamp(min=1e-6)
        evidence = shares.new_zeros(mask.shape).scatter_add(1, peaks, shares)
        return judgement(self.output(self.dropout(features)), evidence, mask, gold)
