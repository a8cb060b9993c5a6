"""Runs spaCy's training loop, and saves its checkpoints.

The last one is the model. A few held-out texts would pick an earlier one mostly by chance.
"""

from collections.abc import Iterator
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from thinc.api import warmup_linear
from tqdm import tqdm

from ...ml.training_blocks import make_batcher, make_optimizer
from ...pipeline.loading import aspect_pipe
from ..corpus.records import LabelledText
from ..evaluation import score_texts
from ..notes import Say
from ..score_tables import HEADLINES
from .anchor import Anchor
from .calibrate import calibrate
from .folder import ModelFolder
from .plan import Plan

# With fewer, a fitted temperature is mostly noise.
_ASPECTS_TO_CALIBRATE = 100
_SHOWN = {
    "polarity_acc": "accuracy",
    "end_to_end_f": "end-to-end F1",
    "complaint_f": "complaint F1",
    "praise_f": "praise F1",
    "topic_f": "topic F1",
    "request_f": "request F1",
}

Scores = dict[str, Any]


def fit(
    nlp: Language,
    examples: list[Example],
    dev: list[LabelledText],
    plan: Plan,
    rate: float,
    anchor: Anchor | None,
    folder: ModelFolder,
    say: Say,
) -> Scores:
    """Train, and return the last checkpoint's scores on `dev`."""
    steps = _run_steps(nlp, examples, dev, plan, rate, anchor)
    try:
        with tqdm(steps, total=plan.steps, unit="step", disable=None, leave=False) as progress:
            for step, scores in enumerate(progress, 1):
                # spaCy scores the very first step too, which is only the start again.
                if not scores or step == 1:
                    continue
                if sum(len(text.labels) for text in dev) >= _ASPECTS_TO_CALIBRATE:
                    calibrate(nlp, dev)
                nlp.meta["performance"] = {key: scores.get(key) for key in HEADLINES}
                folder.save(nlp)
                with tqdm.external_write_mode():
                    say(f"Step {step} of {plan.steps}: {_in_a_line(scores)}.")
    except KeyboardInterrupt:
        left = "holds the latest checkpoint" if folder.saved else "is as it was"
        say(f"Stopped. {folder.path} {left}.")
        raise
    return scores


def _in_a_line(scores: Scores) -> str:
    known = ((name, scores[key]) for key, name in _SHOWN.items() if scores[key] is not None)
    return ", ".join(f"{name} {100 * score:.1f}" for name, score in known)


def _run_steps(
    nlp: Language,
    examples: list[Example],
    dev: list[LabelledText],
    plan: Plan,
    rate: float,
    anchor: Anchor | None,
) -> Iterator[Scores]:
    """Yields after each step its scores, which are empty between checkpoints."""

    def before_update(_: Language, at: dict[str, int]) -> None:
        # The gentle steps that are left fit the heads, and the corrections, to the moved encoder.
        if anchor and at["step"] == plan.last_stretch:
            anchor.pull_back()

    schedule: Any = warmup_linear(rate, plan.steps // 10, plan.steps + 1)
    batcher: Any = make_batcher(plan.batch_size)
    steps = train_while_improving(
        nlp,
        make_optimizer(schedule),
        create_train_batches(nlp, lambda _: examples, batcher, max_epochs=0),
        lambda: (0.0, score_texts(nlp, dev)),
        dropout=0.0,
        eval_frequency=plan.checkpoint_every,
        accumulate_gradient=1,
        patience=0,
        max_steps=plan.steps - 1,
        exclude=[name for name in nlp.pipe_names if name != aspect_pipe(nlp).name],
        annotating_components=[],
        before_update=before_update,
    )
    return (info["other_scores"] or {} for _, info, _ in steps)
