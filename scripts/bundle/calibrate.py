"""Chooses on dev data how readily a model takes a side or says neutral, and how sure it is."""

import numpy as np
import torch
from spacy.language import Language
from spacy.util import minibatch

from spacy_absa.ml.batch import Batch, Sentence
from spacy_absa.ml.model import encode, heads_shim
from spacy_absa.ml.predict import sentence_sides
from spacy_absa.nn.marks import SIDES
from spacy_absa.nn.sentrl import AGENT_VOTE, SentRL
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.pipeline.scorer import prf
from spacy_absa.training.adapt.calibrate import best_temperature, judged
from spacy_absa.training.corpus.records import LabelledText

from .fit import to_sentences
from .labelled import Lesson

OFFSETS = np.arange(-2, 0.51, 0.25)
SIDE_OFFSETS = np.arange(-2, 1.01, 0.05)
FACTS_WEIGHT = 0.25  # of the share of sentences with no verdict that get one, beside F1


def f1(labelled: np.ndarray, found: np.ndarray) -> float:
    return prf(int((labelled & found).sum()), int(found.sum()), int(labelled.sum()))["f"]


def sides_of(review: Lesson) -> np.ndarray:
    return np.array([[line.marks[side] for side in SIDES] for line in review.lines], bool)


@torch.no_grad()
def _side_logits(nlp: Language, reviews: list[Lesson]) -> np.ndarray:
    """(sentences, sides)"""
    model = aspect_pipe(nlp).model
    heads, rows = heads_shim(model).module.eval(), []
    for some in minibatch(reviews, 50):
        lines = [own for review in some for own in to_sentences(nlp, review)]
        logits: dict[Sentence, np.ndarray] = {}
        for group, encoded in encode(model, Batch([], sum(lines, [])), is_train=False)[0]:
            sides = sentence_sides(heads, group, encoded)
            assert sides is not None
            logits.update(zip(group, sides.numpy(), strict=True))
        rows += [np.max([logits[sentence] for sentence in own], 0) for own in lines]
    return np.array(rows)[:, [heads.labels.index(side) for side in SIDES]]


def calibrate_sides(nlp: Language, reviews: list[Lesson]) -> list[float]:
    """Set and return each side's offset: the best for F1, counting and leaving facts alone."""
    logits, labelled = _side_logits(nlp, reviews), np.concatenate(list(map(sides_of, reviews)))
    firsts = np.cumsum([0, *(len(review.lines) for review in reviews)])[:-1]

    def worth(side: int, offset: float) -> float:
        found, gold = logits[:, side] + offset >= 0, labelled[:, side]
        said, true = (np.logical_or.reduceat(own, firsts).mean() for own in (found, gold))
        miscounted = abs(said - true) * (SIDES[side] == "negative")
        return f1(gold, found) - miscounted - FACTS_WEIGHT * found[~labelled.any(1)].mean()

    heads, offsets = heads_shim(aspect_pipe(nlp).model).module, []
    for i, side in enumerate(SIDES):
        offsets.append(float(SIDE_OFFSETS[np.argmax([worth(i, own) for own in SIDE_OFFSETS])]))
        heads.marks.output.bias.data[heads.mark_names.index(side)] += offsets[-1]
    return offsets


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
