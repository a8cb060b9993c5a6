"""The reader, batcher, schedule and optimizer that the training configs name."""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Optimizer

from .optimizer import FusedAdamW

# Batches sorted by length together: enough to save padding, few enough to stay random.
POOL = 20

_known: WeakKeyDictionary[Language, dict[tuple, list[Example]]] = WeakKeyDictionary()


def _read_docbin(path: str | Path | None) -> DocBin:
    if path is None or not Path(path).is_file():
        raise ValueError(f"No corpus file at {path}. Set paths.train and paths.dev to DocBins.")
    return DocBin(store_user_data=True).from_disk(path)


def _examples(path: str | None, annotate: list[str], nlp: Language) -> list[Example]:
    """spaCy asks for a corpus several times as it starts, and again for each evaluation."""
    known, key = _known.setdefault(nlp, {}), (path, *annotate)
    if key not in known:
        known[key] = _read_examples(path, annotate, nlp)
    return list(known[key])


def _read_examples(path: str | None, annotate: list[str], nlp: Language) -> list[Example]:
    references = [doc for doc in _read_docbin(path).get_docs(nlp.vocab) if len(doc)]
    docs = [nlp.make_doc(reference.text) for reference in references]
    for name in annotate:
        pipe: Any = nlp.get_pipe(name)
        docs = list(pipe.pipe(docs))
    return [Example(doc, reference) for doc, reference in zip(docs, references, strict=True)]


@registry.readers("spacy_absa.Corpus.v1")
def make_corpus(
    path: str | None, annotate: list[str] | None = None
) -> Callable[[Language], Iterable[Example]]:
    """Read a DocBin. The pipes in `annotate`, such as a frozen parser, run on it once."""
    return partial(_examples, path, annotate or [])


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
    """Rise to `rate`, then fall to zero by the end of the last epoch."""
    # The optimizer takes the first value as it is built, where a config may have no corpus yet.
    yield rate / 100
    steps = math.ceil(len(_read_docbin(corpus)) / batch_size) * epochs
    for step in range(1, steps + 1):
        done = step / (steps + 1)
        yield rate * (done / warmup if done < warmup else (1 - done) / (1 - warmup))


@registry.optimizers("spacy_absa.AdamW.v1")
def make_optimizer(
    learn_rate: float | Iterable[float], weight_decay: float = 0.01, grad_clip: float = 1.0
) -> Optimizer:
    rate: Any = learn_rate
    return FusedAdamW(rate, L2=weight_decay, grad_clip=grad_clip, eps=1e-8, use_averages=False)
