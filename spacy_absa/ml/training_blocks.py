"""The batcher, schedule and optimizer that the training configs name."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Optimizer

from .optimizer import FusedAdamW

# Batches sorted by length together: enough to save padding, few enough to stay random.
POOL = 20


def read_docbin(path: str | Path | None) -> DocBin:
    if path is None or not Path(path).is_file():
        raise ValueError(f"No corpus file at {path}. Set paths.train and paths.dev to DocBins.")
    return DocBin(store_user_data=True).from_disk(path)


def _batches(size: int, examples: Iterable[Example]) -> Iterator[list[Example]]:
    for pool in minibatch(examples, size * POOL):
        batches = list(minibatch(sorted(pool, key=len), size))
        random.shuffle(batches)
        yield from batches


@registry.batchers("spacy_absa.batch_by_length.v1")
def make_batcher(size: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    return partial(_batches, size)


@registry.schedules("spacy_absa.warmup_decay.v1")
def make_schedule(
    rate: float, corpus: str | None, batch_size: int, epochs: int, warmup: float = 0.1
) -> Iterable[float]:
    """Rise to `rate`, then fall to zero by the end of the last epoch.

    With `epochs` under 1, spaCy trains without a last one, so the rate rises for one and stays.
    """
    # The optimizer takes the first value as it is built, where a config may have no corpus yet.
    yield rate / 100
    per_epoch = math.ceil(len(read_docbin(corpus)) / batch_size)
    if epochs < 1:
        # The optimizer keeps a schedule's last value.
        yield from (rate * step / per_epoch for step in range(1, per_epoch + 1))
    steps = per_epoch * epochs
    for step in range(1, steps + 1):
        done = step / (steps + 1)
        yield rate * (done / warmup if done < warmup else (1 - done) / (1 - warmup))


@registry.optimizers("spacy_absa.AdamW.v1")
def make_optimizer(
    learn_rate: float | Iterable[float], weight_decay: float = 0.01, grad_clip: float = 1.0
) -> Optimizer:
    rate: Any = learn_rate
    return FusedAdamW(rate, L2=weight_decay, grad_clip=grad_clip, eps=1e-8, use_averages=False)
