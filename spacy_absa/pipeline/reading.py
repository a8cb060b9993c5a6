"""The Doc that the model reads: the given one, or a copy without markup and damage."""

from collections.abc import Callable
from dataclasses import dataclass

from spacy.tokens import Doc

from ..ml.batch import Range
from ..text.edits import Cleaned
from ..text.markup import clean
from ..text.repair import repair
from .groups import covering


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


def cleaned_reading(doc: Doc, tokenizer: Callable[[str], Doc], repairs: bool) -> Reading:
    text = doc.text
    shown = clean(text)
    cleaned = repair(shown) if repairs else shown
    if cleaned.text == text:
        return Reading(doc, cleaned)
    reading = Reading(tokenizer(cleaned.text), cleaned)
    # Sentences that were split with the markup in them are no use.
    if shown.text == text and doc.has_annotation("SENT_START"):
        for token in reading.doc[1:]:
            token.is_sent_start = False
        for sentence in doc.sents:
            if tokens := reading.tokens(sentence.start_char, sentence.end_char):
                reading.doc[tokens[0]].is_sent_start = True
    return reading
