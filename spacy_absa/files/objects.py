"""What the keys and values of a nested object say of where its records and texts lie."""

from collections.abc import Collection, Iterator
from typing import Any

from ..text.cells import has_words, is_expected, is_prose
from .rows import Row, check_width

Object = dict[str, Any]

# What a server files its records under.
WRAPPERS = ("data", "items", "records", "results", "rows")


def has_own_text(record: Object, expected: Collection[str]) -> bool:
    # Beside nested data, "message" is a server's word on the request.
    strings = (key for key, value in record.items() if isinstance(value, str) and key != "message")
    return any(key in expected or is_expected(str(key).split(".")[-1], expected) for key in strings)


def holds_text(name: str, value: Any, expected: Collection[str], named: bool = False) -> bool:
    """Whether there are words under an expected key or, unless `named`, a sentence under any."""
    if isinstance(value, dict):
        return any(holds_text(key, inner, expected, named) for key, inner in value.items())
    if isinstance(value, list):
        return any(holds_text(name, inner, expected, named) for inner in value)
    return (is_prose(value) and not named) or (has_words(value) and is_expected(name, expected))


def is_id(key: object) -> bool:
    return any(map(str.isdigit, str(key)))


def with_key(key: Any, value: Any) -> Any:
    """A record with the key that it was filed under."""
    record = {"text": value} if isinstance(value, str | None) else value
    return {free_name("key", record): key} | record if isinstance(record, dict) else value


def columns_of(rows: Iterator[Row]) -> list[str]:
    """Any row may bring a new key."""
    columns: Object = {}
    for row in rows:
        columns.update({} if row.problem else dict.fromkeys(row.values))
        check_width(len(columns))
    return list(columns)


def free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += " (2)"
    return name
