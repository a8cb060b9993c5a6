"""Reads JSON Lines a line at a time, and any other JSON whole, wherever its records lie."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count, zip_longest
from pathlib import Path
from typing import Any

from ..text.cells import is_expected, is_prose
from .decoding import MAX_LINE, TOO_LONG, read_lines, read_whole
from .grid import grid_table
from .headers import Cells
from .objects import WRAPPERS, columns_of, has_own_text, holds_text, is_id, with_key
from .rows import SAMPLE_ROWS, Row, Table, listed, unique_names

MAX_DEPTH = 100
_TOO_DEEP = f"JSON nested deeper than the limit of {MAX_DEPTH} levels"
# The first line of a document that is spread over several ends in a bracket, a comma or a colon.
_LINES = re.compile(r"\s*+[^\[][^\r\n]*[^\s,:\[{][ \t]*+[\r\n]\s*+\S")
# Joined files have a byte-order mark at each seam.
_NEXT_VALUE = re.compile(r"[^\s,\ufeff]")
# Not strict, since tabs and line breaks get pasted into strings.
_DECODER = json.JSONDecoder(strict=False)


def read_json(
    path: Path, encoding: str, head: str, expected: Collection[str], *, unwrap: bool
) -> Table:
    """Without `unwrap`, a file that is one object is one row."""
    if _LINES.match(head):
        table = Table([], partial(_lines, path, encoding))
    else:
        table = _document(read_whole(path, encoding), expected, unwrap)
    if (columns := columns_of(table.rows())) or not any(row.problem for row in table.rows()):
        return replace(table, columns=columns)
    for row in table.rows():
        if not isinstance(row.values.get("unread"), list):
            raise ValueError(f"{table.unit} {row.line}: {row.problem or 'not a list of cells'}.")
    return grid_table(lambda: (Cells(r.line, r.values["unread"]) for r in table.rows()), expected)


def _lines(path: Path, encoding: str) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            yield from [_to_row(number, value) for value in _values(line.strip())]
        except json.JSONDecodeError as error:
            yield Row(number, {"unread": line.strip()}, f"not valid JSON ({error.msg})")
        except RecursionError:
            yield Row(number, {"unread": line.strip()}, _TOO_DEEP)


def _document(text: str, expected: Collection[str], unwrap: bool) -> Table:
    try:
        values, notes = list(_values(text)), list[str]()
        if unwrap and len(values) == 1 and isinstance(values[0], dict):
            values, notes = _find_records(values[0], expected)
        else:
            values = [item for each in values for item in (each if type(each) is list else [each])]
        # A scraper may save a list of pages, each a list of records.
        pages = (each if type(each) is list and _all_are(dict, each) else [each] for each in values)
        rows = list(map(_to_row, count(1), chain.from_iterable(pages)))
    except json.JSONDecodeError as error:
        cause = error.msg if text[error.pos :].strip() else "the file is cut short"
        raise ValueError(f"line {error.lineno}: not valid JSON ({cause}).") from None
    except RecursionError:
        raise ValueError(f"{_TOO_DEEP}.") from None
    return Table([], rows.__iter__, notes, "record" if len(rows) > 1 else "line")


def _values(text: str) -> Iterator[Any]:
    """One value, or several that follow one another, as jq writes them."""
    end = 0
    while start := _NEXT_VALUE.search(text, end):
        value, end = _DECODER.raw_decode(text, start.start())
        yield value


def _size(value: Any, depth: int = MAX_DEPTH) -> int:
    if not isinstance(value, dict | list):
        return len(value) if isinstance(value, str) else 1
    if not depth:
        raise RecursionError  # as the json module does, far deeper down
    return sum(_size(v, depth - 1) for v in (value.values() if isinstance(value, dict) else value))


def _to_row(line: int, value: Any) -> Row:
    if _size(value) > MAX_LINE:
        raise ValueError(f"record {line}: {TOO_LONG} for a JSON record.")
    if isinstance(value, dict | str | None):
        return Row(line, {"text": value} if isinstance(value, str) else value or {})
    return Row(line, {"unread": value}, "neither a JSON object nor a string")


def _find_records(root: dict[str, Any], expected: Collection[str]) -> tuple[list[Any], list[str]]:
    """The likeliest records, which may be `root` alone, and a note on where they lie."""
    found, is_record = [], has_own_text(root, expected)
    for path, records in _places(root, "", expected):
        name = path.rpartition(".")[2]
        texts = sum(holds_text(name, each, expected) for each in records[:SAMPLE_ROWS])
        # A record's other lists are its tags, its spans or a reply.
        if not is_record or (texts > 1 and is_expected(name, [*expected, *WRAPPERS])):
            found.append(((texts > 0, is_expected(name, expected), texts), path, records))
    if any(rank[0] for rank, _, _ in found) or any(map(is_prose, root.values())):
        found = [each for each in found if any(each[0])]
    found.sort(key=lambda each: each[0], reverse=True)
    if not found:
        return [root], []
    (_, path, records), *others = found
    rest = f", and not those in {listed([each[1] for each in others])}" if others else ""
    return records, [f"Reading the records in {path!r}{rest}."] if path else []


def _places(node: Any, path: str, expected: Collection[str]) -> Iterator[tuple[str, list[Any]]]:
    records = _records(node, expected) if isinstance(node, dict) and node else node
    if isinstance(records, list):
        yield path, records
    elif isinstance(node, dict):
        for key, value in node.items():
            yield from _places(value, f"{path}.{key}" if path else key, expected)


def _records(node: dict[str, Any], expected: Collection[str]) -> list[Any] | None:
    """Of an object in one of pandas's forms, or one that files records under IDs or groups."""
    values = [value for value in node.values() if value is not None]
    named = any(is_expected(key, expected) for key in node)
    match node:
        case {"columns": list(given), "data": [list(), *_] as data} if _all_are(list, data):
            given = [each.get("name") if isinstance(each, dict) else each for each in given]
            names = unique_names(given + [None] * (max(map(len, data)) - len(given)))
            return _indexed(node.get("index"), [dict(zip_longest(names, row)) for row in data])
    even = _all_are(list, node.values()) and len(node) > 1 and len(set(map(len, values))) == 1
    if even and not any(isinstance(cell, dict | list) for cell in chain(*values)):
        return [dict(zip(node, row, strict=True)) for row in zip(*values, strict=True)]
    if _all_are(dict, node.values()) and _is_columns(node, named, expected):
        records = [{name: column[key] for name, column in node.items()} for key in values[0]]
        return _indexed(list(values[0]), records)
    if named or not values:
        return None
    if _all_are(list, values) and len(values) > 1:
        prose = all(any(map(is_prose, group)) for group in values if group)
        if prose or _are_alike([group[0] for group in values if group]):
            return [with_key(key, each) for key, group in node.items() for each in group or ()]
    prose = 2 * sum(map(is_prose, values)) >= len(values) > 1
    filled = _all_are(dict, values) and (values[1:] or str in map(type, values[0].values()))
    is_keyed = _are_alike(values) or (all(map(is_id, node)) and (prose or filled))
    return list(map(with_key, node, node.values())) if is_keyed else None


def _is_columns(node: dict[str, Any], named: bool, expected: Collection[str]) -> bool:
    """Read the other way round, {"text": {"0": "Good"}} is records keyed by ID."""
    index, columns = next(iter(node.values())).keys(), [each.values() for each in node.values()]
    if any(each.keys() != index for each in node.values()):
        return False
    # A column has one kind of value, where a record mixes them.
    prose = [sum(map(is_prose, column)) for column in columns]
    unmixed = (2 * max(prose) > len(index) > 2 and not min(prose)) or all(map(is_id, index))
    likely = named or "0" in index or (unmixed and not all(map(is_id, node)))
    has_strings = any(_all_are(str | None, column) for column in columns)
    return likely and has_strings and not any(is_expected(key, expected) for key in index)


def _indexed(index: Any, records: list[Any]) -> list[Any]:
    """pandas's index is kept, unless it only counts the rows."""
    keys = index if isinstance(index, list) and len(index) == len(records) else []
    counts = all(str(key) == str(number) for number, key in enumerate(keys))
    return records if counts else list(map(with_key, keys, records))


def _are_alike(records: list[Any]) -> bool:
    if len(records) < 2 or not _all_are(dict, records):
        return False
    first = records[0].keys()
    return all(2 * len(first & r.keys()) > min(len(first), len(r)) for r in records[:SAMPLE_ROWS])


def _all_are(kind: Any, values: Collection[Any]) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)
