"""Puts verdicts on a Doc, and tells the aspects that a user gave from those that it put there."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from ..ml.batch import Range
from ..ml.verdict import Verdict
from ..upgrade import upgrade_found_aspects
from .groups import AnchoredSpans, SavedSpan, realign, saved_spans
from .sentences import MAX_BYTES, byte_size
from .stored import FOUND_KEY, SPANS_KEY, STATEMENTS_KEY, forget_details, place_id, store_verdict
from .tokens import Tokens, token_offsets


def given_aspects(doc: Doc, source: str | None) -> list[SavedSpan] | None:
    """The spans of `doc` to judge, or None if the model is to find them.

    `source` is the pipe's `aspects` setting: "ents", a span group's name or None.
    """
    if source == "ents":
        spans = [SavedSpan(e.start_char, e.end_char, e.label, e.kb_id, e.id) for e in doc.ents]
    elif (key := source or SPANS_KEY) in doc.spans:
        spans = saved_spans(doc.spans[key])
        if source is None and _are_found(doc, spans):
            return None
    elif source is None:
        return None
    else:
        raise ValueError(
            f"The Doc has no span group {key!r} to take aspects from. Put the pipe that "
            "sets it before the aspect_sentiment pipe."
        )
    text = Tokens.of(doc).text
    for span in spans:
        if not (words := text[span.start : span.end]).strip() or byte_size(words) > MAX_BYTES:
            raise ValueError(
                f"Cannot judge the aspect {words[:40]!r} at character {span.start}: "
                f"it must have text, and at most {MAX_BYTES} bytes of it."
            )
    return spans


def _are_found(doc: Doc, aspects: list[SavedSpan]) -> bool:
    """Whether these are just the aspects that an earlier run found, with none added or removed."""
    ranges = sorted(span[:2] for span in aspects)
    if FOUND_KEY in doc.spans:
        return ranges == sorted(span[:2] for span in saved_spans(doc.spans[FOUND_KEY]))
    found = upgrade_found_aspects(doc)
    return found is not None and ranges == sorted(found)


def annotate(doc: Doc, verdicts: list[Verdict], given: list[SavedSpan] | None) -> None:
    """Replace the results on `doc`. With `given` aspects, `verdicts` has one for each, in order."""
    starts, ends = token_offsets(doc).T.tolist()
    if given is None and (edges := _edges_inside_tokens(verdicts, starts, ends)):
        _split_tokens(doc, edges, starts, ends)
        starts, ends = token_offsets(doc).T.tolist()

    def covering(words: Range, label: str, kb_id: int | str = 0, id_: int | str = 0) -> Span:
        first, last = bisect_right(ends, words[0]), bisect_left(starts, words[1])
        return Span(doc, first, last, label, kb_id=kb_id, span_id=id_)

    forget_details(doc)
    aspects, statements = [], []
    for i, verdict in enumerate(verdicts):
        names = (given[i].kb_id, given[i].id) if given else ()
        aspect = verdict.aspect and covering(verdict.aspect, verdict.polarity, *names)
        origin = starts[bisect_right(ends, verdict.clause[0])]
        place = place_id(origin, aspect, verdict.request)
        statement = covering(verdict.clause, verdict.polarity, place, verdict.topic or "")
        store_verdict(verdict, statement, aspect)
        statements.append(statement)
        if aspect is not None:
            aspects.append(aspect)
    groups = {SPANS_KEY: aspects, STATEMENTS_KEY: statements}
    if given is None:
        groups[FOUND_KEY] = aspects
    else:
        doc.spans.pop(FOUND_KEY, None)
    for key, spans in groups.items():
        doc.spans[key] = AnchoredSpans(doc, key, sorted(spans, key=lambda s: (s.start, s.end)))


def _edges_inside_tokens(verdicts: list[Verdict], starts: list[int], ends: list[int]) -> list[int]:
    ranges = [r for v in verdicts for r in (v.aspect or v.clause, v.clause, *(v.opinions or ()))]
    return sorted({edge for words in ranges for edge in words}.difference(starts, ends))


def _split_tokens(doc: Doc, edges: list[int], starts: Sequence[int], ends: Sequence[int]) -> None:
    """Free the found words from markup that they share a token with, as in `food</p><p>rude`."""
    parsed = doc.has_annotation("DEP")
    sentence_starts = dict(zip(starts, doc.to_array("SENT_START").tolist(), strict=True))
    with doc.retokenize() as retokenizer:
        for i in sorted({bisect_right(starts, edge) - 1 for edge in edges}):
            token, start, end = doc[i], starts[i], ends[i]
            inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
            words = [token.text[a - start : b - start] for a, b in pairwise([start, *inner, end])]
            first = (token, 0) if token.head == token else token.head
            heads = [first, *((token, 0 if parsed else n) for n in range(1, len(words)))]
            retokenizer.split(token, words, heads)  # type: ignore[arg-type]
    if not parsed:
        # Splitting resets them. "No start" is -1, which the array holds as its largest value.
        new = max(sentence_starts.values()) if max(sentence_starts.values()) > 1 else 0
        column = [sentence_starts.get(start, new) for start in doc.to_array("IDX").tolist()]
        doc.from_array(["SENT_START"], np.array(column, np.uint64))  # type: ignore[arg-type]
    for group in doc.spans.values():
        realign(group)
