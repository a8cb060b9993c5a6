"""A labelled review's sentences, and the keys by which copies of them are known."""

from collections.abc import Iterator
from functools import cache

import spacy
from spacy.language import Language

from spacy_absa.pipeline.sentences import split
from spacy_absa.training.corpus.records import LabelledText
from spacy_absa.training.corpus.split import text_key


@cache
def english() -> Language:
    return spacy.blank("en")


def sentences_of(review: LabelledText) -> Iterator[LabelledText]:
    """An aspect whose verdict stands in another sentence loses its label."""
    doc = english().make_doc(review.text)
    for first, last in split(doc):
        start, end = doc[first:last].start_char, doc[first:last].end_char
        labels = [
            label.shifted(-start)
            for label in review.labels
            if all(start <= a and b <= end for a, b in label.ranges)
        ]
        yield LabelledText(review.text[start:end], labels)


def keys_of(text: LabelledText) -> set[str]:
    return {text_key(part.text) for part in (text, *sentences_of(text))} - {""}
