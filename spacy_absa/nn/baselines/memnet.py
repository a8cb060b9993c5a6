"""MemNet: Tang et al. (2016), "Aspect Level Sentiment Classification with Deep Memory Network".

The memory is the context's word vectors, weighted by the paper's second location model.
"""

import torch
from torch import Tensor, nn

from ..attention import judgement, masked_softmax
from ..types import Aspects, Classifier, Encoded, Judgement, Sizes
from .layers import attended, masked_mean, nearness, word_vectors


class MemNet(Classifier):
    needs_embeddings = True
    needs_states = False

    def __init__(self, sizes: Sizes, *, hops: int, dropout: float) -> None:
        super().__init__()
        width, self.hops = sizes.embedding_width, hops
        # Every hop has the same weights.
        self.score_memory = nn.Linear(width, 1)
        self.score_state = nn.Linear(width, 1, bias=False)
        self.carry = nn.Linear(width, width)
        self.output = nn.Linear(width, sizes.labels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        vectors = self.dropout(word_vectors(encoded))[aspects.rows]
        mask, offsets = encoded.token_mask[aspects.rows], aspects.offsets(vectors.shape[1])
        context = mask & (offsets != 0)
        memory = vectors * nearness(offsets, mask)[:, :, None]
        scores = self.score_memory(memory).squeeze(2)
        state = masked_mean(vectors, offsets == 0)
        for _ in range(self.hops):
            attention = masked_softmax(torch.tanh(scores + self.score_state(state)), context)
            state = attended(attention, memory) + self.carry(state)
        return judgement(self.output(state), attention, context, gold)
