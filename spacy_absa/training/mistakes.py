"""The errors behind a pipeline's scores, as a table."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Span
from spacy.training import Example

from ..files.values import Kind
from ..files.writers import TABLE_WRITERS, OutputTable
from ..ml.batch import Range
from ..pipeline.extensions import Statement, statements
from ..pipeline.gold import labelled_spans
from ..pipeline.loading import aspect_pipe
from ..pipeline.scorer import SIDES, gold_polarities, gold_request, gold_topics, has_known_topics
from ..pipeline.stored import SPANS_KEY, known_scores
from .corpus.records import LabelledText


@dataclass(frozen=True)
class Mistake:
    place: str
    error: str  # docs/data.md lists the kinds
    aspect: str | None
    labelled: str | None
    predicted: str | None
    confidence: float | None
    start: int
    end: int
    text: str
    statement: str | None = None
    topic: str | None = None


_NUMBERS: dict[str, Kind] = {"confidence": "float", "start": "int", "end": "int"}
MISTAKE_COLUMNS = {field.name: {_NUMBERS.get(field.name, "text")} for field in fields(Mistake)}


def write_mistakes(mistakes: list[Mistake], path: Path) -> None:
    table = OutputTable(MISTAKE_COLUMNS, [list(astuple(mistake)) for mistake in mistakes])
    TABLE_WRITERS[path.suffix.lower()](table, path)


def find_mistakes(
    nlp: Language, texts: Sequence[LabelledText], examples: Sequence[Example]
) -> list[Mistake]:
    """Every error behind the scores, in the file's order. `examples` are those of `texts`."""
    pipe, mistakes = aspect_pipe(nlp), []
    with_topics = has_known_topics(examples, pipe.topic_names)
    for text, example, verdicts in zip(texts, examples, pipe.judge_gold(examples), strict=True):
        mistakes += sorted(_on_aspects(text, example, verdicts), key=lambda each: each.start)
        mistakes += _on_sides(text, example)
        mistakes += _on_requests(text, example)
        if with_topics:
            mistakes += _on_topics(text, example)
    return mistakes


def _on_aspects(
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


def _on_sides(text: LabelledText, example: Example) -> Iterator[Mistake]:
    if not (gold := gold_polarities(example.reference)):
        return
    found = {each.polarity: each for each in reversed(statements(example.predicted))}
    for side, polarity in SIDES.items():
        if polarity in gold and polarity not in found:
            yield _missed(text, f"missed {side}", polarity)
        elif polarity in found and polarity not in gold:
            yield _false(text, f"false {side}", found[polarity])


def _on_requests(text: LabelledText, example: Example) -> Iterator[Mistake]:
    gold = gold_request(example.reference)
    found = [each for each in statements(example.predicted) if each.request]
    if gold and not found:
        yield _missed(text, "missed request", "negative")
    elif gold is False and found:
        yield _false(text, "false request", found[0])


def _on_topics(text: LabelledText, example: Example) -> Iterator[Mistake]:
    if not (gold := gold_topics(example.reference)):
        return
    found = {(each.topic, each.polarity): each for each in reversed(statements(example.predicted))}
    for topic, polarity in sorted(gold - found.keys()):
        yield _missed(text, "missed topic", polarity, topic)
    for pair, statement in reversed(found.items()):
        if statement.topic and pair not in gold:
            yield _false(text, "false topic", statement)


def _missed(text: LabelledText, error: str, polarity: str, topic: str | None = None) -> Mistake:
    whole = 0, len(text.text), text.text
    return Mistake(text.place, error, None, polarity, None, None, *whole, topic=topic)


def _false(text: LabelledText, error: str, found: Statement) -> Mistake:
    aspect = None if found.aspect is None else found.aspect.text
    confidence = found.confidence and round(found.confidence, 3)
    where = found.span.start_char, found.span.end_char, text.text, found.span.text
    return Mistake(
        text.place, error, aspect, None, found.polarity, confidence, *where, topic=found.topic
    )


def _range(span: Span) -> Range:
    return span.start_char, span.end_char
