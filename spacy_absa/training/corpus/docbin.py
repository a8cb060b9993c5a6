"""Labelled texts to and from spaCy's Docs."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ...nn.marks import REQUEST, VAGUE
from ...pipeline.groups import covering
from ...pipeline.scorer import CATEGORIES_KEY
from ...pipeline.stored import (
    ASKED_KEY,
    JUDGED_KEY,
    SPANS_KEY,
    STATEMENTS_KEY,
    UNKNOWN_KEY,
    UNKNOWN_STATEMENTS_KEY,
    clauses_by_aspect,
    details_of,
    is_request,
    known_opinions,
    set_details,
    statement_span,
    unnamed_spans,
)
from .records import Dropped, Label, LabelledText


def to_doc(nlp: Language, labelled: LabelledText) -> Doc:
    """A reference Doc. Tokens are cut where a label ends inside one, so offsets stay exact."""
    text = labelled.text
    ranges = [pair for label in labelled.statements for pair in (*label.ranges, label.clause or ())]
    edges = sorted({edge for pair in ranges for edge in pair})
    words, spaces = [], []
    for token in nlp.make_doc(text):
        end = token.idx + len(token)
        cuts = [token.idx, *(edge for edge in edges if token.idx < edge < end), end]
        words += [text[a:b] for a, b in pairwise(cuts)]
        spaces += [False] * (len(cuts) - 2) + [bool(token.whitespace_)]
    doc = Doc(nlp.vocab, words=words, spaces=spaces)
    groups: dict[str, list[Span]] = {SPANS_KEY: []}
    statements = []
    for label in labelled.labels:
        span = covering(doc, label.start, label.end, label.polarity)
        _set_details(span, label, named=True)
        groups.setdefault(SPANS_KEY if label.findable else JUDGED_KEY, []).append(span)
        if label.clause or label.topic:
            clause = label.clause or label.ranges[0]
            statements.append(statement_span(doc, clause, span, label.polarity, label.topic))
    for label in labelled.unnamed or ():
        statements.append(statement_span(doc, label.ranges[0], None, label.polarity, label.topic))
        _set_details(statements[-1], label, named=False)
    if statements or labelled.unnamed is not None:
        groups[STATEMENTS_KEY] = statements
    if statements and labelled.unnamed is None:
        groups[UNKNOWN_STATEMENTS_KEY] = [doc[:]]
    if not labelled.complete:
        groups[UNKNOWN_KEY] = [doc[:]]
    for key, spans in groups.items():
        doc.spans[key] = spans
    if labelled.categories:
        doc.user_data[CATEGORIES_KEY] = labelled.categories
    if labelled.asked:
        doc.user_data[ASKED_KEY] = labelled.asked
    return doc


def _set_details(span: Span, label: Label, named: bool) -> None:
    marks = {REQUEST: label.request, VAGUE: label.vague if label.gist is None else not label.gist}
    others: dict[str, Any] = {
        "marks": {name: float(value) for name, value in marks.items() if value is not None},
        "no_clause": label.clause is None and bool(label.topic or not named),
        "topic_scores": label.topic_scores,
        "meaning": label.meaning,
    }
    if label.scores or label.opinions is not None or any(others.values()):
        set_details(span, label.scores, label.opinions, named=named, **others)


def blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise ValueError(f"`lang={lang}`: {error}") from None


def write_texts(texts: Iterable[LabelledText], path: Path, lang: str = "en") -> None:
    nlp = blank(lang)
    write_docs((to_doc(nlp, text) for text in texts), path)


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(attrs=["ORTH"], docs=docs, store_user_data=True).to_disk(path)


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    try:
        return list(DocBin(store_user_data=True).from_disk(path).get_docs(vocab))
    except (ValueError, KeyError, TypeError, zlib.error):
        raise ValueError(f"{path} is not a readable DocBin.") from None


def read_docbin(path: Path, dropped: Dropped) -> Iterator[LabelledText]:
    for number, doc in enumerate(read_docs(path, Vocab()), 1):
        place = f"Doc {number}"
        if SPANS_KEY in doc.spans:
            yield from_doc(doc, place)
        else:
            dropped.add(f"no span group {SPANS_KEY!r}", place)


def from_doc(doc: Doc, place: str = "") -> LabelledText:
    clauses = clauses_by_aspect(doc.spans.get(STATEMENTS_KEY, ()))
    labels = [
        _label(span, clauses.get((span.start_char, span.end_char)), findable=key == SPANS_KEY)
        for key in (SPANS_KEY, JUDGED_KEY)
        for span in doc.spans.get(key, ())
    ]
    unnamed = None
    if STATEMENTS_KEY in doc.spans and UNKNOWN_STATEMENTS_KEY not in doc.spans:
        unnamed = [_label(span, span, named=False) for span in unnamed_spans(doc)]
    categories = [(topic, polarity) for topic, polarity in doc.user_data.get(CATEGORIES_KEY, ())]
    complete, asked = UNKNOWN_KEY not in doc.spans, doc.user_data.get(ASKED_KEY)
    return LabelledText(doc.text, labels, place, complete, unnamed, categories, asked)


def _label(span: Span, clause: Span | None, named: bool = True, findable: bool = True) -> Label:
    opinions = known_opinions(span, named)
    ranges = None if opinions is None else tuple(opinions)
    label = Label(span.start_char, span.end_char, span.label_, ranges, findable)
    if is_request(span if clause is None else clause, span if named else None):
        label = replace(label, request=True)
    if clause is None:
        return label
    known = not details_of(span, named).get("no_clause")
    words = (clause.start_char, clause.end_char) if known else None
    return replace(label, clause=words, topic=clause.id_ or None)
