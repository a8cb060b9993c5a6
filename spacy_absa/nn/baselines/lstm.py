"""The plain LSTM of Tang et al. (2016), "Effective LSTMs for Target-Dependent Sentiment
Classification". It never sees the aspect, so a sentence has one verdict.
"""

import torch
from torch import Tensor, nn

from ..attention import judgement
from ..bilstm import lengths
from ..types import Aspects, Classifier, Encoded, Judgement, Sizes
from .layers import word_vectors


class LSTM(Classifier):
    needs_embeddings = True
    needs_states = False

    def __init__(self, sizes: Sizes, *, width: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(sizes.embedding_width, width, batch_first=True)
        self.output = nn.Linear(width, sizes.labels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        states, _ = self.lstm(self.dropout(word_vectors(encoded)))
        mask = encoded.token_mask[aspects.rows]
        logits = self.output(states[aspects.rows, lengths(mask) - 1])
        nothing = torch.zeros_like(mask)
        return judgement(logits, nothing.float(), nothing, gold)
