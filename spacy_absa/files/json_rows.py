"""Reads JSON Lines, JSON arrays, and the records inside one JSON object."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from .decoding import open_text, read_lines
from .grid import grid_table
from .headers import Cells
from .json_layout import Layout, find_layouts
from .json_stream import JsonStream, decode
from .nesting import columns_of, with_key
from .rows import Row, Table, listed, unique_names

_SPANS_LINES = re.compile(r"\s*(\[|\{[^\r\n]*[\[{] *[\r\n]|\{ *[\r\n])")


def read_json(path: Path, encoding: str, expected: Collection[str], *, unwrap: bool) -> Table:
    """Without `unwrap`, a file that is one object is one row."""
    with open_text(path, encoding) as text:
        spans_lines = bool(_SPANS_LINES.match(text.read(2**16)))
    outline = None
    with _open(path, encoding) as stream:
        if stream.peek() == "{":
            first_line = stream.line
            try:
                first = stream.outline()
            except ValueError:
                if spans_lines or not _has_whole_lines(path, encoding):
                    raise
            else:
                spans_lines |= stream.line > first_line
                outline = None if stream.peek() else first
                # Objects may follow one another with no line break.
                spans_lines |= stream.peek() == "{" and stream.line == first_line
    if unwrap and outline and (layouts := find_layouts(outline, expected)):
        table = _table(partial(_inside, path, encoding, layouts[0]), expected)
        return replace(table, notes=_notes(layouts) + table.notes)
    return _table(partial(_items if spans_lines else _lines, path, encoding), expected)


@contextmanager
def _open(path: Path, encoding: str) -> Iterator[JsonStream]:
    with open_text(path, encoding) as text:
        yield JsonStream(text)


def _has_whole_lines(path: Path, encoding: str) -> bool:
    """Whether a file whose first object is damaged is JSON Lines all the same."""
    with closing(read_lines(path, encoding)) as lines:
        return any(line[0] == "{" and line.rstrip()[-1] == "}" for line in islice(lines, 1, 20))


def _table(rows: Callable[[], Iterator[Row]], expected: Collection[str]) -> Table:
    if columns := columns_of(rows()):
        return Table(columns, rows)
    broken = next((row for row in rows() if row.problem), None)
    if broken is None:
        return Table([], rows)
    if not all(isinstance(row.values.get("unread"), list) for row in rows()):
        raise ValueError(f"line {broken.line}: {broken.problem}.")

    def cells() -> Iterator[Cells]:
        return (Cells(number, row.values["unread"]) for number, row in enumerate(rows(), 1))

    return grid_table(cells, expected, empty=None)


def _notes(layouts: list[Layout]) -> list[str]:
    chosen, *others = [".".join(layout.path) for layout in layouts]
    rest = f", and not those in {listed(others)}" if others else ""
    return [f"Reading the records in {chosen!r}{rest}."] if chosen else []


def _to_row(line: int, value: Any, key: str | None = None) -> Row:
    if isinstance(value, str) or value is None:
        value = {} if value is None else {"text": value}
    if not isinstance(value, dict):
        return Row(line, {"unread": value}, "neither a JSON object nor a string")
    return Row(line, value if key is None else with_key(key, value))


def _lines(path: Path, encoding: str) -> Iterator[Row]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        # Joined files have a byte-order mark at each seam.
        if line := line.strip().removeprefix("\ufeff"):
            try:
                yield _to_row(number, decode(line.removesuffix(",")))
            except ValueError as error:
                yield Row(number, {"unread": line}, str(error))


def _items(path: Path, encoding: str) -> Iterator[Row]:
    """The items of an array, or objects that follow one another."""
    with _open(path, encoding) as stream:
        while start := stream.peek():
            for _ in stream.members() if start == "[" else [None]:
                line, value = stream.line, stream.value()
                # A scraper may save a list of pages, each a list of records.
                is_page = isinstance(value, list) and all(isinstance(v, dict) for v in value)
                yield from (_to_row(line, each) for each in (value if is_page else [value]))


def _inside(path: Path, encoding: str, layout: Layout) -> Iterator[Row]:
    with _open(path, encoding) as stream:
        for step in layout.path:
            for key in stream.members():
                if key == step:
                    break
                stream.outline()
        if layout.shape in ("columns", "split"):
            line = stream.line
            # No row is complete until the last column, so these two are held in memory.
            whole = {key or "": _whole(stream) for key in stream.members()}
            records = _from_split(whole) if layout.shape == "split" else _from_columns(whole)
            yield from (Row(line, record) for record in records)
            return
        for key in stream.members():
            for _ in stream.members() if layout.shape == "groups" and stream.peek() == "[" else [0]:
                yield _to_row(stream.line, stream.value(), key)


def _whole(stream: JsonStream) -> Any:
    """A value of any length, whose members are each within the limit."""
    if stream.peek() == "{":
        return {key: stream.value() for key in stream.members()}
    return [stream.value() for _ in stream.members()] if stream.peek() == "[" else stream.value()


def _from_columns(columns: dict[str, Any]) -> Iterator[dict[str, Any]]:
    by_key = {
        name: column if isinstance(column, dict) else dict(enumerate(_as_list(column)))
        for name, column in columns.items()
    }
    index = list(dict.fromkeys(chain.from_iterable(by_key.values())))
    records = ({name: column.get(key) for name, column in by_key.items()} for key in index)
    return _with_index(index, records)


def _from_split(whole: dict[str, Any]) -> Iterator[dict[str, Any]]:
    rows = [_as_list(row) for row in whole["data"]]
    given = [each.get("name") if isinstance(each, dict) else each for each in whole["columns"]]
    names = unique_names(given + [None] * (max(map(len, rows)) - len(given)))
    index = _as_list(whole.get("index", []))
    records = (dict(zip_longest(names, row)) for row in rows)
    return _with_index(index if len(index) == len(rows) else [], records)


def _with_index(index: list[Any], records: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """pandas's index is kept, unless it only counts the rows."""
    if all(str(key) == str(number) for number, key in enumerate(index)):
        return records
    return map(with_key, index, records)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
