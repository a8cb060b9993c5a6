"""The one record of results. JSON Lines, tables, Spark's schema and the report all start here.

Records are plain dicts. Every `start` and `end` counts characters of the record's `text`.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NotRequired, TypedDict, cast

POLARITIES = ("negative", "neutral", "positive")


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
    request: bool


class Record(TypedDict):
    """One review, or one answer of a survey. A saved line has the keys in this order."""

    # Counts the input's rows from 1. The answers of one row share it.
    row: int
    # Where several columns are read, the one that the text came from.
    column: NotRequired[str]
    text: str
    # The row's other columns.
    fields: dict[str, Any]
    # What a survey's question asks for.
    side: NotRequired[Literal["positive", "negative"]]
    # A code such as "de", where the text is clearly not English.
    language: NotRequired[str]
    # True beside `language`, where the model reads other languages. See `is_flagged`.
    multilingual: NotRequired[bool]
    # What is wrong with a broken row.
    warning: NotRequired[str]
    # The field that tells reviews apart, where the user named one.
    id_column: NotRequired[str]
    # The day on which `append` brought the review in.
    added: NotRequired[str]
    # A checksum of each text that an edit has replaced, so that an old export cannot restore it.
    earlier_texts: NotRequired[str]
    # The model and its settings, as `Judge.signature` gives them. Earlier releases left it out.
    judged_by: NotRequired[str]
    # The polarity of the text as a whole.
    overall: str | None
    statements: list[Statement]
    # What each statement is about, as `Meanings.codes()`, from the model in `judged_by`.
    meanings: NotRequired[list[str]]


# The keys that follow a saved line's aspects.
VERDICTS = ("statements", "meanings")
# The other keys that only some records have.
OPTIONAL = tuple(k for k in Record.__annotations__ if k in Record.__optional_keys__ - {*VERDICTS})


def is_flagged(record: Mapping[str, Any]) -> bool:
    """Whether the text is in a language that its model does not read. It then has no verdicts."""
    return bool(record.get("language")) and not record.get("multilingual")


def aspects_of(statements: Iterable[Statement]) -> list[Aspect]:
    """The verdicts of those `statements` that name an aspect, in the order of the text."""
    aspects: list[Any] = [
        {**each["aspect"], **{key: cast(Any, each)[key] for key in Verdict.__annotations__}}
        for each in statements
        if each["aspect"]
    ]
    return sorted(aspects, key=lambda aspect: aspect["start"])


def by_review(records: Iterable[Record]) -> Iterator[list[Record]]:
    """The `records` of each row of the input: one for each column that was read."""
    answers: list[Record] = []
    for record in records:
        # Files that were joined may repeat a row's number, but then repeat its column too.
        if answers and (
            record["row"] != answers[0]["row"] or record.get("column") == answers[0].get("column")
        ):
            yield answers
            answers = []
        answers.append(record)
    if answers:
        yield answers
