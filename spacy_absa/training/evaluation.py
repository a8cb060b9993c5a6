"""Scores a pipeline on labelled texts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

from spacy.language import Language
from spacy.tokens import Span
from spacy.training import Example

from ..files.values import Kind
from ..ml.batch import Range
from ..pipeline.gold import labelled_spans
from ..pipeline.loading import aspect_pipe
from ..pipeline.stored import SPANS_KEY, known_scores
from .corpus.docbin import to_doc
from .corpus.records import LabelledText


@dataclass(frozen=True)
class Mistake:
    place: str
    error: str  # "wrong polarity", "missed" or "not labelled"
    aspect: str
    labelled: str | None
    predicted: str | None
    confidence: float | None
    start: int
    end: int
    text: str


_NUMBERS: dict[str, Kind] = {"confidence": "float", "start": "int", "end": "int"}
MISTAKE_COLUMNS = {field.name: {_NUMBERS.get(field.name, "text")} for field in fields(Mistake)}


def predict_examples(nlp: Language, texts: Iterable[LabelledText]) -> list[Example]:
    """Run the pipeline on the raw texts, and pair each result with its reference."""
    references = [to_doc(nlp, text) for text in texts]
    docs = nlp.pipe(reference.text for reference in references)
    return [Example(doc, reference) for doc, reference in zip(docs, references, strict=True)]


def score_texts(nlp: Language, texts: Iterable[LabelledText]) -> dict[str, Any]:
    return aspect_pipe(nlp).score(predict_examples(nlp, texts))


def find_mistakes(
    nlp: Language, texts: Sequence[LabelledText], examples: Sequence[Example]
) -> list[Mistake]:
    """Every error behind the scores, in the file's order. `examples` are those of `texts`."""
    judged = aspect_pipe(nlp).judge_gold(examples)
    return [
        mistake
        for text, example, verdicts in zip(texts, examples, judged, strict=True)
        for mistake in sorted(_mistakes(text, example, verdicts), key=lambda each: each.start)
    ]


def _mistakes(
    text: LabelledText, example: Example, verdicts: list[dict[str, float]]
) -> Iterator[Mistake]:
    places = {label.ranges[0]: label.place for label in text.labels}

    def mistake(error: str, span: Span, labelled: str | None, scores: dict[str, float]) -> Mistake:
        start, end = _range(span)
        predicted = max(scores, key=scores.__getitem__, default=None)
        confidence = round(max(scores.values()), 3) if scores else None
        place = places.get((start, end)) or text.place
        return Mistake(
            place, error, span.text, labelled, predicted, confidence, start, end, text.text
        )

    for span, scores in zip(labelled_spans(example.reference), verdicts, strict=True):
        if max(scores, key=scores.__getitem__) != span.label_:
            yield mistake("wrong polarity", span, span.label_, scores)
    gold = {_range(span): span for span in example.reference.spans[SPANS_KEY]}
    found = {_range(span): span for span in example.predicted.spans[SPANS_KEY]}
    for key in sorted(gold.keys() - found.keys()):
        yield mistake("missed", gold[key], gold[key].label_, {})
    for key in sorted(found.keys() - gold.keys()):
        yield mistake("not labelled", found[key], None, known_scores(found[key]))


def _range(span: Span) -> Range:
    return span.start_char, span.end_char
