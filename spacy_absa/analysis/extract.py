"""From raw texts to their aspects, as plain JSON."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..files.text import SURROGATE
from ..text.edits import Cleaned
from ..text.markup import clean

if TYPE_CHECKING:
    from spacy.language import Language

# About 18,000 words: far more than any real review.
MAX_CHARACTERS = 100_000

# Control characters and no-break spaces, which would be tokens or stick to words.
_SPACE_LIKE = re.compile("[\x00-\x08\x0e-\x1f\xa0\u2007\u202f]")

Aspects = list[dict[str, Any]]


def extract_aspects(nlp: "Language", texts: Iterable[str | None]) -> list[Aspects]:
    """Each text's `AspectPolarity.to_dict()`s; none for an empty or missing text.

    The model sees no HTML, and offsets point into the texts as given. The words of a batch are
    forgotten afterwards, so threads must not share `nlp`.
    """
    originals = [text or "" for text in texts]
    for text in originals:
        check_length(text)
    cleaned = [clean(_readable(text)) for text in originals]
    with nlp.memory_zone():
        found = [
            [aspect.to_dict() for aspect in doc._.aspect_polarities]
            for doc in nlp.pipe(each.text for each in cleaned)
        ]
    for original, each, aspects in zip(originals, cleaned, found, strict=True):
        for aspect in aspects:
            for span in (aspect, *aspect["opinions"]):
                _point_into(original, each, span)
    return found


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"a text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Split it into its reviews."
        )


def _readable(text: str) -> str:
    """A text of the same length, without what would trip the tokenizer."""
    return _SPACE_LIKE.sub(" ", SURROGATE.sub("\ufffd", text))


def _point_into(original: str, cleaned: Cleaned, span: dict[str, Any]) -> None:
    start, end = cleaned.original_range(span["start"], span["end"])
    span.update(text=original[start:end], start=start, end=end)
