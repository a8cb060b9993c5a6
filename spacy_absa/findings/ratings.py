"""Reads a column of stars, however they are spelled."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..files.rows import simplified

_RATING_NAME = re.compile(
    r"(review(er)?|user|customer|guest|overall|your)?"
    r"(ratings?(value|score)?|stars?(ratings?)?|score)|overall|nps(score)?|csat(score)?"
)
_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_RATING = re.compile(
    rf"(?:[^\W\d]+:? ){{0,3}}(?P<value>{_NUMBER})"
    rf"(?:(?: stars?)?(?: ?/ ?| (?:out of|of|von|sur|de|su|van) )(?P<top>{_NUMBER}))?\D*"
)
_STARS = re.compile("[★⭐☆\ufe0f ]+")
_WORDS = ("one", "two", "three", "four", "five")
_SCALES = (5, 10, 100)
# A few codes such as 99 for "no answer" do not make a larger scale.
_WITHIN_SCALE = 0.9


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


def rating_columns(columns: Sequence[str]) -> list[str]:
    """Those with a usual name for the stars. A "score" may be something else, so it comes last."""
    found = [column for column in columns if _RATING_NAME.fullmatch(simplified(column))]
    return sorted(found, key=lambda column: simplified(column) == "score")


def read_ratings(values: Sequence[Any]) -> Ratings:
    """Where ratings name different scales, all are put on the commonest."""
    texts = ["" if value is None or value != value else str(value).strip() for value in values]
    parsed = {text: _parse(text) for text in set(texts)}
    found = [rating for text in texts if (rating := parsed[text])]
    top = _scale(found)

    def on_scale(text: str) -> float:
        value, own_top = parsed[text] or (np.nan, None)
        value *= top / (own_top or top)
        return value if value <= top else np.nan

    numbers = np.array([on_scale(text) for text in texts])
    unread = [text for text, gone in zip(texts, np.isnan(numbers), strict=True) if text and gone]
    return Ratings(numbers, top, unread)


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


def _scale(ratings: list[tuple[float, float | None]]) -> float:
    named = Counter(top for _, top in ratings if top)
    if named.total() > len(ratings) / 2:
        return named.most_common(1)[0][0]
    values = np.array([value for value, _ in ratings if value <= _SCALES[-1]])
    if not len(values) or values.max() <= 5:
        return 5
    # On a scale of ten, even unhappy customers give more than a stray 6 to 10.
    if ((values > 5) & (values <= 10)).mean() < 0.02 and (values <= 5).mean() >= _WITHIN_SCALE:
        return 5
    return 10 if (values <= 10).mean() >= _WITHIN_SCALE else 100
