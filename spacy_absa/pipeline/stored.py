"""How results and labels are kept on a Doc.

Polarities are the labels of `doc.spans["aspects"]`. A second group has a span for each statement:
its label is the polarity, its `id` the topic, and its `kb_id` the place of its aspect, if any.
The rest is a span extension of plain values, in characters counted from the span's start, so it
survives DocBin, `Doc.from_docs` and merging.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ..ml.batch import Range
from .groups import covering

SPANS_KEY = "aspects"
STATEMENTS_KEY = "aspect_statements"
# In training data: labelled spans that teach a verdict but are not to be found.
JUDGED_KEY = "aspects_judged"
# In training data: text that may hold aspects that nobody marked. It teaches the finder nothing.
UNKNOWN_KEY = "aspects_unknown"
# In training data: the same for verdicts that name no aspect.
UNKNOWN_STATEMENTS_KEY = "aspect_statements_unknown"
_DETAILS, _UNNAMED_DETAILS = "aspect_details", "statement_details"


def _details_key(span: Span, named: bool) -> Any:
    """The key that spaCy gives a span extension in `doc.user_data`."""
    return ("._.", _DETAILS if named else _UNNAMED_DETAILS, span.start_char, span.end_char)


def details_of(span: Span, named: bool = True) -> dict[str, Any]:
    """Those of an aspect, or of the clause of a statement that is not `named`."""
    return span.doc.user_data.get(_details_key(span, named), {})


def set_details(
    span: Span,
    scores: Mapping[str, float] | None = None,
    opinions: Iterable[Range] | None = None,
    evidence: Iterable[tuple[Range, float]] = (),
    *,
    named: bool = True,
    **others: Any,
) -> None:
    """Store what a label cannot hold. Ranges are characters of the Doc; None means unknown."""
    origin = span.start_char
    details: dict[str, Any] = {
        "scores": dict(scores or {}),
        "evidence": [(start - origin, end - origin, weight) for (start, end), weight in evidence],
    }
    if opinions is not None:
        details["opinions"] = [(start - origin, end - origin) for start, end in opinions]
    details |= {key: value for key, value in others.items() if value}
    span.doc.user_data[_details_key(span, named)] = details


def copy_details(source: Span, target: Span) -> None:
    for named in (True, False):
        if details := details_of(source, named):
            target.doc.user_data[_details_key(target, named)] = details


def evidence_is_walk(span: Span) -> bool:
    return details_of(span).get("is_walk", False)


def known_opinions(span: Span, named: bool = True) -> list[Range] | None:
    """The character ranges of a verdict's opinion words; None where nobody looked for them."""
    ranges = details_of(span, named).get("opinions")
    if ranges is None:
        return None
    return [(span.start_char + start, span.start_char + end) for start, end in ranges]


def known_scores(span: Span, named: bool = True) -> dict[str, float]:
    """A verdict's probabilities, unless its label has been changed since they were stored."""
    scores = details_of(span, named).get("scores", {})
    return dict(scores) if scores.get(span.label_) == max(scores.values(), default=1) else {}


def statement_span(
    doc: Doc, clause: Range, aspect: Span | None, polarity: str, topic: str | None
) -> Span:
    """A member of the statements' group."""
    span, strings = covering(doc, *clause, polarity), doc.vocab.strings
    span.id = strings.add(topic or "")
    if aspect is not None:
        origin = span.start_char
        span.kb_id = strings.add(f"{aspect.start_char - origin}:{aspect.end_char - origin}")
    return span


def aspect_range(statement: Span) -> Range | None:
    if not statement.kb_id:
        return None
    start, end = map(int, statement.kb_id_.split(":"))
    return statement.start_char + start, statement.start_char + end


def unnamed_spans(doc: Doc) -> list[Span]:
    return [span for span in doc.spans.get(STATEMENTS_KEY, ()) if not span.kb_id]


def clauses_by_aspect(statements: Iterable[Span]) -> dict[Range, Span]:
    return {aspect: span for span in statements if (aspect := aspect_range(span))}


Span.set_extension(_DETAILS, default=None, force=True)
Span.set_extension(_UNNAMED_DETAILS, default=None, force=True)
