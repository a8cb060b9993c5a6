"""A Doc's tokens as plain lists and arrays. Making a `Token` for each would take far longer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

# What a tokenizer that goes by spaces leaves stuck to its neighbours.
_STUCK = re.compile(
    r"""(
    [\u3001-\u30ff\u3400-\u9fff\uff01-\uff0f\uff1a-\uff1f]   # a Chinese or Japanese character
    | [\u0e01-\u0e5b][\u0e31\u0e33-\u0e3a\u0e47-\u0e4e]*     # a Thai letter with its marks
    | \b[^\W\d]{1,4}['’](?=[^\W\d]{3})                       # an elided article: l'accueil
    )""",
    re.VERBOSE,
)
_OWN_SEGMENTERS = ("ja", "th", "zh")


class Tokens(NamedTuple):
    doc: Doc
    text: str
    words: list[str]
    offsets: np.ndarray  # (tokens, 2): each one's characters

    @classmethod
    def of(cls, doc: Doc) -> "Tokens":
        strings = doc.vocab.strings
        keys, spaces = doc.to_array(["ORTH", "SPACY"]).T.tolist()
        words = [strings[key] for key in keys]
        text = "".join([word + " " * space for word, space in zip(words, spaces, strict=True)])
        return cls(doc, text, words, token_offsets(doc))


def token_offsets(doc: Doc) -> np.ndarray:
    """(tokens, 2): the first character of each token of `doc`, and the one after its last."""
    return doc.to_array(["IDX", "LENGTH"]).astype(np.int64).cumsum(1)


class Starts(NamedTuple):
    """The tokens that are known to start a sentence, and whether there are no others."""

    tokens: Sequence[int] = ()
    complete: bool = False


def own_starts(doc: Doc) -> Starts:
    """What earlier pipes set on `doc`. `Doc.from_docs` marks only where each of its parts began."""
    marks = doc.to_array("SENT_START").astype(np.int64)
    return Starts((np.flatnonzero(marks[1:] == 1) + 1).tolist(), bool((marks == -1).any()))


def split_unspaced(tokens: Tokens) -> Tokens:
    """`tokens`, or those of a new Doc with more, so that a result may start where a word does."""
    doc, text = tokens.doc, tokens.text
    if (text.isascii() and "'" not in text) or doc.lang_ in _OWN_SEGMENTERS:
        return tokens
    if not _STUCK.search(text):
        return tokens
    words, spaces = [], []
    for word, space in zip(tokens.words, doc.to_array("SPACY").tolist(), strict=True):
        parts = list(filter(None, _STUCK.split(word)))
        words += parts
        spaces += [False] * (len(parts) - 1) + [bool(space)]
    return Tokens.of(Doc(doc.vocab, words, spaces))
