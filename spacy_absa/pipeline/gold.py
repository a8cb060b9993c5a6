"""Turns labelled Examples into training targets."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..ml.batch import Gold, Sentence, Task, to_sentences
from ..nn.tagging import OUTSIDE, UNKNOWN, to_tags
from .records import (
    JUDGED_KEY,
    SPANS_KEY,
    UNKNOWN_KEY,
    Range,
    covering,
    known_opinions,
    known_scores,
)


def labelled_spans(reference: Doc) -> list[Span]:
    return [*reference.spans.get(SPANS_KEY, ()), *reference.spans.get(JUDGED_KEY, ())]


def read_task(examples: Iterable[Example], vocab: Vocab) -> Task:
    examples = list(examples)
    spans = [span for example in examples for span in labelled_spans(example.reference)]
    for span in spans:
        if not span.label:
            raise ValueError(f"The training aspect {span.text!r} has no polarity as its label.")
    labels = sorted({span.label_ for span in spans})

    def sentences(labels: list[str]) -> list[Sentence]:
        return [sentence for example in examples for sentence in gold_sentences(example, labels)]

    return Task(labels, any(map(known_opinions, spans)), vocab.vectors_length, sentences)


def aligned(example: Example, start: int, end: int) -> Range:
    """The predicted Doc's tokens that cover characters of the reference."""
    span = covering(example.predicted, start, end)
    return span.start, span.end


def check_same_text(example: Example) -> None:
    if example.predicted.text.rstrip() != example.reference.text.rstrip():
        raise ValueError(f"An example's two texts differ: {example.reference.text[:60]!r}.")


def gold_sentences(example: Example, labels: list[str]) -> list[Sentence]:
    reference = example.reference
    if SPANS_KEY not in reference.spans:
        return []  # Labelled for other pipes only. An empty group means "no aspects".
    check_same_text(example)

    def ranges(key: str) -> list[Range]:
        return [aligned(example, s.start_char, s.end_char) for s in reference.spans.get(key, ())]

    spans = {aligned(example, s.start_char, s.end_char): s for s in labelled_spans(reference)}
    length = len(example.predicted)
    tags = to_tags(ranges(SPANS_KEY), length)
    for start, end in ranges(UNKNOWN_KEY):
        tags[start:end] = [UNKNOWN if tag == OUTSIDE else tag for tag in tags[start:end]]

    sentences = to_sentences(example.predicted, spans)
    for sentence in sentences:
        own = [spans[sentence.start + a, sentence.start + b] for a, b in sentence.aspects or ()]
        sentence.gold = Gold(
            tags=tags[sentence.start : sentence.end],
            scores=[_distribution(span, labels) for span in own],
            opinion_tags=[_opinion_tags(example, s)[sentence.start : sentence.end] for s in own],
        )
    return sentences


def _distribution(span: Span, labels: list[str]) -> list[float]:
    if span.label_ not in labels:
        raise ValueError(
            f"The label {span.label_!r} of {span.text!r} is not one of the model's ({labels}). "
            "Initialize the pipe with examples of every label."
        )
    # Where another model labelled the text, its probabilities are the target.
    scores = known_scores(span) or {span.label_: 1.0}
    return [scores.get(label, 0.0) for label in labels]


def _opinion_tags(example: Example, span: Span) -> list[int]:
    opinions, length = known_opinions(span), len(example.predicted)
    if opinions is None:
        return [UNKNOWN] * length
    return to_tags([aligned(example, *opinion) for opinion in opinions], length)
