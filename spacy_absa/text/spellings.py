"""Spellings of one thing: price and Prices, wifi and Wi-Fi, flavor and flavours."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Mapping

_ARTICLE = re.compile(r"^(?:the|an?|my|our|their) +(?=\w\w)")
_IGNORED = re.compile(r"[\s\-‐-―_.,;:!?/*'’\"“”()\u0300-\u036f\u200b-\u200d]+")
_REGIONAL = [
    (re.compile(r"(?<=\w{3})our(?=s?\b)"), "or"),
    (re.compile(r"(?<=\w\w)tre(?=s?\b)"), "ter"),
    (re.compile(r"\bambiance\b"), "ambience"),
    (re.compile("&"), "and"),
]
_PLURAL = [
    (re.compile(r"(?<=.[^s])s$"), ""),
    (re.compile(r"(?<=.)ies$"), "y"),
    (re.compile(r"(s|x|z|ch|sh|o)es$"), r"\1"),
    (re.compile(r"ves$"), "f"),
    (re.compile(r"ves$"), "fe"),
    (re.compile(r"(?<=...)men$"), "man"),
]


def _fold(text: str) -> str:
    folded = _ARTICLE.sub("", unicodedata.normalize("NFKD", text).casefold().strip())
    for pattern, replacement in _REGIONAL:
        folded = pattern.sub(replacement, folded)
    return _IGNORED.sub("", folded) or text


def _singular(word: str, known: Container[str]) -> str:
    """Only a singular that someone wrote counts, which spares "fries" and "bus"."""
    forms = (pattern.sub(ending, word) for pattern, ending in _PLURAL if pattern.search(word))
    return next((form for form in forms if form in known), word)


def spelling_keys(texts: Iterable[str]) -> dict[str, str]:
    """Give each text a key that it shares with its other spellings."""
    folded = {text: _fold(text) for text in texts}
    known = set(folded.values())
    return {text: _singular(word, known) for text, word in folded.items()}


def usual_spelling(counts: Mapping[str, int]) -> str:
    """The commonest spelling, not counting the capital that starts a sentence."""
    merged: Counter[str] = Counter()
    for text, count in counts.items():
        merged[text.lower() if text == text.capitalize() else text] += count
    return min(merged, key=lambda text: (-merged[text], len(text), not text.islower(), text))
