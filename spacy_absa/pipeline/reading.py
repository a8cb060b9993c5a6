"""The Doc that the model reads: the given one, or a copy without markup and damage."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..ml.batch import Range
from ..text.edits import Cleaned
from ..text.markup import clean
from ..text.repair import repair
from ..text.sentences import sentence_starts
from .groups import covering

# What a tokenizer that goes by spaces leaves stuck to its neighbours.
_STUCK = re.compile(
    r"""(
    [\u3001-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff1f]   # a Chinese or Japanese character
    | [\u0e01-\u0e5b][\u0e31\u0e33-\u0e3a\u0e47-\u0e4e]*     # a Thai letter with its marks
    | \b[^\W\d]{1,4}['’](?=[^\W\d]{3})                       # an elided article: l'accueil
    )""",
    re.VERBOSE,
)
_BULLET = re.compile(r"\n[^\S\n]*[^\w\s]")
_OWN_SEGMENTERS = ("ja", "th", "zh")


@dataclass
class Reading:
    doc: Doc
    cleaned: Cleaned

    @classmethod
    def as_given(cls, doc: Doc) -> "Reading":
        return cls(doc, Cleaned.of(doc.text))

    def tokens(self, start: int, end: int) -> Range | None:
        """The tokens for characters of the given text; None if they were all markup."""
        first, last = self.cleaned.cleaned_range(start, end)
        if not self.cleaned.text[first:last].strip():
            return None
        span = covering(self.doc, first, last)
        return span.start, span.end


def finer(doc: Doc) -> Doc:
    """The Doc, or a copy with more tokens, so that a result may start wherever a word does."""
    if doc.lang_ in _OWN_SEGMENTERS or not _STUCK.search(doc.text):
        return doc
    words, spaces = [], []
    for token in doc:
        parts = list(filter(None, _STUCK.split(token.text)))
        words += parts
        spaces += [False] * (len(parts) - 1) + [bool(token.whitespace_)]
    return Doc(doc.vocab, words, spaces)


def cleaned_reading(doc: Doc, tokenizer: Callable[[str], Doc], repairs: bool) -> Reading:
    text = doc.text
    shown = clean(text)
    cleaned = repair(shown) if repairs else shown
    read = doc if cleaned.text == text else tokenizer(cleaned.text)
    reading = Reading(finer(read) if repairs else read, cleaned)
    # Sentences that were split with the markup in them are no use.
    if shown.text == text and doc.has_annotation("SENT_START"):
        if reading.doc is not doc:
            ranges = (reading.tokens(each.start_char, each.end_char) for each in doc.sents)
            _set_sentences(reading.doc, {tokens[0] for tokens in ranges if tokens})
    elif repairs and _BULLET.search(cleaned.text):
        reading.doc = finer(tokenizer(cleaned.text))
        words = [token.text for token in reading.doc]
        _set_sentences(reading.doc, set(sentence_starts(words, bullets=True)))
    return reading


def _set_sentences(doc: Doc, starts: set[int]) -> None:
    # At once, since setting one token's `is_sent_start` reads every token of the Doc.
    column = np.array([1 if i == 0 or i in starts else -1 for i in range(len(doc))])
    doc.from_array(["SENT_START"], column.astype(np.uint64))  # type: ignore[arg-type]
