"""A training loop that can be stopped at any time and goes on from its last checkpoint."""

import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch
from torch import nn

from spacy_absa.ml.batch import Batch
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.pipeline.reading import finer
from spacy_absa.training.adapt.examples import as_read
from spacy_absa.training.corpus.docbin import to_doc
from spacy_absa.training.corpus.records import LabelledText

from .phrases import Phrase

POOL = 60  # batches that are sorted by length together
WARM_UP = 0.05
SAVE_EVERY = 50
PHRASES_EVERY = 4


def to_example(nlp: Language, text: LabelledText) -> Example:
    text = as_read(text, repairs=True)
    return Example(finer(nlp.make_doc(text.text)), to_doc(nlp, text))


def to_batches(
    nlp: Language, passes: list[list[LabelledText]], size: int
) -> list[list[LabelledText]]:
    tokenizer = encoder_shim(aspect_pipe(nlp).model.layers[0]).module.tokenizer
    rng, batches = random.Random(0), []
    for texts in passes:
        for pool in minibatch(rng.sample(texts, len(texts)), size * POOL):
            own = list(
                minibatch(sorted(pool, key=lambda text: len(tokenizer.encode(text.text))), size)
            )
            batches += rng.sample(own, len(own))
    return batches


def fit(
    nlp: Language,
    batches: list[list[LabelledText]],
    rates: dict[nn.Module, float],
    checkpoint: Path,
    phrases: Sequence[Phrase] = (),
) -> None:
    """Train the weights of each module that are not frozen, at its peak rate.

    The `phrases` are spread over the steps, in groups of their own so that they need no padding.
    """
    groups = [[p for p in module.parameters() if p.requires_grad] for module in rates]
    weights = [weight for group in groups for weight in group]
    optimizer = torch.optim.AdamW(
        [{"params": own} for own in groups], betas=(0.9, 0.98), fused=True
    )
    done = 0
    if checkpoint.is_file():
        done, values, state = torch.load(checkpoint)
        optimizer.load_state_dict(state)
        for weight, value in zip(weights, values, strict=True):
            weight.data.copy_(value)
    pipe, started = aspect_pipe(nlp), time.monotonic()
    groups_of_phrases = len(batches) // PHRASES_EVERY
    losses: dict[str, float] = {}
    for step, batch in enumerate(batches[done:], done + 1):
        share = step / (len(batches) + 1)
        for group, rate in zip(optimizer.param_groups, rates.values(), strict=True):
            group["lr"] = rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
        examples = [to_example(nlp, text) for text in batch]
        # Earlier pipes, such as a parser, annotate in place.
        list(nlp.pipe([example.predicted for example in examples], disable=[pipe.name]))
        pipe.update(examples, losses=losses)
        if step % PHRASES_EVERY == 0 and (
            some := phrases[step // PHRASES_EVERY :: groups_of_phrases]
        ):
            sentences = [phrase.to_sentence(nlp) for phrase in some]
            pipe.model.begin_update(Batch([], sentences))[1](None)
        nn.utils.clip_grad_norm_(weights, 5.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % SAVE_EVERY == 0 or step == len(batches):
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            draft = checkpoint.with_suffix(".part")
            torch.save((step, [weight.data for weight in weights], optimizer.state_dict()), draft)
            draft.replace(checkpoint)
            seconds, loss = time.monotonic() - started, losses.pop(pipe.name) / SAVE_EVERY
            print(f"Step {step} of {len(batches)}, {seconds:.0f} s: loss {loss:.3f}", flush=True)
