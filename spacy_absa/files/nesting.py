"""Brings texts that lie inside a row's objects or lists up into columns such as `review.text`.

A row that has its text at the top keeps its nested values as they are.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from .english import WRAPPERS
from .rows import SAMPLE_ROWS, Row, Table, check_width, is_expected, is_prose

Record = dict[str, Any]

# An object with more keys than this, and no text, is a look-up table rather than fields.
_MAX_FIELDS = 50


def unnest(table: Table, expected: Collection[str]) -> Table:
    sample = [row.values for row in islice(table.rows(), SAMPLE_ROWS) if not row.problem]
    nested = [c for c in table.columns if any(isinstance(r.get(c), dict | list) for r in sample)]
    asked = [c for c in nested if any(name.startswith(f"{c}.") for name in expected)]
    with_text = _columns_with_text(nested, sample, expected)
    if not asked and not with_text:
        return table
    opened = set(asked + with_text)
    if with_text:
        opened |= {column for column in nested if _count_keys(column, sample) <= _MAX_FIELDS}
    flat = [_flat(record, opened) for record in sample]
    spread = _list_to_spread(flat, asked + with_text, expected)

    def rows() -> Iterator[Row]:
        for row in table.rows():
            values = _flat(row.values, opened)
            entries = _entries(values.get(spread or ""))
            if spread is None or entries is None:
                yield replace(row, values=values)
            else:
                for entry in entries:
                    yield replace(row, values=_flat(values | {spread: entry}, {spread}))

    notes = [f"Each entry of {spread!r} is read as a row."] if spread else []
    return _with_all_columns(rows, table.notes + notes)


def has_own_text(record: Record, expected: Collection[str]) -> bool:
    # Beside nested data, "message" is a server's word on the request.
    return any(
        isinstance(value, str) and key != "message" and is_expected(key, expected)
        for key, value in record.items()
    )


def holds_text(name: str, value: Any, expected: Collection[str]) -> bool:
    return any(
        is_prose(text) or (is_expected(key, expected) and any(map(str.isalpha, text)))
        for key, text in _strings(name, value)
    )


def is_id(key: str) -> bool:
    return any(map(str.isdigit, key))


def with_key(key: str, record: Record) -> Record:
    """A record with the key that it was filed under."""
    return {_free_name("key", record): key} | record


def columns_of(rows: Iterator[Row]) -> list[str]:
    """Any row may bring a new key."""
    columns: dict[str, Any] = {}
    for row in rows:
        if not row.problem:
            columns.update(dict.fromkeys(row.values))
            check_width(len(columns))
    return list(columns)


def _columns_with_text(
    nested: list[str], sample: list[Record], expected: Collection[str]
) -> list[str]:
    """The nested columns to look in for the text. None, if the text is at the top."""
    if own := sum(has_own_text(record, expected) for record in sample):
        # A database's dump has a comment in one record, and its rows in another.
        wrappers = [column for column in nested if column in WRAPPERS and 2 * own < len(sample)]
        return [column for column in wrappers if _has_named_text(column, sample, expected)]
    found = [c for c in nested if any(holds_text(c, row.get(c), expected) for row in sample)]
    if named := [column for column in found if is_expected(column, expected)]:
        return named
    prose = [text for record in sample for text in record.values() if is_prose(text)]
    # A product's name is long too, but is no sentence.
    if 2 * sum(text.rstrip()[-1] in ".!?" for text in prose) >= len(sample):
        return []
    return [c for c in found if not prose or _has_named_text(c, sample, expected)]


def _has_named_text(column: str, sample: list[Record], expected: Collection[str]) -> bool:
    keys = {key for record in sample for key, _ in _strings(column, record.get(column))}
    return any(is_expected(key, expected) for key in keys)


def _list_to_spread(flat: list[Record], tops: list[str], expected: Collection[str]) -> str | None:
    """The column that has several texts for each row, unless another has just one."""
    lists: dict[str, None] = {}
    for record in flat:
        for column, value in record.items():
            if not any(f"{column}.".startswith(f"{top}.") for top in tops):
                continue
            name = column.rpartition(".")[2]
            if isinstance(value, str) and (column in expected or is_expected(name, expected)):
                return None
            asked = any(each.startswith(f"{column}.") for each in expected)
            if _entries(value) and (asked or holds_text(name, value, expected)):
                lists[column] = None
    named = [column for column in lists if is_expected(column.rpartition(".")[2], expected)]
    return next(iter(named or lists), None)


def _entries(value: Any) -> list[Any] | None:
    """The items of a list, or the records of an object that is keyed by ID."""
    if isinstance(value, list):
        # Google Play lists the parts of one record: [{"userComment": …}, {"developerComment": …}].
        parts = {
            key: inner
            for each in value
            if isinstance(each, dict) and len(each) == 1
            for key, inner in each.items()
        }
        return [parts] if value and len(parts) == len(value) else value
    if not isinstance(value, dict) or not value:
        return None
    keyed = all(is_id(key) and isinstance(record, dict) for key, record in value.items())
    return [with_key(key, record) for key, record in value.items()] if keyed else None


def _flat(record: Record, opened: Collection[str]) -> Record:
    flat: Record = {}

    def add(name: str, value: Any) -> None:
        if isinstance(value, dict) and value and _entries(value) is None:
            for key, inner in value.items():
                add(f"{name}.{key}", inner)
        else:
            flat[_free_name(name, flat)] = value

    for name, value in record.items():
        if name in opened:
            add(name, value)
        else:
            flat[_free_name(name, flat)] = value
    return flat


def _with_all_columns(rows: Callable[[], Iterator[Row]], notes: list[str]) -> Table:
    """A null object has null fields, and is no column of its own."""
    found = columns_of(rows())
    parents = {column[:i] for column in found for i, mark in enumerate(column) if mark == "."}

    def filled() -> Iterator[Row]:
        for row in rows():
            null = [key for key in row.values if key in parents and row.values[key] in (None, {})]
            values = {key: value for key, value in row.values.items() if key not in null}
            for parent in null:
                below = (c for c in found if c.startswith(f"{parent}.") and c not in parents)
                values |= dict.fromkeys(column for column in below if column not in values)
            yield replace(row, values=values)

    return Table(found if parents.isdisjoint(found) else columns_of(filled()), filled, notes)


def _strings(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Each string in a value, with the key nearest to it."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _strings(key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _strings(name, inner)


def _count_keys(column: str, sample: list[Record]) -> int:
    return len({key for row in sample if isinstance(row.get(column), dict) for key in row[column]})


def _free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += " (2)"
    return name
