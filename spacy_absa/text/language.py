"""Guesses the language of a text that is not English, and drops a translation's other half."""

import unicodedata
from functools import cache
from typing import Any

from . import english
from .edits import Cleaned
from .markup import clean

_SAMPLE = 300
# Short English, such as "too gud", looks up to 70 times likelier in another language.
_MIN_ODDS = 80
# "yum falafel" and "khaki" look far likelier still.
_FEW_WORDS = 2
_NO_LANGUAGE = "zxx"


def foreign_language(text: str) -> str | None:
    """A code such as "de". None for English, and where the text is too short to tell."""
    sample = unicodedata.normalize("NFKC", text[:_SAMPLE])
    words = english.words(sample)
    letters = [letter for word in words for letter in word if letter.isalpha()]
    if not letters or (len(words) <= _FEW_WORDS and all(map(str.isascii, letters))):
        return None
    # Loading the identifier takes most of a second and 120 MB, which plain English is spared.
    latin = 2 * sum(map(str.isascii, letters)) > len(letters)
    if latin and 6 * sum(word in english.COMMON for word in words) >= len(words):
        return None
    ranked = dict(_identifier().rank(sample))
    best = next(iter(ranked))
    sure = ranked[best] > _MIN_ODDS * ranked[english.LANGUAGE] and best != _NO_LANGUAGE
    return best if sure else None


def looks_foreign(text: str) -> bool:
    return foreign_language(text) is not None


def language_of(text: str) -> str | None:
    """The language of what a model reads of a review, given as `text`, unless it is English."""
    return foreign_language(english_half(clean(text)).text)


def english_half(cleaned: Cleaned) -> Cleaned:
    """Google gives a review with its translation, in either order. The English one is kept."""
    text = cleaned.text
    if (mark := text.find(english.TRANSLATED)) < 0:
        return cleaned
    start = mark + len(english.TRANSLATED)
    if (after := text.find(english.ORIGINAL, start)) < 0:
        translation, original = slice(start, None), slice(mark)
    else:
        translation, original = slice(start, after), slice(after + len(english.ORIGINAL), None)
    from_english = foreign_language(text[translation]) and not foreign_language(text[original])
    whole = [half for half in (translation, original) if text[half].strip()] or [translation]
    kept = whole[-1] if from_english else whole[0]
    return Cleaned(text[kept], cleaned.starts[kept], cleaned.ends[kept])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
