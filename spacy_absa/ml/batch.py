"""The contract between the pipe and every model: sentences in, verdicts or a loss out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..pipeline.records import Range
from ..pipeline.sentences import split


@dataclass
class Gold:
    tags: list[int]  # the finder's, one for each token
    scores: list[list[float]]  # a distribution for each aspect
    opinion_tags: list[list[int]]  # for each aspect, one for each token


@dataclass(eq=False)
class Sentence:
    """Token ranges, here and in a Verdict, count from the sentence's first token."""

    doc: Doc
    start: int
    end: int
    text: str
    offsets: np.ndarray  # (tokens, 2): each token's characters in the Doc
    aspects: list[Range] | None  # sorted; None asks the model to find them
    gold: Gold | None = None

    def __len__(self) -> int:
        return self.end - self.start

    def span(self, start: int, end: int) -> Span:
        return self.doc[self.start + start : self.start + end]


class Verdict(NamedTuple):
    aspect: Range
    scores: list[float]
    opinions: list[Range] | None  # None from a model that has not learned them
    evidence: list[tuple[int, float]]
    is_walk: bool


@dataclass
class Batch:
    docs: Sequence[Doc]  # all that the pipe was given, which is how a listener knows the batch
    sentences: list[Sentence]
    threshold: float = 0.5


@dataclass
class Output:
    verdicts: dict[Sentence, list[Verdict]] = field(default_factory=dict)
    loss: float = 0.0


@dataclass
class Groups:
    """An encoder's input. It gives one padded `Encoded` for each group."""

    docs: Sequence[Doc]
    groups: list[list[Sentence]]
    embeddings: bool


class Task(NamedTuple):
    """What the training data teaches."""

    labels: list[str]
    opinions: bool
    vector_width: int  # of the pipeline's word vectors; 0 if it has none
    sentences: Callable[[list[str]], list[Sentence]]  # all of them, with gold for these labels


def to_sentences(doc: Doc, aspects: Iterable[Range] | None) -> list[Sentence]:
    """Split a Doc and share out the given aspects, which are token ranges of the Doc."""
    # Last first, so that each sentence pops its own.
    waiting = None if aspects is None else sorted(set(aspects), reverse=True)
    text = doc.text
    offsets = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).cumsum(1)
    sentences = []
    for start, end in split(doc, waiting or ()):
        own: list[Range] = []
        while waiting and waiting[-1][0] < end:
            first, last = waiting.pop()
            own.append((first - start, last - start))
        sentence_text = text[offsets[start, 0] : offsets[end - 1, 1]]
        given = None if waiting is None else own
        sentences.append(Sentence(doc, start, end, sentence_text, offsets[start:end], given))
    return sentences
