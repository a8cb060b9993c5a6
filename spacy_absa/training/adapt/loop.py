"""Runs spaCy's training loop, and says which checkpoints to keep."""

from collections.abc import Iterator
from dataclasses import dataclass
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
from .calibrate import calibrate
from .folder import ModelFolder
from .plan import PICKED_ON, Plan, dev_score, noise

# With fewer, a fitted temperature is mostly noise.
_ASPECTS_TO_CALIBRATE = 100


@dataclass(frozen=True)
class Checkpoint:
    step: int
    scores: dict[str, Any]
    keep: bool


def fit(
    nlp: Language,
    examples: list[Example],
    dev: list[LabelledText],
    plan: Plan,
    rate: float,
    folder: ModelFolder,
    say: Say,
) -> Checkpoint:
    """Train, and return the checkpoint that is in the folder."""
    steps = run_steps(nlp, examples, dev, plan, rate)
    try:
        with tqdm(steps, total=plan.steps, unit="step", disable=None, leave=False) as progress:
            for checkpoint in filter(None, progress):
                if checkpoint.keep:
                    nlp.meta["performance"] = {key: checkpoint.scores.get(key) for key in HEADLINES}
                    folder.save(nlp)
                    kept = checkpoint
                with tqdm.external_write_mode():
                    say(_progress_line(checkpoint, plan))
    except KeyboardInterrupt:
        left = "holds the best checkpoint so far" if folder.saved else "is as it was"
        say(f"Stopped. {folder.path} {left}.")
        raise
    return kept


def _progress_line(checkpoint: Checkpoint, plan: Plan) -> str:
    known = ((name, checkpoint.scores[key]) for key, name in PICKED_ON.items())
    scores = ", ".join(f"{name} {100 * score:.1f}" for name, score in known if score is not None)
    outcome = "Saved" if checkpoint.keep else "Worse, so not saved"
    return f"Step {checkpoint.step} of {plan.steps}: {scores}. {outcome}."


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
        exclude=[name for name in nlp.pipe_names if name != aspect_pipe(nlp).name],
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
