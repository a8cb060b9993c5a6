"""Labelled texts to and from spaCy's Docs."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ...pipeline.records import (
    JUDGED_KEY,
    SPANS_KEY,
    UNKNOWN_KEY,
    covering,
    known_opinions,
    set_details,
)
from .records import Dropped, Label, LabelledText


def to_doc(nlp: Language, labelled: LabelledText) -> Doc:
    """A reference Doc. Tokens are cut where a label ends inside one, so offsets stay exact."""
    text = labelled.text
    edges = sorted({edge for label in labelled.labels for pair in label.ranges for edge in pair})
    words, spaces = [], []
    for token in nlp.make_doc(text):
        end = token.idx + len(token)
        cuts = [token.idx, *(edge for edge in edges if token.idx < edge < end), end]
        words += [text[a:b] for a, b in pairwise(cuts)]
        spaces += [False] * (len(cuts) - 2) + [bool(token.whitespace_)]
    doc = Doc(nlp.vocab, words=words, spaces=spaces)
    groups: dict[str, list[Span]] = {SPANS_KEY: []}
    for label in labelled.labels:
        span = covering(doc, label.start, label.end, label.polarity)
        if label.scores or label.opinions is not None:
            set_details(span, label.scores, label.opinions)
        groups.setdefault(SPANS_KEY if label.findable else JUDGED_KEY, []).append(span)
    if not labelled.complete:
        groups[UNKNOWN_KEY] = [doc[:]]
    for key, spans in groups.items():
        doc.spans[key] = spans
    return doc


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
    labels = []
    for key in (SPANS_KEY, JUDGED_KEY):
        for span in doc.spans.get(key, ()):
            opinions = known_opinions(span)
            ranges = None if opinions is None else tuple(opinions)
            labels.append(
                Label(span.start_char, span.end_char, span.label_, ranges, key == SPANS_KEY)
            )
    return LabelledText(doc.text, labels, place, complete=UNKNOWN_KEY not in doc.spans)
