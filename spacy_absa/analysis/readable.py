"""The part of a review that the model reads, with the way back to the review's own offsets."""

import re

from ..files.decoding import SURROGATE
from ..text.edits import Cleaned
from ..text.english import ORIGINAL, TRANSLATED
from ..text.language import foreign_language
from ..text.markup import clean

# Control characters and no-break spaces, which would be tokens or stick to words.
_SPACE_LIKE = re.compile("[\x00-\x08\x0e-\x1f\xa0\u2007\u202f]")
# spaCy's tokenizer takes quadratic time in the length of what stands between two spaces.
_AFTER_MANY_SIGNS = re.compile(r"(?<=[^\w\s]{40})[^\w\s]+")
_UNSPACED = 100
_FAR_FROM_A_SPACE = re.compile(rf"(?<=\S{{{_UNSPACED}}})(?=\S)")


def readable(text: str) -> Cleaned:
    cleaned = _one_half(clean(_SPACE_LIKE.sub(" ", SURROGATE.sub("\ufffd", text))))
    if max(map(len, cleaned.text.split()), default=0) <= 40:
        return cleaned
    return _spaced(cleaned.sub(_AFTER_MANY_SIGNS, lambda _: "\n\n"))


def language_of(text: str) -> str | None:
    """The language of what the model reads, unless it is English."""
    return foreign_language(_one_half(clean(text)).text)


def _one_half(cleaned: Cleaned) -> Cleaned:
    """Google gives a review with its translation, in either order. The English one is kept."""
    text = cleaned.text
    if (mark := text.find(TRANSLATED)) < 0:
        return cleaned
    start = mark + len(TRANSLATED)
    if (after := text.find(ORIGINAL, start)) < 0:
        translation, original = slice(start, None), slice(mark)
    else:
        translation, original = slice(start, after), slice(after + len(ORIGINAL), None)
    from_english = foreign_language(text[translation]) and not foreign_language(text[original])
    whole = [half for half in (translation, original) if text[half].strip()] or [translation]
    kept = whole[-1] if from_english else whole[0]
    return Cleaned(text[kept], cleaned.starts[kept], cleaned.ends[kept])


def _spaced(cleaned: Cleaned) -> Cleaned:
    last = 0

    def space(match: re.Match[str]) -> str:
        nonlocal last
        at = match.start()
        in_word = match.string[at - 1 : at + 1].isalnum()
        if at - last < (2 if in_word else 1) * _UNSPACED:
            return ""
        last = at
        return " "

    return cleaned.sub(_FAR_FROM_A_SPACE, space)
