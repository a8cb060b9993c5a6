"""Reads a column of stars, however they are spelled."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_RATING = re.compile(
    rf"(?:[^\W\d]+:? ){{0,3}}(?P<value>{_NUMBER})"
    rf"(?:(?: stars?)?(?: ?/ ?| (?:out of|of|von|sur|de|su|van) )(?P<top>{_NUMBER}))?\D*"
)
_STARS = re.compile("[★⭐☆\ufe0f ]+")
_WORDS = ("one", "two", "three", "four", "five")
# As in "On a scale of 0-10", "from 1 (poor) to 7" and "Score out of 10".
_ASKED_SCALE = re.compile(
    r"\b(?P<low>[01]) ?(?:\([^()]*\) ?)?(?:[-–]|to) ?(?P<top>[3-9]|10|100)\b|out of (?P<of>5|10)\b"
)
# A few codes such as 99 for "no answer" do not make a larger scale.
_WITHIN_SCALE = 0.9
# Among so many ratings out of 5, some are 5.
_MANY = 50


@dataclass
class Ratings:
    # NaN where a review has none.
    values: np.ndarray
    top: float
    # The values that are neither blank nor a rating.
    unread: list[str]

    @property
    def rated(self) -> np.ndarray:
        return ~np.isnan(self.values)


def read_ratings(values: Sequence[Any], heading: str = "") -> Ratings:
    """Where ratings name different scales, all are put on the commonest.

    The column's `heading` may name the scale. On one that starts at 1, a 0 means "not rated".
    """
    texts = ["" if value is None or value != value else str(value).strip() for value in values]
    parsed = {text: _parse(text) for text in set(texts)}
    low, top = _scale([rating for text in texts if (rating := parsed[text])], heading)

    def on_scale(text: str) -> float:
        value, own_top = parsed[text] or (np.nan, None)
        value *= top / (own_top or top)
        return value if value <= top else np.nan

    numbers = np.array([on_scale(text) for text in texts])
    unread = [text for text, gone in zip(texts, np.isnan(numbers), strict=True) if text and gone]
    return Ratings(np.where((numbers == 0) & bool(low), np.nan, numbers), top, unread)


def _parse(text: str) -> tuple[float, float | None] | None:
    """The rating, and the top of its scale if it names one."""
    text = " ".join(text.lower().split())
    if match := _RATING.fullmatch(text):
        value, top = (part and float(part.replace(",", ".")) for part in match.groups())
        return float(value), top or None
    if _STARS.fullmatch(text):
        return text.count("★") + text.count("⭐"), None
    word = re.sub(" stars?$", "", text)
    return (_WORDS.index(word) + 1, None) if word in _WORDS else None


def _scale(ratings: list[tuple[float, float | None]], heading: str) -> tuple[int, float]:
    """Its lowest and highest rating."""
    asked = _ASKED_SCALE.search(heading.lower())
    named = Counter(top for _, top in ratings if top)
    values = np.array([value for value, _ in ratings if value <= 100])
    if named.total() > len(ratings) / 2:
        top = named.most_common(1)[0][0]
    elif asked:
        top = int(asked["top"] or asked["of"])
    else:
        top = _smallest_top(values)
    return int(asked["low"]) if asked and asked["low"] else int(top == 5), top


def _smallest_top(values: np.ndarray) -> int:
    # Thumbs are 0 and 1, and some data sets count their stars from 0 to 4.
    if len(values) >= _MANY and values.min() == 0 and values.max() in (1, 4):
        return int(values.max())
    if not len(values) or values.max() <= 5:
        return 5
    # On a scale of ten, even unhappy customers give more than a stray 6 to 10.
    if ((values > 5) & (values <= 10)).mean() < 0.02 and (values <= 5).mean() >= _WITHIN_SCALE:
        return 5
    return 10 if (values <= 10).mean() >= _WITHIN_SCALE else 100
