"""Turns labelled Examples into training targets."""

from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import logger
from spacy.vocab import Vocab

from ..ml.batch import Gold, Range, Sentence, Target, Task
from ..nn.marks import REQUEST, SIDES
from ..nn.tagging import OUTSIDE, UNKNOWN, to_tags
from .groups import covering
from .sentences import to_sentences
from .stored import (
    ASKED_KEY,
    JUDGED_KEY,
    SPANS_KEY,
    STATEMENTS_KEY,
    UNKNOWN_KEY,
    UNKNOWN_STATEMENTS_KEY,
    clauses_by_aspect,
    details_of,
    known_opinions,
    known_scores,
    unnamed_spans,
)

LOST_SPANS = (
    "With `max_length` or `gold_preproc`, spacy.Corpus.v1 drops the spans of each Doc that it "
    "cuts. The `max_length` of spacy_absa.Corpus.v1 keeps them."
)


def labelled_spans(reference: Doc) -> list[Span]:
    return [*reference.spans.get(SPANS_KEY, ()), *reference.spans.get(JUDGED_KEY, ())]


def marks_unnamed(reference: Doc) -> bool:
    """Whether someone looked for the verdicts that name no aspect."""
    return STATEMENTS_KEY in reference.spans and UNKNOWN_STATEMENTS_KEY not in reference.spans


def read_task(examples: Iterable[Example], vocab: Vocab) -> Task:
    examples = list(examples)
    references = [example.reference for example in examples]
    if 0 < (bare := sum(SPANS_KEY not in doc.spans for doc in references)) < len(references):
        logger.warning(
            f"{bare} of {len(references)} training Docs have no doc.spans[{SPANS_KEY!r}], and "
            f"teach the aspect model nothing. {LOST_SPANS}"
        )
    spans = [(span, True) for doc in references for span in labelled_spans(doc)]
    spans += [(span, False) for doc in references for span in unnamed_spans(doc)]
    for span, _ in spans:
        if not span.label:
            raise ValueError(f"The training aspect {span.text!r} has no polarity as its label.")
    details = [details_of(*pair) for pair in spans]
    topics = {span.id_ for doc in references for span in doc.spans.get(STATEMENTS_KEY, ())}
    topics.update(*(each.get("topic_scores", ()) for each in details))

    def sentences(labels: list[str]) -> list[Sentence]:
        return [sentence for example in examples for sentence in gold_sentences(example, labels)]

    return Task(
        labels=sorted({span.label_ for span, _ in spans}),
        opinions=any(each.get("opinions") for each in details),
        vector_width=vocab.vectors_length,
        sentences=sentences,
        statements=not all(named for _, named in spans),
        topics=sorted(topics - {""}),
        meanings=max((len(v) for v in map(_meaning, details) if v is not None), default=0),
        requests=any(each.get("marks", {}).get(REQUEST) for each in details),
    )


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
    tags = to_tags(_ranges(example, reference.spans[SPANS_KEY]), len(example.predicted))
    _leave_open(tags, _ranges(example, reference.spans.get(UNKNOWN_KEY, ())))

    clauses = clauses_by_aspect(reference.spans.get(STATEMENTS_KEY, ()))
    named = {
        _tokens(example, span): (span, clauses.get((span.start_char, span.end_char)))
        for span in labelled_spans(reference)
    }
    unnamed = {_tokens(example, span): span for span in unnamed_spans(reference)}
    sentences = to_sentences(example.predicted, named)
    for sentence in sentences:
        first, last = sentence.start, sentence.end
        sentence.asked = reference.user_data.get(ASKED_KEY)
        own = [named[first + start, first + end] for start, end in sentence.aspects or ()]
        touching = sorted(key for key in unnamed if key[0] < last and first < key[1])
        # A rough place that runs over several sentences does not say which holds the verdict.
        placed = [
            unnamed[start, end]
            for start, end in touching
            if _has_clause(unnamed[start, end], False) or (first <= start and end <= last)
        ]
        gold = sentence.gold = Gold(
            tags=tags[first:last],
            clause_tags=[UNKNOWN] * len(sentence),
            unnamed_tags=[UNKNOWN] * len(sentence),
            named=[_target(example, sentence, labels, *pair, named=True) for pair in own],
            unnamed=[_target(example, sentence, labels, s, s, named=False) for s in placed],
        )
        if marks_unnamed(reference) and len(placed) == len(touching):
            known = all(clause is not None and _has_clause(span, True) for span, clause in own)
            known = known and (not own or all(_has_clause(span, False) for span in placed))
            _tag_clauses(gold, known, complete=UNKNOWN_KEY not in reference.spans)
            if UNKNOWN not in gold.tags:
                gold.marks |= _sides(gold, labels)
    return sentences


def with_labelled_sides(sentence: Sentence, labels: list[str]) -> Sentence:
    """Even where other verdicts may go unlabelled, a label shows that its side is taken.

    Otherwise a trained model's view of the whole sentence would go on overruling the label.
    """
    assert sentence.gold
    sides = _sides(sentence.gold, labels)
    sentence.gold.marks |= {side: chance for side, chance in sides.items() if chance > 0.5}
    return sentence


def _sides(gold: Gold, labels: list[str]) -> dict[str, float]:
    targets = gold.named + gold.unnamed
    return {
        side: max((target.scores[labels.index(side)] for target in targets), default=0.0)
        for side in SIDES
        if side in labels
    }


def _tag_clauses(gold: Gold, clauses_known: bool, complete: bool) -> None:
    length = len(gold.tags)
    gold.unnamed_tags = to_tags([target.clause for target in gold.unnamed], length)
    if clauses_known:
        gold.clause_tags = to_tags(sorted(t.clause for t in gold.named + gold.unnamed), length)
    if not complete:
        for tags in (gold.clause_tags, gold.unnamed_tags):
            _leave_open(tags, [(0, length)])


def _leave_open(tags: list[int], ranges: list[Range]) -> None:
    for start, end in ranges:
        tags[start:end] = [UNKNOWN if tag == OUTSIDE else tag for tag in tags[start:end]]


def _tokens(example: Example, span: Span) -> Range:
    return aligned(example, span.start_char, span.end_char)


def _ranges(example: Example, spans: Iterable[Span]) -> list[Range]:
    return [_tokens(example, span) for span in spans]


def _has_clause(span: Span, named: bool) -> bool:
    return not details_of(span, named).get("no_clause")


def _meaning(details: dict) -> np.ndarray | None:
    return np.frombuffer(details["meaning"], np.float16) if "meaning" in details else None


def _target(
    example: Example,
    sentence: Sentence,
    labels: list[str],
    span: Span,
    clause: Span | None,
    named: bool,
) -> Target:
    def within(words: Span) -> Range:
        start, end = _tokens(example, words)
        return max(start - sentence.start, 0), min(end - sentence.start, len(sentence))

    details, opinions = details_of(span, named), known_opinions(span, named)
    opinion_tags = [UNKNOWN] * len(sentence)
    if opinions is not None:
        tags = to_tags([aligned(example, *words) for words in opinions], len(example.predicted))
        opinion_tags = tags[sentence.start : sentence.end]
    topic = {clause.id_: 1.0} if clause is not None and clause.id else {}
    known = clause is not None and _has_clause(span, named)
    return Target(
        aspect=within(span),
        clause=within(clause) if clause is not None and known else (0, len(sentence)),
        scores=_distribution(span, labels, named),
        opinion_tags=opinion_tags,
        topics=details.get("topic_scores", topic),
        meaning=_meaning(details),
        marks=details.get("marks", {}),
    )


def _distribution(span: Span, labels: list[str], named: bool) -> list[float]:
    if span.label_ not in labels:
        raise ValueError(
            f"The label {span.label_!r} of {span.text!r} is not one of the model's ({labels}). "
            "Initialize the pipe with examples of every label."
        )
    # Where another model labelled the text, its probabilities are the target.
    scores = known_scores(span, named) or {span.label_: 1.0}
    return [scores.get(label, 0.0) for label in labels]
