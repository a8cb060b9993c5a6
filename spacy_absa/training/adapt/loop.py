"""Runs spaCy's training loop, and says which checkpoints to keep."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from thinc.api import warmup_linear

from ...ml.training_blocks import make_batcher, make_optimizer
from ..corpus.records import LabelledText
from ..evaluation import score_texts
from .calibrate import calibrate
from .plan import Plan

# With fewer, a fitted temperature is mostly noise.
_ASPECTS_TO_CALIBRATE = 100


@dataclass(frozen=True)
class Checkpoint:
    step: int
    scores: dict[str, Any]
    keep: bool


def dev_score(scores: dict[str, Any], dev: list[LabelledText]) -> float:
    """Where aspects go unlisted, a find that is not listed is no error, so recall stands in."""
    mostly_complete = 2 * sum(text.complete for text in dev) > len(dev)
    found = scores["end_to_end_f" if mostly_complete else "end_to_end_r"]
    return (scores["polarity_acc"] + (found or 0.0)) / 2


def noise(dev: list[LabelledText]) -> float:
    """The standard error of a share of the dev aspects, at its widest."""
    return 0.5 / math.sqrt(sum(len(text.labels) for text in dev))


def run_steps(
    nlp: Language, examples: list[Example], dev: list[LabelledText], plan: Plan, rate: float
) -> Iterator[Checkpoint | None]:
    """Yields after each step: a checkpoint if the step was scored, or else None.

    A later checkpoint has learned more, so it is kept unless it is clearly worse than the best.
    """

    def evaluate() -> tuple[float, dict[str, Any]]:
        scores = score_texts(nlp, dev)
        return dev_score(scores, dev), scores

    schedule: Any = warmup_linear(rate, plan.steps // 10, plan.steps + 1)
    batcher: Any = make_batcher(plan.batch_size)
    steps = train_while_improving(
        nlp,
        make_optimizer(schedule),
        create_train_batches(nlp, lambda _: examples, batcher, max_epochs=0),
        evaluate,
        dropout=0.0,
        eval_frequency=plan.checkpoint_every,
        accumulate_gradient=1,
        patience=0,
        max_steps=plan.steps - 1,
        exclude=[],
        annotating_components=[],
        before_update=None,
    )
    best = 0.0
    for _, info, _ in steps:
        # spaCy scores the very first step too, which is only the start again.
        if info["score"] is None or not info["step"]:
            yield None
            continue
        best = max(best, info["score"])
        keep = info["score"] >= best - noise(dev)
        if keep and sum(len(text.labels) for text in dev) >= _ASPECTS_TO_CALIBRATE:
            calibrate(nlp, dev)
        yield Checkpoint(info["step"] + 1, info["other_scores"], keep)
