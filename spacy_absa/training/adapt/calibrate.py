"""Temperature scaling: one number that makes confidence mean what it says."""

import numpy as np
from spacy.language import Language

from ...ml.model import heads_shim
from ...pipeline.gold import labelled_spans
from ...pipeline.loading import aspect_pipe
from ..corpus.records import LabelledText
from .examples import to_example

_FACTORS = np.arange(0.5, 8.01, 0.05)


def judged(nlp: Language, texts: list[LabelledText]) -> tuple[np.ndarray, list[int]]:
    """Each labelled aspect's probabilities, and the index of its label."""
    pipe = aspect_pipe(nlp)
    examples = [to_example(nlp, text) for text in texts]
    rows = np.array([list(row.values()) for own in pipe.judge_gold(examples) for row in own])
    gold = [pipe.labels.index(s.label_) for eg in examples for s in labelled_spans(eg.reference)]
    return rows, gold


def best_temperature(rows: np.ndarray, gold: list[int]) -> float:
    def likelihood(factor: float) -> float:
        scaled = np.maximum(rows, 1e-30) ** (1 / factor)
        return np.log(scaled[np.arange(len(gold)), gold] / scaled.sum(1)).mean()

    return float(max(_FACTORS, key=likelihood))


def calibrate(nlp: Language, texts: list[LabelledText]) -> float:
    """Set the temperature under which the texts' labels are likeliest, and return it."""
    heads = heads_shim(aspect_pipe(nlp).model).module
    heads.temperature *= best_temperature(*judged(nlp, texts))
    return float(heads.temperature)
