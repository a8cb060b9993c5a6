"""Brings what lies inside a row's objects and lists up into columns such as `review.text`."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from .rows import SAMPLE_ROWS, Row, Table, check_width, has_words, is_expected, is_prose

Record = dict[str, Any]

# What a server files its records under.
WRAPPERS = ("data", "items", "records", "results", "rows")
# An object with more keys than this is a look-up table rather than fields, unless it has texts.
_MAX_FIELDS = 50


def unnest(table: Table, expected: Collection[str]) -> Table:
    """Each entry of a list becomes a row, if that is where the texts or an `expected` name lie."""
    sample = [row.values for row in islice(table.rows(), SAMPLE_ROWS) if not row.problem]
    if not any(isinstance(value, dict | list) for record in sample for value in record.values()):
        return table
    objects = _objects(sample, expected)
    flat = [_flat(record, objects) for record in sample]
    spread = _list_to_spread(flat, expected)
    entries = [{spread: each} for record in flat for each in _entries(record.get(spread)) or ()]
    inner = _objects(entries, expected)

    def rows() -> Iterator[Row]:
        for row in table.rows():
            values = _flat(row.values, objects)
            own = _entries(values.get(spread))
            for each in [values] if own is None else (values | {spread: entry} for entry in own):
                yield replace(row, values=_flat(each, inner))

    notes = [f"Each entry of {spread!r} is read as a row."] if spread else []
    return replace(table, columns=columns_of(rows()), rows=rows, notes=table.notes + notes)


def has_own_text(record: Record, expected: Collection[str]) -> bool:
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
    return {_free_name("key", record): key} | record if isinstance(record, dict) else value


def columns_of(rows: Iterator[Row]) -> list[str]:
    """Any row may bring a new key."""
    columns: Record = {}
    for row in rows:
        columns.update({} if row.problem else dict.fromkeys(row.values))
        check_width(len(columns))
    return list(columns)


def _objects(records: list[Record], expected: Collection[str], prefix: str = "") -> Record:
    """The objects whose keys become columns: by dotted name, a record with those keys null."""
    found, objects = dict[str, list[Record]](), Record()
    for record in records:
        for key, value in record.items():
            if isinstance(value, dict) and value and _entries(value) is None:
                found.setdefault(f"{prefix}{key}", []).append(value)
    for name, own in found.items():
        keys = dict.fromkeys(key for each in own for key in each)
        asked = any(each.startswith(f"{name}.") for each in expected)
        if len(keys) <= _MAX_FIELDS or asked or holds_text(name, own, expected):
            objects |= {name: keys} | _objects(own, expected, f"{name}.")
    return objects


def _flat(record: Record, objects: Record, prefix: str = "") -> Record:
    flat: Record = {}
    for key, value in record.items():
        name = f"{prefix}{key}"
        opens = name in objects and isinstance(value, dict | None) and _entries(value) is None
        inner = _flat(value or objects[name], objects, f"{name}.") if opens else {name: value}
        for column, cell in inner.items():
            flat[_free_name(column, flat)] = cell
    return flat


def _list_to_spread(flat: list[Record], expected: Collection[str]) -> Any:
    """The column that has several texts for each row. None, if a row has a text of its own."""
    own = sum(has_own_text(record, expected) for record in flat)
    # A product's name is long too, but is no sentence.
    ends = [text.rstrip()[-1] for record in flat for text in record.values() if is_prose(text)]
    has_sentences = 2 * sum(end in ".!?" for end in ends) >= len(flat)
    ranks = {}
    for name, value in (cell for record in flat for cell in record.items() if _entries(cell[1])):
        key = name.rpartition(".")[2]
        if any(each.startswith(f"{name}.") for each in expected):
            return name
        # A database's dump has a comment in one record, and its rows in another.
        free = not own or (name in WRAPPERS and 2 * own < len(flat))
        named, inside = is_expected(key, expected), holds_text("", value, expected, named=True)
        likely = named or (not has_sentences and (inside or not (ends or own)))
        if free and likely and holds_text(key, value, expected):
            ranks[name] = named, inside
    return max(ranks, key=ranks.__getitem__, default=None)


def _entries(value: Any) -> list[Any] | None:
    """The items of a list, or the records of an object that is keyed by ID."""
    if isinstance(value, list):
        # Google Play lists the parts of one record: [{"userComment": …}, {"developerComment": …}].
        single = [each for each in value if isinstance(each, dict) and len(each) == 1]
        parts = {key: inner for each in single for key, inner in each.items()}
        return [parts] if value and len(parts) == len(value) else value
    keyed = value.items() if isinstance(value, dict) else ()
    if keyed and all(isinstance(record, dict) and is_id(key) for key, record in keyed):
        return [with_key(key, record) for key, record in keyed]
    return None


def _free_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += " (2)"
    return name
