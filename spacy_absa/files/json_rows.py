"""Reads JSON Lines and JSON arrays, of objects or of bare texts."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .rows import Row, Table
from .text import open_text

_CHUNK = 2**16
_MAX_ITEM = 2**24
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
# Not strict, since tabs and line breaks get pasted into strings.
_DECODER = json.JSONDecoder(strict=False)


def read_json(path: Path, encoding: str) -> Table:
    with open_text(path, encoding) as stream:
        spans_lines = re.match(r"\s*(\[|\{ *[\r\n])", stream.read(_CHUNK))
    rows = partial(_items if spans_lines else _lines, path, encoding)
    # Any row may bring a new key.
    columns = dict.fromkeys(key for row in rows() if not row.problem for key in row.values)
    if not columns and (broken := next((row for row in rows() if row.problem), None)):
        raise ValueError(f"line {broken.line}: {broken.problem}.")
    return Table(list(columns), rows)


def _to_row(line: int, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(line, value)
    if value is None or isinstance(value, str):
        return Row(line, {"text": value} if value is not None else {})
    return Row(line, {"unread": value}, "neither a JSON object nor a string")


def _lines(path: Path, encoding: str) -> Iterator[Row]:
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            # Joined files have a byte-order mark at each seam.
            if line := line.strip().removeprefix("\ufeff"):
                try:
                    yield _to_row(number, _DECODER.decode(line.removesuffix(",")))
                except (ValueError, RecursionError) as error:
                    yield Row(number, {"unread": line}, _describe(error))


def _items(path: Path, encoding: str) -> Iterator[Row]:
    """The items of an array, or objects that follow one another, without holding them all."""
    with open_text(path, encoding) as stream:
        buffer, line, in_array = "", 1, False

        def read_more() -> bool:
            nonlocal buffer
            chunk = stream.read(max(_CHUNK, len(buffer))) if len(buffer) < _MAX_ITEM else ""
            buffer += chunk
            return bool(chunk)

        while buffer or read_more():
            between = _BETWEEN_ITEMS.match(buffer)
            if between and between.end():
                end = between.end()
            elif buffer[0] == ("]" if in_array else "["):
                end, in_array = 1, not in_array
            else:
                try:
                    value, end = _DECODER.raw_decode(buffer)
                except (ValueError, RecursionError) as error:
                    if read_more():
                        continue
                    line += getattr(error, "lineno", 1) - 1
                    raise ValueError(f"line {line}: {_describe(error)}.") from None
                if end == len(buffer) and read_more():
                    continue
                yield _to_row(line, value)
            line += buffer.count("\n", 0, end)
            buffer = buffer[end:]
        if in_array:
            raise ValueError(f"line {line}: the JSON array is never closed; the file is cut short.")


def _describe(error: Exception) -> str:
    return f"not valid JSON ({getattr(error, 'msg', error)})"
