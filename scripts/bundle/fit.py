"""A training loop that can be stopped at any time and goes on from its last checkpoint."""

import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from spacy.language import Language
from spacy.training import Example
from spacy.util import minibatch
from torch import nn

from spacy_absa.files.replacing import replacing
from spacy_absa.ml.batch import Batch, Sentence, Target
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.gold import gold_sentences
from spacy_absa.pipeline.loading import aspect_pipe, unjudged
from spacy_absa.training.adapt.examples import as_read, as_tokenised
from spacy_absa.training.corpus.docbin import to_doc
from spacy_absa.training.corpus.records import LabelledText

from .labelled import Lesson, Line, banned_keys, without
from .lessons import PASSAGE
from .phrases import Phrase

FOLDER = Path("training/bundle")
POOL = 1500  # passages that are sorted by length together
GROUPS_PER_STEP = 3  # each of one length, so that it needs little padding
WARM_UP = 0.05
SAVE_EVERY = 50
PHRASES_EVERY = 3

Step = list[Lesson]


def to_example(nlp: Language, text: LabelledText) -> Example:
    text = as_read(text)
    return Example(as_tokenised(nlp, unjudged(nlp, text.text)), to_doc(nlp, text))


def to_steps(nlp: Language, passes: list[list[Lesson]], pieces: int) -> list[Step]:
    """Steps of about this many pieces. Every training drops its scoring text here."""
    rng = random.Random(0)
    steps: list[Step] = []
    for lessons in passes:
        sized = [pair for each in without(banned_keys(), lessons) for pair in _passages(nlp, each)]
        rng.shuffle(sized)
        for pool in minibatch(sized, POOL):
            groups: list[Step] = [[]]
            for size, passage in sorted(pool, key=lambda pair: pair[0]):
                if groups[-1] and size * (len(groups[-1]) + 0.5) > pieces / GROUPS_PER_STEP:
                    groups.append([])
                groups[-1].append(passage)
            rng.shuffle(groups)
            steps += [sum(some, []) for some in minibatch(groups, GROUPS_PER_STEP)]
    return steps


def _passages(nlp: Language, lesson: Lesson) -> Iterator[tuple[int, Lesson]]:
    tokenizer = encoder_shim(aspect_pipe(nlp).model.layers[0]).module.tokenizer
    lines: list[Line] = []
    size = opening = 4 if lesson.asked else 1
    for line in lesson.lines:
        own = len(tokenizer.encode(line.text.text)) - 1
        if lines and size + own > PASSAGE:
            yield size, replace(lesson, lines=lines)
            lines, size = [], opening
        lines.append(line)
        size += own
    yield size, replace(lesson, lines=lines)


def to_sentences(nlp: Language, lesson: Lesson) -> list[list[Sentence]]:
    """For each line, the sentences that the model reads it as: nearly always one."""
    sentences = []
    for line in lesson.lines:
        own = gold_sentences(to_example(nlp, line.text), list(aspect_pipe(nlp).labels))
        for sentence in own:
            assert sentence.gold
            # Of a sentence that was cut in two, only a no holds for both halves.
            sentence.gold.marks |= {k: v for k, v in line.marks.items() if len(own) == 1 or not v}
            if line.meaning and len(own) == 1:
                whole, meaning = (0, len(sentence)), np.frombuffer(line.meaning, np.float16)
                sentence.gold.unnamed.append(Target(whole, whole, [], [], {}, meaning, {}))
        sentences.append(own)
    for i, sentence in enumerate(sum(sentences, [])):
        sentence.follows, sentence.asked = i > 0, lesson.asked
    return sentences


def fit(
    nlp: Language,
    name: str,
    steps: list[Step],
    rates: dict[nn.Module, float],
    phrases: Sequence[Phrase] = (),
    last_rate: float = 0.0,
) -> None:
    """Train the weights of each module that are not frozen, at its peak rate.

    The rates fall to `last_rate`, as a share of the peak. The `phrases` are spread over the steps.
    """
    groups = [[p for p in module.parameters() if p.requires_grad] for module in rates]
    weights = [weight for group in groups for weight in group]
    optimizer = torch.optim.AdamW(
        [{"params": own} for own in groups], betas=(0.9, 0.98), fused=True
    )
    done, checkpoint = 0, FOLDER / f"{name}.pt"
    if checkpoint.is_file():
        done, values, state = torch.load(checkpoint)
        optimizer.load_state_dict(state)
        for weight, value in zip(weights, values, strict=True):
            weight.data.copy_(value)
    model, started, loss = aspect_pipe(nlp).model, time.monotonic(), 0.0
    for step, lessons in enumerate(steps[done:], done + 1):
        share = step / (len(steps) + 1)
        falling = last_rate + (1 - last_rate) * (1 - share) / (1 - WARM_UP)
        for group, rate in zip(optimizer.param_groups, rates.values(), strict=True):
            group["lr"] = rate * min(share / WARM_UP, falling)
        sentences = [s for lesson in lessons for own in to_sentences(nlp, lesson) for s in own]
        if step % PHRASES_EVERY == 0:
            some = phrases[step // PHRASES_EVERY - 1 :: len(steps) // PHRASES_EVERY]
            sentences += [phrase.to_sentence(nlp) for phrase in some]
        output, backprop = model.begin_update(Batch([], sentences))
        backprop(None)
        loss += output.loss
        nn.utils.clip_grad_norm_(weights, 5.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % SAVE_EVERY == 0 or step == len(steps):
            FOLDER.mkdir(parents=True, exist_ok=True)
            values = [weight.data for weight in weights]
            with replacing(checkpoint) as draft:
                torch.save((step, values, optimizer.state_dict()), draft)
            seconds, loss = time.monotonic() - started, loss / SAVE_EVERY
            print(
                f"{name}: step {step} of {len(steps)}, {seconds:.0f} s, loss {loss:.3f}", flush=True
            )
            loss = 0.0
