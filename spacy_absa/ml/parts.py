"""Runs a model on many sentences, in parts that bound its memory and share the cores."""

import math
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch
from spacy.tokens import Doc
from thinc.api import Model

from .batch import Batch, Sentence
from .verdict import Verdict

# In characters. Each part reads the heads' weights several times, so a small one is not worth it.
SMALLEST_PART, LARGEST_PART = 2_000, 12_000


def predict_in_parts(
    model: Model, docs: Sequence[Doc], sentences: Iterable[Sentence], size: int, threshold: float
) -> dict[Sentence, list[Verdict]]:
    """The verdicts of `sentences`, which have about `size` characters in all.

    They are read while the first parts already run. `docs` matter only to a listener.
    """
    encoder = model.layers[0]
    if not encoder.attrs.get("reads_text"):
        return model.predict(Batch(docs, list(sentences), threshold)).verdicts

    def predict(part: list[Sentence]) -> dict[Sentence, list[Verdict]]:
        return model.predict(Batch([], part, threshold)).verdicts

    # torch has threads of its own, which suit its large products and not the heads' small ones.
    cores = torch.get_num_threads()
    threads = min(cores, size // SMALLEST_PART) if encoder.attrs["fast_encoder"](encoder) else 1
    if threads < 2:
        results = list(map(predict, _parts(sentences, LARGEST_PART)))
    else:
        rounds = math.ceil(size / LARGEST_PART / threads)
        # A pool that outlived the call would have no threads in a forked child.
        pool = ThreadPoolExecutor(threads, initializer=_use_one_thread)
        try:
            results = list(pool.map(predict, _parts(sentences, size / rounds / threads)))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(cores)
    return {sentence: own for result in results for sentence, own in result.items()}


def _use_one_thread() -> None:
    # A thread takes torch's global setting when it first asks, and keeps its own from then on.
    torch.get_num_threads()
    torch.set_num_threads(1)


def _parts(sentences: Iterable[Sentence], size: float) -> Iterator[list[Sentence]]:
    """No part ends before a sentence that follows on, so the passages are the same in any batch."""
    part: list[Sentence] = []
    filled = 0
    for sentence in sentences:
        if filled >= size and not sentence.follows:
            yield part
            part, filled = [], 0
        part.append(sentence)
        filled += len(sentence.text) + 1
    yield part
