"""The extensions that give results, and their views of the verdicts on a Doc."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn

from spacy.tokens import Doc, Span, Token

from ..text import overall
from .groups import covering, spans_within
from .sentences import sentence_around
from .stored import (
    SPANS_KEY,
    STATEMENTS_KEY,
    aspect_range,
    clauses_by_aspect,
    details_of,
    is_request,
    known_opinions,
    known_scores,
    spans_from_details,
)

# How far a clause may stick out of a Span, in characters: a whole sentence, with its markup.
_CLAUSE_REACH = 2000


class _Record:
    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"Cannot pickle this {type(self).__name__}, since spaCy cannot pickle its spans. "
            "Pass on its `to_dict()`, which is plain data, or the whole Doc."
        )

    def __copy__(self) -> Any:
        return self


@dataclass(frozen=True)
class AspectPolarity(_Record):
    """The verdict on one aspect.

    `confidence` is None, and `scores` empty, where the Doc holds only the label: labelled data,
    or a DocBin saved without `store_user_data=True`. `label` is the one that a given span had.
    """

    span: Span
    polarity: str
    confidence: float | None
    scores: dict[str, float] = field(hash=False)
    opinions: tuple[Span, ...]
    evidence: tuple[tuple[Token, float], ...]
    label: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON. Offsets count characters in the text as given."""
        own_label = {} if self.label is None else {"label": self.label}
        return _span_dict(self.span) | _verdict_dict(self) | own_label


@dataclass(frozen=True)
class Statement(_Record):
    """One verdict with the words that say it, whether or not it names an aspect."""

    span: Span
    aspect: Span | None
    polarity: str
    confidence: float | None
    scores: dict[str, float] = field(hash=False)
    opinions: tuple[Span, ...]
    topic: str | None
    request: bool = False

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON. Offsets count characters in the text as given."""
        aspect = None if self.aspect is None else _span_dict(self.aspect)
        return {
            **_span_dict(self.span),
            "aspect": aspect,
            **_verdict_dict(self),
            "topic": self.topic,
            "request": self.request,
        }


def _span_dict(span: Span) -> dict[str, Any]:
    return {"text": span.text, "start": span.start_char, "end": span.end_char}


def _verdict_dict(record: AspectPolarity | Statement) -> dict[str, Any]:
    return {
        "polarity": record.polarity,
        "confidence": record.confidence,
        "scores": dict(record.scores),
        "opinions": [_span_dict(opinion) for opinion in record.opinions],
    }


def _verdict(stored: Span, named: bool = True) -> dict[str, Any]:
    scores, opinions = known_scores(stored, named), known_opinions(stored, named) or ()
    return {
        "polarity": stored.label_,
        "confidence": scores.get(stored.label_),
        "scores": scores,
        "opinions": tuple(_inside(stored.doc, opinions)),
    }


def _inside(doc: Doc, ranges: Iterable[tuple[int, int]]) -> Iterator[Span]:
    """A Doc that was cut from a longer one may have lost some of the words."""
    length = doc[:].end_char
    return (covering(doc, start, end) for start, end in ranges if start >= 0 and end <= length)


def _aspect_span(stored: Span) -> Span:
    # Where tokens were merged, this reaches over the whole of the new token.
    span = covering(stored.doc, stored.start_char, stored.end_char, stored.label_)
    span.kb_id, span.id = stored.kb_id, stored.id
    return span


def _polarity(stored: Span) -> AspectPolarity:
    doc, origin, details = stored.doc, stored.start_char, details_of(stored)
    evidence = tuple(
        (words[0], weight)
        for start, end, weight in details.get("evidence", ())
        for words in _inside(doc, [(origin + start, origin + end)])
    )
    return AspectPolarity(
        _aspect_span(stored), **_verdict(stored), evidence=evidence, label=details.get("label")
    )


def _statement(aspect: Span | None, clause: Span | None) -> Statement:
    """An aspect with no clause was labelled so, or added by hand."""
    if clause is None:
        assert aspect is not None
        return Statement(
            sentence_around(aspect), _aspect_span(aspect), **_verdict(aspect), topic=None
        )
    span, topic = covering(clause.doc, clause.start_char, clause.end_char), clause.id_ or None
    request = is_request(clause, aspect)
    if aspect is None:
        return Statement(span, None, **_verdict(clause, named=False), topic=topic, request=request)
    return Statement(span, _aspect_span(aspect), **_verdict(aspect), topic=topic, request=request)


def _stored(part: Doc | Span, key: str, reach: int = 0) -> list[Span]:
    doc = part if isinstance(part, Doc) else part.doc
    start, end = (
        (0, None) if isinstance(part, Doc) else (part.start_char - reach, part.end_char + reach)
    )
    if SPANS_KEY in doc.spans or STATEMENTS_KEY in doc.spans:
        return [span for span in spans_within(doc, key, start, end) if span.label]
    spans = spans_from_details(doc)[key]
    return [s for s in spans if start <= s.start_char and (end is None or s.end_char <= end)]


def aspect_polarities(part: Doc | Span) -> list[AspectPolarity]:
    """The verdicts on the aspects inside `part`, in text order."""
    return [_polarity(span) for span in _stored(part, SPANS_KEY)]


def statements(part: Doc | Span) -> list[Statement]:
    """A Span has the statements of its aspects, and the unnamed ones that start in it."""
    clauses = _stored(part, STATEMENTS_KEY, reach=_CLAUSE_REACH)
    by_aspect = clauses_by_aspect(clauses)
    found = [
        _statement(aspect, by_aspect.get((aspect.start_char, aspect.end_char)))
        for aspect in _stored(part, SPANS_KEY)
    ]
    found += [
        _statement(None, clause)
        for clause in clauses
        if not aspect_range(clause)
        and (isinstance(part, Doc) or part.start <= clause.start < part.end)
    ]
    return sorted(found, key=lambda each: (each.span.start, (each.aspect or each.span).start))


def topic_polarities(part: Doc | Span) -> dict[str, str]:
    """Each topic's polarity, or "mixed". A neutral mention gives way to any other verdict."""
    verdicts = defaultdict(set)
    for statement in statements(part):
        if statement.topic is not None:
            verdicts[statement.topic].add(statement.polarity)
    sides = {topic: own - {"neutral"} or own for topic, own in verdicts.items()}
    return {topic: "mixed" if len(own) > 1 else own.pop() for topic, own in sides.items()}


def overall_polarity(part: Doc | Span) -> str | None:
    """The polarity of `part` as a whole, or None if it has no statement."""
    return overall.overall_polarity(each.to_dict() for each in statements(part))


for _getter in (aspect_polarities, statements, topic_polarities, overall_polarity):
    Doc.set_extension(_getter.__name__, getter=_getter, force=True)
    Span.set_extension(_getter.__name__, getter=_getter, force=True)
