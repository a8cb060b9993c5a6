"""Chooses on dev data how readily the model says neutral."""

import numpy as np
from spacy.language import Language

from spacy_absa.ml.model import heads_shim
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.adapt.calibrate import judged
from spacy_absa.training.corpus.records import LabelledText

OFFSETS = np.arange(-2, 0.01, 0.25)


def offset_neutral(nlp: Language, texts: list[LabelledText]) -> float:
    """The training data has more neutral mentions than real reviews do."""
    pipe = aspect_pipe(nlp)
    rows, gold = judged(nlp, texts)
    neutral = pipe.labels.index("neutral")
    is_neutral = np.arange(len(pipe.labels)) == neutral

    def accuracy(offset: float) -> float:
        return ((rows * np.exp(offset * is_neutral)).argmax(1) == gold).mean()

    # The smallest change that is within noise of the best.
    best = max(map(accuracy, OFFSETS))
    offset = float(max(offset for offset in OFFSETS if accuracy(offset) >= best - 0.002))
    heads_shim(pipe.model).module.classifier.output.bias.data[neutral] += offset
    return offset
