"""The contract between the pipe and every model: sentences in, verdicts or a loss out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from .verdict import Range, Verdict

# The topic that says that none fits.
NO_TOPIC = "none"


class Target(NamedTuple):
    """One labelled statement. Where it names no aspect, its clause stands as the aspect."""

    aspect: Range
    clause: Range
    scores: list[float]  # a distribution over the polarities
    opinion_tags: list[int]
    topics: dict[str, float]  # a distribution; empty where nobody gave a topic
    meaning: np.ndarray | None
    marks: dict[str, float]  # those of its clause that are known


@dataclass
class Gold:
    """Each list of tags has one for each token."""

    tags: list[int]  # the finder's
    clause_tags: list[int]
    unnamed_tags: list[int]
    named: list[Target]
    unnamed: list[Target]
    marks: dict[str, float] = field(default_factory=dict)  # the sentence's, where known


@dataclass(eq=False)
class Sentence:
    """Its token ranges count from its own first token."""

    doc: Doc
    start: int  # its first token in the Doc
    text: str
    words: list[str]  # its tokens, in lower case
    offsets: np.ndarray  # (tokens, 2): each token's characters in the Doc
    origins: list[Range]  # each token's characters in the text as given, before it was cleaned
    aspects: list[Range] | None  # sorted; None asks the model to find them
    gold: Gold | None = None
    follows: bool = False  # whether it goes on from the sentence before it in the batch
    asked: str | None = None  # the side that a survey's question asks for

    def __len__(self) -> int:
        return len(self.words)

    @property
    def end(self) -> int:
        return self.start + len(self.words)

    def span(self, start: int, end: int) -> Span:
        return self.doc[self.start + start : self.start + end]

    def characters(self, start: int, end: int) -> Range:
        """Where the tokens from `start` to `end` lie in the text as given."""
        return self.origins[start][0], self.origins[end - 1][1]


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
    sentences: Sequence[Sentence] = ()  # the same, in the order of their texts
    passage: int = 0  # how many pieces of a text to read at once; 0 for a sentence


class Task(NamedTuple):
    """What the training data teaches."""

    labels: list[str]
    opinions: bool
    vector_width: int  # of the pipeline's word vectors; 0 if it has none
    sentences: Callable[[list[str]], list[Sentence]]  # all of them, with gold for these labels
    statements: bool = False  # clauses, and verdicts that name no aspect
    topics: Sequence[str] = ()
    meanings: int = 0  # the width of the statements' vectors; 0 if they have none
    requests: bool = False
