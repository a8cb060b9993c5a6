"""The one record of results. JSON Lines, tables, Spark's schema and the report all start here.

Records are plain dicts. Every `start` and `end` counts characters of the record's `text`.
"""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict


class Words(TypedDict):
    text: str
    start: int
    end: int


class Verdict(TypedDict):
    polarity: str
    confidence: float | None
    scores: dict[str, float]
    opinions: list[Words]


class Aspect(Words, Verdict):
    """As `AspectPolarity.to_dict()`."""


class Statement(Words, Verdict):
    """As `Statement.to_dict()`."""

    aspect: Words | None
    topic: str | None


class Findings(TypedDict):
    """What a model says about one text."""

    aspects: list[Aspect]
    statements: list[Statement]


class Record(Findings):
    """One review, or one answer of a survey."""

    # Counts the input's rows from 1. The answers of one row share it.
    row: int
    # Where several columns are read, the one that the text came from.
    column: NotRequired[str]
    text: str
    # The row's other columns.
    fields: dict[str, Any]
    # A code such as "de", where the text is clearly not English.
    language: NotRequired[str]
    # True beside `language`, where the model reads other languages. See `is_flagged`.
    multilingual: NotRequired[bool]
    # What is wrong with a broken row.
    warning: NotRequired[str]


def is_flagged(record: Mapping[str, Any]) -> bool:
    """Whether an English model judged a text in another language. Summaries leave these out."""
    return bool(record.get("language")) and not record.get("multilingual")
