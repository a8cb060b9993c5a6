"""How results and labels are kept on a Doc.

Polarities are the labels of `doc.spans["aspects"]`. A second group has a span for each statement:
its label is the polarity and its `id` the topic. Its `kb_id` has the place of its aspect, if any,
and says whether it is a request. Any DocBin keeps all that. The rest is a span extension of plain
values, in characters counted from the span's start, so it survives `Doc.from_docs` and merging.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ..ml.batch import Range
from ..ml.verdict import Verdict
from ..nn.marks import REQUEST
from .groups import covering

SPANS_KEY = "aspects"
STATEMENTS_KEY = "aspect_statements"
# The aspects once more, where the model found them. A second run then knows that nobody gave them.
FOUND_KEY = "aspects_found"
# In training data: labelled spans that teach a verdict but are not to be found.
JUDGED_KEY = "aspects_judged"
# In training data: text that may hold aspects that nobody marked. It teaches the finder nothing.
UNKNOWN_KEY = "aspects_unknown"
# In training data: the same for verdicts that name no aspect.
UNKNOWN_STATEMENTS_KEY = "aspect_statements_unknown"
# In the `user_data` of a survey's labelled answer: the side that its question asks for.
ASKED_KEY = "aspect_asked"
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


def store_verdict(verdict: Verdict, statement: Span, aspect: Span | None) -> None:
    """The details of `verdict`, whose spans these are. They are enough to make the spans again."""
    owner = statement if aspect is None else aspect
    set_details(
        owner,
        verdict.scores,
        verdict.opinions,
        () if aspect is None else verdict.evidence,
        named=aspect is not None,
        is_walk=verdict.is_walk,
        label=verdict.label,
        marks=verdict.request and {REQUEST: 1.0},
        clause=(statement.start_char - owner.start_char, statement.end_char - owner.start_char),
        topic=verdict.topic,
    )


def _stored_details(doc: Doc) -> list[Any]:
    kinds = ("._.", _DETAILS), ("._.", _UNNAMED_DETAILS)
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] in kinds]


def forget_details(doc: Doc) -> None:
    for key in _stored_details(doc):
        del doc.user_data[key]


def spans_from_details(doc: Doc) -> dict[str, list[Span]]:
    """The two groups of a Doc from `Span.as_doc`, which keeps user data and drops span groups."""
    groups: dict[str, list[Span]] = {SPANS_KEY: [], STATEMENTS_KEY: []}
    length = doc[:].end_char
    for key in sorted(_stored_details(doc), key=lambda key: key[2:]):
        (_, name, start, end), details = key, doc.user_data[key]
        if start < 0 or end > length or not (scores := details["scores"]):
            continue
        polarity, aspect = max(scores, key=scores.get), None
        if name == _DETAILS:
            groups[SPANS_KEY].append(aspect := covering(doc, start, end, polarity))
        if aspect is None or "clause" in details:
            first, last = details.get("clause", (0, end - start))
            clause = max(start + first, 0), min(start + last, length)
            groups[STATEMENTS_KEY].append(
                statement_span(doc, clause, aspect, polarity, details.get("topic"))
            )
    return groups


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
    span.kb_id = strings.add(place_id(span.start_char, aspect, request=False))
    return span


def place_id(origin: int, aspect: Span | None, request: bool) -> str:
    """The `kb_id` of a statement that starts at the character `origin`, such as "4:9 request"."""
    place = "" if aspect is None else f"{aspect.start_char - origin}:{aspect.end_char - origin}"
    return f"{place} {REQUEST}".lstrip() if request else place


def aspect_range(statement: Span) -> Range | None:
    if not (place := statement.kb_id_.removesuffix(REQUEST)):
        return None
    start, end = map(int, place.split(":"))
    return statement.start_char + start, statement.start_char + end


def is_request(statement: Span, aspect: Span | None) -> bool:
    """Labelled data says so in the details alone."""
    owner = statement if aspect is None else aspect
    marks = details_of(owner, named=aspect is not None).get("marks", {})
    asks = statement.kb_id_.endswith(REQUEST) or marks.get(REQUEST, 0) >= 0.5
    return asks and owner.label_ == "negative"


def unnamed_spans(doc: Doc) -> list[Span]:
    return [span for span in doc.spans.get(STATEMENTS_KEY, ()) if not aspect_range(span)]


def clauses_by_aspect(statements: Iterable[Span]) -> dict[Range, Span]:
    return {aspect: span for span in statements if (aspect := aspect_range(span))}


Span.set_extension(_DETAILS, default=None, force=True)
Span.set_extension(_UNNAMED_DETAILS, default=None, force=True)
