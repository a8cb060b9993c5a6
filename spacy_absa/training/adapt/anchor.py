"""Takes a bundled encoder part of the way back to where it started.

Gentle steps learn too little from a few texts, and bold ones learn their accidents too. Bold steps
and then an average with the first weights do better than either (Wortsman et al., 2022).
"""

from spacy.language import Language

from ...ml.transformer import encoder_shim
from ...pipeline.loading import aspect_pipe

# Chosen on held-out training sentences of Lap14: a third for 45 texts, and a half for 180.
_MOST_KEPT, _TEXTS_FOR_MOST = 0.7, 700


def kept_share(texts: int) -> float:
    """How much of the encoder's change to keep. More texts earn more trust."""
    return _MOST_KEPT * min(texts / _TEXTS_FOR_MOST, 1) ** 0.25


class Anchor:
    """Made before `nlp` trains. It will keep the `share` of what its encoder learns."""

    def __init__(self, nlp: Language, share: float) -> None:
        self._shim, self._share = encoder_shim(aspect_pipe(nlp).model.layers[0]), share
        trained = (each for each in self._shim.module.parameters() if each.requires_grad)
        self._starts = [(weights, weights.data.clone()) for weights in trained]

    def pull_back(self) -> None:
        for weights, start in self._starts:
            weights.data.lerp_(start.to(weights.dtype), 1 - self._share)
        self._shim.derived = None
