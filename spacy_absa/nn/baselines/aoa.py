"""AOA: Huang et al. (2018), "Aspect Level Sentiment Classification with
Attention-over-Attention Neural Networks".
"""

from torch import Tensor, nn

from ..attention import judgement, masked_softmax
from ..types import Aspects, Classifier, Encoded, Judgement, Sizes
from .layers import AspectBiLSTM, SentenceBiLSTM, attended, masked_mean


def attention_over_attention(matches: Tensor, mask: Tensor, aspect_mask: Tensor) -> Tensor:
    """Scores (N, T, M) of each token against each word of the aspect, to attention (N, T)."""
    over_sentence = masked_softmax(matches.mT, mask[:, None])
    over_aspect = masked_mean(masked_softmax(matches, aspect_mask[:, None]), mask)
    return attended(over_aspect, over_sentence)


class AOA(Classifier):
    needs_embeddings = True
    needs_states = False

    def __init__(self, sizes: Sizes, *, width: int, dropout: float) -> None:
        super().__init__()
        self.sentence = SentenceBiLSTM(sizes.embedding_width, width=width, dropout=dropout)
        self.aspect = AspectBiLSTM(sizes.embedding_width, width=width, dropout=dropout)
        self.output = nn.Linear(width, sizes.labels)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        states, mask = self.sentence.read(encoded, aspects)
        aspect, aspect_mask = self.aspect.read(encoded, aspects)
        attention = attention_over_attention(states @ aspect.mT, mask, aspect_mask)
        return judgement(self.output(attended(attention, states)), attention, mask, gold)
