"""Fills what a labelled file leaves open from the starting model, so that it forgets less."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.training import Example

from ...ml.batch import Range
from ...pipeline.groups import covering
from ...pipeline.stored import SPANS_KEY, UNKNOWN_KEY, known_opinions
from ..corpus.docbin import to_doc
from ..corpus.records import Label, LabelledText


def find_unlisted(nlp: Language, texts: Sequence[LabelledText]) -> list[list[Range]]:
    """For each text, the aspects that the model finds and that no label touches."""
    return [
        [
            (span.start_char, span.end_char)
            for span in doc.spans[SPANS_KEY]
            if not any(a.start < span.end_char and span.start_char < a.end for a in text.labels)
        ]
        for text, doc in zip(texts, nlp.pipe(text.text for text in texts), strict=True)
    ]


def looks_partial(texts: Sequence[LabelledText], unlisted: Sequence[list[Range]]) -> bool:
    """Whoever lists texts with no aspect has looked for them all."""
    listed = [len(text.labels) for text in texts]
    return all(listed) and sum(map(len, unlisted)) > sum(listed) / 2


def with_opinions(nlp: Language, texts: Sequence[LabelledText]) -> list[LabelledText]:
    """Give each label that marks no opinion words those that the model finds now.

    Otherwise the encoder would drift away under an opinion tagger that nothing trains.
    """
    docs = [nlp.make_doc(text.text) for text in texts]
    for doc, text in zip(docs, texts, strict=True):
        doc.spans[SPANS_KEY] = [covering(doc, label.start, label.end) for label in text.labels]
    filled = []
    for doc, text in zip(nlp.pipe(docs), texts, strict=True):
        labels = [
            _with_opinions(label, known_opinions(covering(doc, label.start, label.end)))
            for label in text.labels
        ]
        filled.append(replace(text, labels=labels))
    return filled


def _with_opinions(label: Label, found: list[Range] | None) -> Label:
    if label.opinions is not None or found is None:
        return label
    return replace(label, opinions=tuple(found))


def to_example(nlp: Language, text: LabelledText, unlisted: list[Range] | None = None) -> Example:
    """In an incomplete text, only the `unlisted` spans are left in doubt, where they are known.

    With all unlabelled words in doubt, the finder would only ever be told to find more.
    """
    reference = to_doc(nlp, text)
    if not text.complete and unlisted is not None:
        reference.spans[UNKNOWN_KEY] = [covering(reference, *span) for span in unlisted]
    return Example(nlp.make_doc(text.text), reference)
