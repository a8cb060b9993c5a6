"""The one step from a review as given to the text that a model reads."""

import re

from .edits import Cleaned
from .english import OPEN_ENDS
from .language import english_half
from .markup import clean
from .repair import repair

# About 18,000 words: far more than any real review.
MAX_CHARACTERS = 100_000

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
# All white space but a plain space between two words.
_ODD_SPACE = re.compile(r"^\s+|\s\s+|[^\S ]| \Z")
_LAST_WORD = re.compile(r"[\w'’]+\Z")
_GOES_ON = re.compile(r"""[$£€"'“‘(]?\w""")
_QUANTITY = re.compile(r"(?<=[a-z]\s)\s*\d+ [a-z]")
_LONGEST_WORD = 12
# spaCy's tokenizer takes quadratic time in the length of what stands between two spaces.
_MOST_SIGNS, _UNSPACED = 40, 100
_AFTER_MANY_SIGNS = re.compile(rf"(?<=[^\w\s]{{{_MOST_SIGNS}}})[^\w\s]+")
_FAR_FROM_A_SPACE = re.compile(rf"(?<=\S{{{_UNSPACED}}})(?=\S)")


def check_length(text: str) -> None:
    """Refuse a `text` that is too long to be one review."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"a text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Split it into its reviews."
        )


def clean_review(text: str) -> Cleaned:
    """`text` without markup, damage or odd spacing, and with the way back to its own offsets."""
    cleaned = repair(english_half(clean(_CONTROL.sub(" ", _SURROGATE.sub("\ufffd", text)))))
    if max(map(len, cleaned.text.split()), default=0) > _MOST_SIGNS:
        cleaned = _spaced(cleaned.sub(_AFTER_MANY_SIGNS, lambda _: "\n\n"))
    return cleaned.sub(_ODD_SPACE, _plain_space)


def _plain_space(match: re.Match[str]) -> str:
    """A line break stays only where it may end a sentence."""
    text, (start, end) = match.string, match.span()
    if start == 0 or end == len(text):
        return ""
    breaks = len(f"{match[0]}.".splitlines()) - 1
    if not breaks or (breaks == 1 and (text[end].islower() or _QUANTITY.match(text, start + 1))):
        return " "
    last = _LAST_WORD.search(text, max(start - _LONGEST_WORD, 0), start)
    unfinished = last and last[0] != "A" and last[0].lower().replace("’", "'") in OPEN_ENDS
    if unfinished and (text[end].islower() or (breaks == 1 and _GOES_ON.match(text, end))):
        return " "
    return "\n" * min(breaks, 2)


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
