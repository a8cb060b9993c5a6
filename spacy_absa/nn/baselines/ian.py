"""IAN: Ma et al. (2017), "Interactive Attention Networks for Aspect-Level Sentiment
Classification". The sentence and the aspect each attend by the other's mean.
"""

import torch
from torch import Tensor, nn

from ..attention import judgement, masked_softmax
from ..types import Aspects, Classifier, Encoded, Judgement, Sizes
from .layers import aspect_words, attended, masked_mean, word_vectors


class BilinearAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width, bias=False)
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, states: Tensor, mask: Tensor, query: Tensor) -> Tensor:
        scores = (states @ self.query(query)[:, :, None]).squeeze(2)
        return masked_softmax(torch.tanh(scores + self.bias), mask)


class IAN(Classifier):
    needs_embeddings = True
    needs_states = False

    def __init__(self, sizes: Sizes, *, width: int, dropout: float) -> None:
        super().__init__()
        self.sentence_lstm = nn.LSTM(sizes.embedding_width, width, batch_first=True)
        self.aspect_lstm = nn.LSTM(sizes.embedding_width, width, batch_first=True)
        self.sentence_attention = BilinearAttention(width)
        self.aspect_attention = BilinearAttention(width)
        self.output = nn.Linear(2 * width, sizes.labels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        vectors = self.dropout(word_vectors(encoded))
        sentence = self.sentence_lstm(vectors)[0][aspects.rows]
        mask = encoded.token_mask[aspects.rows]
        words, aspect_mask = aspect_words(vectors, aspects)
        aspect, _ = self.aspect_lstm(words)
        on_sentence = self.sentence_attention(sentence, mask, masked_mean(aspect, aspect_mask))
        on_aspect = self.aspect_attention(aspect, aspect_mask, masked_mean(sentence, mask))
        both = torch.cat([attended(on_sentence, sentence), attended(on_aspect, aspect)], 1)
        return judgement(torch.tanh(self.output(both)), on_sentence, mask, gold)
