"""Tries settings without the test set, on more held-out data than the dev split has."""

import random
import sys
from dataclasses import replace
from statistics import mean

from spacy.language import Language

from spacy_absa.training.corpus.records import LabelledText

from ..runs import Run, Splits, fit
from .grid import accuracy_on_test
from .protocol import PapersRun, train_and_score

FOLDS = 4
LAST_EPOCHS = 3


def fold(texts: list[LabelledText], number: int) -> Splits:
    """Holds out one of `FOLDS` equal parts. A text that repeats stays on one side."""
    distinct = sorted({text.text for text in texts})
    random.Random(0).shuffle(distinct)
    held = set(distinct[number % FOLDS :: FOLDS])
    return {
        "train": [text for text in texts if text.text not in held],
        "dev": [],
        "test": [text for text in texts if text.text in held],
    }


def held_out_accuracy(run: Run) -> float:
    """The mean over the last epochs, on the fold of the training set that the seed names.

    A run under the papers' protocol trains for its config's epochs, and picks no best score.
    """
    config, splits = run.inputs()
    splits = fold(splits["train"] + splits["dev"], run.seed)
    epochs: list[float] = []

    def score(nlp: Language) -> None:
        epochs.append(accuracy_on_test(nlp, splits)["polarity_acc"])

    if isinstance(run, PapersRun):
        last = config["training"]["max_epochs"]
        protocol = replace(run.protocol, interval=sys.maxsize, patience=last, max_epochs=last)
        epochs += (e["end"]["polarity_acc"] for e in train_and_score(config, splits, protocol))
    else:
        fit(config, splits, score)
    return mean(epochs[len(epochs) // 2 :][-LAST_EPOCHS:])
