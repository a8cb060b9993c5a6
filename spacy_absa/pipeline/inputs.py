"""What the model reads of one text: cleaned, tokenised and cut into sentences, each once."""

from collections.abc import Callable
from dataclasses import dataclass

from spacy.tokens import Doc

from ..ml.batch import Range, Sentence
from ..text.cleaning import clean_review
from ..text.edits import Cleaned
from ..text.markup import strip_markup
from ..text.surveys import is_placeholder
from .sentences import sentence_cuts, sentences_between
from .tokens import Starts, Tokens, own_starts, split_unspaced


@dataclass
class Input:
    """`aspects` are characters of the text as given. None asks the model to find them."""

    text: str  # as given
    cleaned: Cleaned
    tokens: Tokens  # of the cleaned text
    starts: Starts
    aspects: list[Range] | None = None
    asked: str | None = None  # the side that a survey's question asks for

    def token_range(self, start: int, end: int) -> Range | None:
        """The tokens for characters of the text as given; None if cleaning left none of them."""
        first, last = self.cleaned.cleaned_range(start, end)
        if not self.cleaned.text[first:last].strip():
            return None
        starts, ends = self.tokens.offsets.T
        return int(ends.searchsorted(first, "right")), int(starts.searchsorted(last))

    def given_tokens(self) -> list[Range] | None:
        """The tokens of each given aspect."""
        if self.aspects is None:
            return None
        ranges = []
        for start, end in self.aspects:
            if (own := self.token_range(start, end)) is None:
                raise ValueError(f"Cannot judge the aspect {self.text[start:end]!r}: it is blank.")
            ranges.append(own)
        return ranges

    def sentences(self) -> list[Sentence]:
        if self.aspects is None and is_placeholder(self.cleaned.text):
            return []
        given = self.given_tokens()
        cuts = sentence_cuts(self.tokens, self.starts, given or (), bullets=True)
        return sentences_between(self.tokens, cuts, given, self.asked, self.cleaned)


def as_given(doc: Doc, aspects: list[Range] | None = None, asked: str | None = None) -> Input:
    """For a model that needs what earlier pipes put on this very `doc`, such as its parse."""
    tokens = Tokens.of(doc)
    return Input(tokens.text, Cleaned.of(tokens.text), tokens, own_starts(doc), aspects, asked)


def from_doc(
    doc: Doc,
    tokenizer: Callable[[str], Doc],
    aspects: list[Range] | None = None,
    asked: str | None = None,
) -> Input:
    """The tokens of `doc` serve, unless cleaning changes its text: then `tokenizer` runs."""
    given = as_given(doc, aspects, asked)
    cleaned = clean_review(given.text)
    tokens = given.tokens if cleaned.text == given.text else Tokens.of(tokenizer(cleaned.text))
    own = Input(given.text, cleaned, split_unspaced(tokens), Starts(), aspects, asked)
    if not all(own.token_range(*aspect) for aspect in aspects or ()):
        return given
    # Sentences that were split with the markup in them are no use.
    if any(given.starts) and strip_markup(given.text) == given.text:
        own.starts = _moved_starts(given, own)
    return own


def from_cleaned(text: str, cleaned: Cleaned, doc: Doc, reads_text: bool) -> Input:
    """For a `doc` that was made of the `cleaned` form of `text`.

    `reads_text` says whether the model can do without what earlier pipes put on the Doc.
    """
    own = Input(text, cleaned, Tokens.of(doc), own_starts(doc))
    if reads_text and (tokens := split_unspaced(own.tokens)) is not own.tokens:
        moved = tokens.offsets[:, 0].searchsorted(own.tokens.offsets[own.starts.tokens, 0])
        own.tokens, own.starts = tokens, own.starts._replace(tokens=moved.tolist())
    return own


def _moved_starts(given: Input, own: Input) -> Starts:
    """The Doc's sentences in the cleaned tokens, and those that cleaning has pulled apart."""
    firsts = given.tokens.offsets[given.starts.tokens, 0].tolist()
    moved = [own.cleaned.cleaned_range(first, first)[0] for first in firsts]
    starts = own.tokens.offsets[:, 1].searchsorted(moved, "right").tolist()
    origins, offsets = own.cleaned.starts, own.tokens.offsets
    for i, word in enumerate(own.tokens.words):
        if word == "\n" and not given.text[origins[offsets[i, 0]]].isspace():
            starts.append(i + 1)
    return given.starts._replace(tokens=starts)
