"""Brings what lies inside a row's objects and lists up into columns such as `review.text`."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from ..files.objects import (
    WRAPPERS,
    Object,
    columns_of,
    free_name,
    has_own_text,
    holds_text,
    is_id,
    with_key,
)
from ..files.rows import SAMPLE_ROWS, Row, Table
from ..text.cells import is_expected, is_prose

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


def _objects(records: list[Object], expected: Collection[str], prefix: str = "") -> Object:
    """The objects whose keys become columns: by dotted name, a record with those keys null."""
    found, objects = dict[str, list[Object]](), Object()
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


def _flat(record: Object, objects: Object, prefix: str = "") -> Object:
    flat: Object = {}
    for key, value in record.items():
        name = f"{prefix}{key}"
        opens = name in objects and isinstance(value, dict | None) and _entries(value) is None
        inner = _flat(value or objects[name], objects, f"{name}.") if opens else {name: value}
        for column, cell in inner.items():
            flat[free_name(column, flat)] = cell
    return flat


def _list_to_spread(flat: list[Object], expected: Collection[str]) -> Any:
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
