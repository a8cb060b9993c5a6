"""What to train on, and for how long."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ..corpus.records import LabelledText
from ..corpus.split import split_dev

CHECKPOINTS = 4
_DEV_SHARE, _MAX_DEV = 0.1, 500
_DRAWS = 100


@dataclass(frozen=True)
class Plan:
    epochs: int
    batch_size: int
    checkpoint_every: int  # steps

    @property
    def steps(self) -> int:
        """spaCy evaluates at multiples of one number, counting from 0. The last step is one."""
        return CHECKPOINTS * self.checkpoint_every + 1

    @property
    def last_stretch(self) -> int:
        """The first step, counting from 0, after the last checkpoint but one."""
        return self.steps - self.checkpoint_every


def make_plan(texts: int, afresh: bool, epochs: int | None = None) -> Plan:
    """A small set gets more passes, since learning takes a certain number of steps."""
    if epochs is None:
        readings, fewest, most = (6000, 4, 30) if afresh else (1000, 3, 8)
        epochs = min(max(round(readings / texts), fewest), most)
    batch_size = 8 if texts < (1000 if afresh else 100) else 16
    steps = epochs * math.ceil(texts / batch_size)
    return Plan(epochs, batch_size, math.ceil(steps / CHECKPOINTS))


def polarities(texts: Iterable[LabelledText]) -> set[str]:
    return {label.polarity for text in texts for label in text.statements}


def hold_out(texts: list[LabelledText], seed: int) -> tuple[list[LabelledText], list[LabelledText]]:
    """Train and dev texts, such that dev has verdicts to score and train has every label."""
    if not polarities(texts):
        raise ValueError("No verdict is labelled, so there is nothing to learn.")
    share = min(_DEV_SHARE, _MAX_DEV / len(texts))
    for draw in range(_DRAWS):
        train, dev = split_dev(texts, share, seed * _DRAWS + draw)
        if polarities(dev) and polarities(dev) <= polarities(train):
            return train, dev
    raise ValueError(
        "Too few texts to hold some out for scoring. Give each label in several different texts."
    )


def noise(dev: list[LabelledText]) -> float:
    """The standard error of a share of the dev labels, at its widest."""
    return 0.5 / math.sqrt(sum(len(text.statements) for text in dev))
