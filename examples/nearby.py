"""A classifier of your own: attention that favours the words near the aspect."""

from functools import partial

from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from spacy_absa import heads
from spacy_absa.heads import Aspects, Encoded, Judgement, Sizes


class Nearby(heads.Classifier):
    def __init__(self, sizes: Sizes, *, decay: float) -> None:
        super().__init__()
        self.decay = decay
        self.score = nn.Linear(sizes.width, 1)
        self.output = nn.Linear(sizes.width, sizes.labels)

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        mask = encoded.token_mask[aspects.rows]  # (N, T)
        distances = aspects.offsets(mask.shape[1]).abs()
        scores = self.score(encoded.tokens).squeeze(2)[aspects.rows] - self.decay * distances
        attention = heads.masked_softmax(scores, mask)
        logits = self.output(aspects.weighted_sum(attention, encoded.tokens))
        return heads.judgement(logits, attention, mask, gold)


@registry.architectures("example.Nearby.v1")
def make_nearby(encoder: Model, decay: float = 0.5) -> Model:
    return heads.build_model(encoder, partial(Nearby, decay=decay), lr_scale=5.0)
