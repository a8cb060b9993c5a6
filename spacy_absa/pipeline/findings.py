"""A model's verdicts in the characters of the text as given, and their way onto the Doc."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from ..ml.batch import Range, Sentence, Verdict
from ..nn.marks import REQUEST, VAGUE
from ..text.english import LOOSE_ASPECT_EDGES, LOOSE_ENDS, LOOSE_STARTS
from .groups import AnchoredSpans, covering, realign
from .sentences import quotable
from .stored import SPANS_KEY, STATEMENTS_KEY, details_of, set_details, statement_span


@dataclass
class Finding:
    aspect: Range | None
    clause: Range
    scores: dict[str, float]
    opinions: list[Range] | None
    evidence: list[tuple[Range, float]]
    is_walk: bool
    topic_scores: np.ndarray | None  # for each of the model's own topics
    meaning: np.ndarray | None
    marks: dict[str, float]
    topic: str | None = None

    @property
    def polarity(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def request(self) -> bool:
        return self.polarity == "negative" and self.marks.get(REQUEST, 0) >= 0.5

    @property
    def vague(self) -> bool:
        return self.marks.get(VAGUE, 0) >= 0.5


def to_finding(
    sentence: Sentence,
    verdict: Verdict,
    labels: Sequence[str],
    original: Callable[[int, int], Range],
) -> Finding:
    """`original` leads from the characters of the sentence's Doc to those of the given text."""

    def characters(start: int, end: int) -> Range:
        return original(int(sentence.offsets[start, 0]), int(sentence.offsets[end - 1, 1]))

    def in_doc(tokens: Range) -> Range:
        return sentence.start + tokens[0], sentence.start + tokens[1]

    aspect, clause = verdict.aspect, verdict.clause or (0, len(sentence))
    # Models with no clauses keep the spans that they always gave.
    if verdict.clause:
        if sentence.aspects is None:
            aspect = _trimmed(sentence, aspect, LOOSE_ASPECT_EDGES, LOOSE_ASPECT_EDGES)
        clause = _trimmed(sentence, clause, LOOSE_STARTS, LOOSE_ENDS)
    keep = aspect if verdict.named else (clause[0], clause[0] + 1)
    clause = min(clause[0], keep[0]), max(clause[1], keep[1])
    start, end = quotable(sentence.doc, in_doc(clause), in_doc(keep))
    return Finding(
        aspect=characters(*aspect) if verdict.named else None,
        clause=characters(start - sentence.start, end - sentence.start),
        scores=dict(zip(labels, verdict.scores, strict=True)),
        opinions=verdict.opinions and [characters(*words) for words in verdict.opinions],
        evidence=[(characters(i, i + 1), weight) for i, weight in verdict.evidence],
        is_walk=verdict.is_walk,
        topic_scores=verdict.topics,
        meaning=verdict.meaning,
        marks=verdict.marks or {},
    )


def _trimmed(sentence: Sentence, tokens: Range, starts: Set[str], ends: Set[str]) -> Range:
    (start, end), words = tokens, sentence.span(0, len(sentence))
    while end - start > 1 and (words[start].lower_ in starts or words[start].is_space):
        start += 1
    while end - start > 1 and (words[end - 1].lower_ in ends or words[end - 1].is_space):
        end -= 1
    return start, end


def annotate(doc: Doc, findings: list[Finding], given: list[Span] | None) -> None:
    """With `given` aspects, there is a finding for each, in the same order."""
    if given is None:
        _split_tokens(doc, findings)
    aspects, statements = [], []
    for i, finding in enumerate(findings):
        span = finding.aspect and covering(doc, *finding.aspect, finding.polarity)
        statement = statement_span(doc, finding.clause, span, finding.polarity, finding.topic)
        statements.append(statement)
        marks = {REQUEST: 1.0} if finding.request else None
        if span is None:
            set_details(statement, finding.scores, finding.opinions, named=False, marks=marks)
            continue
        label = None
        if given is not None:
            span.kb_id, span.id = given[i].kb_id, given[i].id
            # A polarity is an earlier verdict, which may itself have replaced a label.
            label = given[i].label_ if given[i].label_ not in finding.scores else None
            label = label or details_of(span).get("label")
        details = finding.scores, finding.opinions, finding.evidence
        set_details(span, *details, is_walk=finding.is_walk, label=label, marks=marks)
        aspects.append(span)
    for key, spans in ((SPANS_KEY, aspects), (STATEMENTS_KEY, statements)):
        doc.spans[key] = AnchoredSpans(doc, key, sorted(spans, key=lambda s: (s.start, s.end)))


def _split_tokens(doc: Doc, findings: list[Finding]) -> None:
    """Free the found words from markup that they share a token with, as in `food</p><p>rude`."""
    ranges = [r for f in findings for r in (f.aspect or f.clause, f.clause, *(f.opinions or ()))]
    if all(doc.char_span(*words) is not None for words in ranges):
        return
    edges = sorted({edge for words in ranges for edge in words})
    parsed = doc.has_annotation("DEP")
    sentence_starts = {token.idx: token.is_sent_start for token in doc}
    with doc.retokenize() as retokenizer:
        for token in doc:
            start, end = token.idx, token.idx + len(token)
            if inner := edges[bisect_right(edges, start) : bisect_left(edges, end)]:
                words = [
                    token.text[a - start : b - start] for a, b in pairwise([start, *inner, end])
                ]
                first = (token, 0) if token.head == token else token.head
                heads = [first, *((token, 0 if parsed else i) for i in range(1, len(words)))]
                retokenizer.split(token, words, heads)  # type: ignore[arg-type]
    if not parsed:
        # Splitting resets them.
        new = False if any(value is False for value in sentence_starts.values()) else None
        values = {True: 1, False: -1, None: 0}
        column = [values[sentence_starts.get(token.idx, new)] for token in doc]
        doc.from_array(["SENT_START"], np.array(column).astype(np.uint64))  # type: ignore[arg-type]
    for group in doc.spans.values():
        realign(group)
