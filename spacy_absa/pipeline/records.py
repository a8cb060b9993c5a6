"""The result record, and how it is kept on a Doc.

Polarities are the labels of `doc.spans["aspects"]`. The rest is a span extension of plain values,
in characters counted from the aspect's start, so it survives DocBin, `Doc.from_docs` and merging.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc, Span, Token

SPANS_KEY = "aspects"
# In training data: labelled spans that teach a verdict but are not to be found.
JUDGED_KEY = "aspects_judged"
# In training data: text that may hold aspects that nobody marked. It teaches the finder nothing.
UNKNOWN_KEY = "aspects_unknown"
_DETAILS = "aspect_details"

Range = tuple[int, int]


@dataclass(frozen=True)
class AspectPolarity:
    """The verdict on one aspect.

    `confidence` is None, and `scores` empty, where the Doc holds only the label: labelled data,
    or a DocBin saved without `store_user_data=True`.
    """

    span: Span
    polarity: str
    confidence: float | None
    scores: dict[str, float] = field(hash=False)
    opinions: tuple[Span, ...]
    evidence: tuple[tuple[Token, float], ...]

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON. Offsets count characters in the text as given."""
        return {
            **_span_dict(self.span),
            "polarity": self.polarity,
            "confidence": self.confidence,
            "scores": dict(self.scores),
            "opinions": [_span_dict(opinion) for opinion in self.opinions],
        }


def _span_dict(span: Span) -> dict[str, Any]:
    return {"text": span.text, "start": span.start_char, "end": span.end_char}


def _details_key(span: Span) -> Any:
    """The key that spaCy gives a span extension in `doc.user_data`."""
    return ("._.", _DETAILS, span.start_char, span.end_char)


def _details(span: Span) -> dict[str, Any]:
    return span.doc.user_data.get(_details_key(span), {})


def set_details(
    span: Span,
    scores: Mapping[str, float] | None = None,
    opinions: Iterable[Range] | None = None,
    evidence: Iterable[tuple[Range, float]] = (),
    is_walk: bool = False,
) -> None:
    """Store what a label cannot hold. Ranges are characters of the Doc; None means unknown."""
    origin = span.start_char
    details: dict[str, Any] = {
        "scores": dict(scores or {}),
        "evidence": [(start - origin, end - origin, weight) for (start, end), weight in evidence],
    }
    if opinions is not None:
        details["opinions"] = [(start - origin, end - origin) for start, end in opinions]
    if is_walk:
        details["is_walk"] = True
    span.doc.user_data[_details_key(span)] = details


def evidence_is_walk(span: Span) -> bool:
    return _details(span).get("is_walk", False)


def known_opinions(span: Span) -> list[Range] | None:
    """The character ranges of an aspect's opinion words; None where nobody looked for them."""
    ranges = _details(span).get("opinions")
    if ranges is None:
        return None
    return [(span.start_char + start, span.start_char + end) for start, end in ranges]


def known_scores(span: Span) -> dict[str, float]:
    """An aspect's probabilities, unless its label has been changed since they were stored."""
    scores = _details(span).get("scores", {})
    return dict(scores) if scores.get(span.label_) == max(scores.values(), default=1) else {}


def covering(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """The tokens that cover a range of characters."""
    span = doc.char_span(start, end, label, alignment_mode="expand")
    if span is None:
        raise ValueError(f"Characters {start} to {end} are outside the text {doc.text[:60]!r}.")
    return span


def _record(stored: Span) -> AspectPolarity:
    doc, origin = stored.doc, stored.start_char
    # Token indices shift when tokens are merged; character offsets stay right.
    span = covering(doc, origin, stored.end_char, stored.label_)
    span.kb_id, span.id = stored.kb_id, stored.id
    scores = known_scores(stored)
    evidence = _details(stored).get("evidence", ())
    return AspectPolarity(
        span=span,
        polarity=stored.label_,
        confidence=scores.get(stored.label_),
        scores=scores,
        opinions=tuple(covering(doc, *words) for words in known_opinions(stored) or ()),
        evidence=tuple(
            (covering(doc, origin + start, origin + end)[0], weight)
            for start, end, weight in evidence
        ),
    )


def _records(doc: Doc, start: float, end: float) -> list[AspectPolarity]:
    spans = [
        span
        for span in doc.spans.get(SPANS_KEY, ())
        if span.label and start <= span.start_char and span.end_char <= end
    ]
    spans.sort(key=lambda span: (span.start_char, span.end_char))
    return [_record(span) for span in spans]


def doc_polarities(doc: Doc) -> list[AspectPolarity]:
    return _records(doc, 0, float("inf"))


def span_polarities(span: Span) -> list[AspectPolarity]:
    return _records(span.doc, span.start_char, span.end_char)


Doc.set_extension("aspect_polarities", getter=doc_polarities, force=True)
Span.set_extension("aspect_polarities", getter=span_polarities, force=True)
Span.set_extension(_DETAILS, default=None, force=True)
