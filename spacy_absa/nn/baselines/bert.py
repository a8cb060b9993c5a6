"""BERT-SEP and BERT-ATT, the two transformer baselines of the SPM paper."""

import torch
from torch import Tensor, nn

from ..attention import judgement, masked_softmax
from ..types import Aspects, Classifier, Encoded, Judgement, Sizes
from .layers import attended, masked_mean, word_vectors


class BertSep(Classifier):
    """Judges from the [CLS] state of "sentence [SEP] aspect": one more pass for each aspect."""

    needs_states = False

    def __init__(self, sizes: Sizes, *, dropout: float) -> None:
        super().__init__()
        self.output = nn.Linear(sizes.width, sizes.labels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        if encoded.pairs is None:
            raise ValueError(
                "BERT-SEP encodes each aspect with its sentence, which this encoder cannot do. "
                "Use the encoder `spacy_absa.Transformer.v1`."
            )
        logits = self.output(self.dropout(encoded.pairs(aspects)))
        nothing = torch.zeros_like(encoded.token_mask[aspects.rows])
        return judgement(logits, nothing.float(), nothing, gold)


class BertAtt(Classifier):
    """The aspect's input embeddings, as in SPM, are the query of one attention over the states."""

    needs_embeddings = True

    def __init__(self, sizes: Sizes, *, dropout: float) -> None:
        super().__init__()
        self.query = nn.Linear(sizes.embedding_width, sizes.width, bias=False)
        self.output = nn.Linear(sizes.width, sizes.labels)
        self.dropout = nn.Dropout(dropout)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        states, mask = encoded.tokens[aspects.rows], encoded.token_mask[aspects.rows]
        inside = aspects.offsets(mask.shape[1]) == 0
        query = self.query(masked_mean(word_vectors(encoded)[aspects.rows], inside))
        scores = (states @ query[:, :, None]).squeeze(2) / states.shape[2] ** 0.5
        attention = masked_softmax(scores, mask)
        logits = self.output(self.dropout(attended(attention, states)))
        return judgement(logits, attention, mask, gold)
