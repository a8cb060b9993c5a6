"""Chooses on dev data how readily a model says neutral, and how sure it is."""

import numpy as np
from spacy.language import Language

from spacy_absa.ml.model import heads_shim
from spacy_absa.nn.sentrl import AGENT_VOTE, SentRL
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.adapt.calibrate import best_temperature, judged
from spacy_absa.training.corpus.records import LabelledText

OFFSETS = np.arange(-2, 0.51, 0.25)


def calibrate(nlp: Language, texts: list[LabelledText]) -> tuple[float, float]:
    """Set and return the offset of neutral's logit, and the temperature."""
    pipe = aspect_pipe(nlp)
    rows, gold = judged(nlp, texts)
    neutral = pipe.labels.index("neutral")

    def shifted(offset: float) -> np.ndarray:
        return rows * np.exp(offset * (np.arange(len(pipe.labels)) == neutral))

    accuracies = {offset: (shifted(offset).argmax(1) == gold).mean() for offset in OFFSETS}
    # The smallest change that is within noise of the best.
    least = max(accuracies.values()) - 0.002
    offset = float(min((key for key, accuracy in accuracies.items() if accuracy >= least), key=abs))
    heads = heads_shim(pipe.model).module
    share = 1 - AGENT_VOTE / 2 if isinstance(heads.classifier, SentRL) else 1
    heads.classifier.output.bias.data[neutral] += offset * float(heads.temperature) / share
    heads.temperature *= best_temperature(shifted(offset), gold)
    return offset, float(heads.temperature)
