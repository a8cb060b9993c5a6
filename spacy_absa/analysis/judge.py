"""A model with its settings, which each process loads when it first needs it."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from ..files.decoding import read_text
from ..ml.memory import release_free_memory
from ..text.surveys import Side
from ..text.topics import Topics, check_topics, parse_topics
from .fingerprint import model_digest, model_stamp, signature

if TYPE_CHECKING:
    from spacy.language import Language

    from ..ml.verdict import Verdict

# The pipe's own lower bound, which is too slow to import for a check of the options.
MIN_THRESHOLD = 0.05

GivenTopics = str | os.PathLike[str] | Mapping[str, Iterable[str] | None]

# About as many as fill the tokenizer's cache. The first reviews bring all the common ones.
_KEPT_WORDS = 10_000
_IN_USE = Lock()


def load_topics(topics: GivenTopics | None) -> Topics | None:
    if isinstance(topics, str | os.PathLike):
        if not Path(topics).exists():
            raise ValueError(f"`topics`: there is no file {topics}.")
        return parse_topics(read_text(Path(topics)), str(topics))
    if topics is not None and not isinstance(topics, Mapping):
        raise ValueError("`topics` must be a file's path, or a dict of names and example words.")
    return None if topics is None else check_topics(topics)


class Loaded:
    """A pipeline that several calls use, each with its own threshold and topics."""

    def __init__(self, nlp: "Language") -> None:
        from ..pipeline.loading import aspect_pipe

        self._nlp, self._pipe = nlp, aspect_pipe(nlp)
        self._threshold, self._topics = self._pipe.threshold, self._pipe.topics

    def using(self, topics: Topics | None, threshold: float | None = None) -> "Language":
        self._pipe.threshold = threshold or self._threshold
        # The pipe keeps its topics' vectors for as long as it has the same dict.
        if self._pipe.topics != (wanted := topics or self._topics):
            self._pipe.topics = wanted
        return self._nlp


@dataclass(frozen=True)
class Judge:
    model: str = "default"
    threshold: float | None = None
    topics: Topics | None = None
    gpu_id: int = -1

    def __post_init__(self) -> None:
        if self.threshold is not None and not MIN_THRESHOLD <= self.threshold <= 1:
            raise ValueError(f"`threshold` must be from {MIN_THRESHOLD} to 1.")

    def __call__(self, texts: Sequence[str], sides: Sequence[Side | None]) -> list[list["Verdict"]]:
        """The verdicts of each of `texts`, which answer questions that ask for `sides`."""
        from ..pipeline.texts import judge_texts

        with _IN_USE, _device(self.gpu_id):
            # In a notebook, a model may be trained again between two calls.
            loaded = _load(self.model, model_stamp(self.model), self.gpu_id)
            return judge_texts(loaded.using(self.topics, self.threshold), texts, sides, _KEPT_WORDS)

    def signature(self) -> str:
        return signature(self.model, self.threshold, self.topics)

    def settings(self) -> dict[str, object]:
        """What must not change before a run is resumed. A GPU computes at another precision."""
        return {
            "the model": model_digest(self.model),
            "`threshold`": self.threshold,
            "`topics`": self.topics,
            "the choice of CPU or GPU": self.gpu_id >= 0,
        }


def unload() -> None:
    """Free the memory of the loaded model and of its threads, for other work that needs much."""
    _load.cache_clear()
    gc.collect()
    release_free_memory()


@contextmanager
def _device(gpu_id: int) -> Iterator[None]:
    """The choice lasts for the block, and leaves the caller's other pipelines where they are."""
    from thinc.api import require_gpu, use_ops

    with use_ops("cpu"):
        if gpu_id >= 0:
            try:
                require_gpu(gpu_id)
            except (ValueError, RuntimeError) as error:
                raise ValueError(f"`gpu_id={gpu_id}`: {error}") from None
        yield


@lru_cache(maxsize=1)
def _load(model: str, stamp: object, gpu_id: int) -> Loaded:
    from ..pipeline.loading import load_pipeline

    return Loaded(load_pipeline(model))
