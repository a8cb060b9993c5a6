"""Mends what a model would misread: mis-decoded text, styled letters and missing spaces."""

import re
import unicodedata

from .edits import Cleaned
from .english import OPENERS

# With the letters beside it, by which ftfy tells a wrong decoding from an accent.
_NOT_ASCII = re.compile(r"[A-Za-z]?[^\x00-\x7f]{2,200}[A-Za-z]?")
_STYLED = re.compile(r"[^\x00-\xff]")
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_ADDRESS = r"(?:https?://|www\.)\S+|\.(?:com|org|net|edu|gov|co|uk|io|exe|pdf|jpg|js)\b"
# "tasty.staff", "Food:4/5" and "Ambience- good" would each have a word stuck in a longer token.
_GLUED = re.compile(
    rf"""
    (?P<address>{_ADDRESS})
    | (?<=[^\W\d]{{2}}[.!?;:)]) (?=[^\W\d]{{2}}|[iIaA]\ )
    | (?<=[^\W\d]{{2}}) (?=[-:–]+\ ?\d+(?:\.\d)?\ ?/|:?[-–]\s|\(\w\w)
    | (?<=[^\W\d][-:–]) (?=\d+(?:\.\d)?\ ?/)
    """,
    re.VERBOSE,
)
# Scrapers join a page's parts with nothing between them: "lumpyThe mattress".
_JOINT = r"(?<=[a-z\d])(?=[A-Z][a-z]|[IA] [a-z]|I['’][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z])"
_JOINED = re.compile(rf"(?P<address>{_ADDRESS}|[@#][\w.]+)|{_JOINT}")
_WORD_BEFORE, _WORD_AFTER = re.compile(r"[A-Z]?[a-z]*\Z"), re.compile(r"[A-Z][a-z]*")
_LONGEST_WORD = 30


def repair(cleaned: Cleaned) -> Cleaned:
    """A mended copy of `cleaned`, whose markup is already hidden."""
    if not cleaned.text.isascii():
        from ftfy import fix_encoding

        cleaned = cleaned.sub(_NOT_ASCII, lambda match: fix_encoding(match[0]))
        cleaned = cleaned.sub(_INVISIBLE, lambda _: "").sub(_STYLED, _plain_letter)
    return cleaned.sub(_GLUED, lambda match: match["address"] or " ").sub(_JOINED, _parted)


def _parted(match: re.Match[str]) -> str:
    """A line break, unless the two words may be one name, such as iPhone or PlayStation."""
    if match["address"]:
        return match[0]
    text, at = match.string, match.start()
    before = _WORD_BEFORE.search(text, max(at - _LONGEST_WORD, 0), at)
    after = _WORD_AFTER.match(text, at)
    assert before and after
    plain = len(before[0]) > 2 and (before[0].islower() or before[0] in OPENERS)
    return "\n" if plain or after[0] in OPENERS else ""


def _plain_letter(match: re.Match[str]) -> str:
    """NFKC would also spell out signs such as ™, which then stick to a word."""
    plain = unicodedata.normalize("NFKC", match[0])
    return plain if plain.isalnum() and (len(plain) == 1 or match[0].isalpha()) else match[0]
