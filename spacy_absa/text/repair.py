"""Mends what a model would misread: mis-decoded text, styled letters and missing spaces."""

import re
import unicodedata

from .edits import Cleaned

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


def repair(cleaned: Cleaned) -> Cleaned:
    if not cleaned.text.isascii():
        from ftfy import fix_encoding

        cleaned = cleaned.sub(_NOT_ASCII, lambda match: fix_encoding(match[0]))
        cleaned = cleaned.sub(_INVISIBLE, lambda _: "").sub(_STYLED, _plain_letter)
    return cleaned.sub(_GLUED, lambda match: match["address"] or " ")


def _plain_letter(match: re.Match[str]) -> str:
    """NFKC would also spell out signs such as ™, which then stick to a word."""
    plain = unicodedata.normalize("NFKC", match[0])
    return plain if plain.isalnum() and (len(plain) == 1 or match[0].isalpha()) else match[0]
