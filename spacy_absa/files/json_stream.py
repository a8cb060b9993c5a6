"""Walks a JSON file without holding it whole. The json module decodes each value.

ijson 3.6 refuses what people's programs write: NaN, a tab inside a string and the second half of
an emoji. It turns the first half into "?", and its errors name no line.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from .decoding import MAX_LINE, too_long
from .rows import SAMPLE_ROWS

MAX_DEPTH = 100
_TOO_DEEP = f"JSON nested deeper than the limit of {MAX_DEPTH} levels"
_CHUNK = 2**16
# What stops this near the end of the buffer may be a number or a word that goes on.
_MARGIN = 32
# Joined files have a byte-order mark at each seam.
_BETWEEN = re.compile(r"[\s,\ufeff]*")
# Not strict, since tabs and line breaks get pasted into strings.
_DECODER = json.JSONDecoder(strict=False)


def decode(text: str) -> Any:
    """One whole value. The error is a phrase for the user."""
    try:
        value = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(_describe(error)) from None
    if _is_too_deep(value):
        raise ValueError(_TOO_DEEP)
    return value


class JsonStream:
    def __init__(self, stream: TextIO) -> None:
        self.line = 1
        self._stream, self._buffer, self._at = stream, "", 0

    def peek(self) -> str:
        """The next character that counts, or nothing at the end."""
        while True:
            if between := _BETWEEN.match(self._buffer, self._at):
                self._advance(between.end())
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except (ValueError, RecursionError) as error:
                stop = getattr(error, "pos", self._at)
                cut = "Unterminated" in str(error) or len(self._buffer) - stop < _MARGIN
                if cut and self._read_more():
                    continue
                self._advance(stop)
                raise ValueError(f"line {self.line}: {_describe(error)}.") from None
            if len(self._buffer) - end >= _MARGIN or not self._read_more():
                break
        if _is_too_deep(value):
            raise ValueError(f"line {self.line}: {_TOO_DEEP}.")
        self._advance(end)
        return value

    def members(self) -> Iterator[str | None]:
        """Steps through an object, giving its keys, or through an array, giving None.

        After each step, the caller reads the value.
        """
        kind, end = ("object", "}") if self.peek() == "{" else ("array", "]")
        self._at += 1
        while (start := self.peek()) != end:
            if not start:
                raise ValueError(
                    f"line {self.line}: the JSON {kind} is never closed; the file is cut short."
                )
            yield self._key() if kind == "object" else None
        self._at += 1

    def outline(self, depth: int = 8) -> Any:
        """The next value, with only the first members of its arrays and objects."""
        start = self.peek()
        if not depth or start not in ("{", "["):
            return self.value()
        kept: list[tuple[Any, Any]] = []
        for key in self.members():
            if len(kept) < SAMPLE_ROWS:
                kept.append((key, self.value() if key is None else self.outline(depth - 1)))
            else:
                self.value()
        return dict(kept) if start == "{" else [value for _, value in kept]

    def _key(self) -> str:
        key = self.value()
        if not isinstance(key, str) or self.peek() != ":":
            raise ValueError(f"line {self.line}: not valid JSON (Expecting a name and ':').")
        self._at += 1
        self.peek()
        return key

    def _advance(self, end: int) -> None:
        self.line += self._buffer.count("\n", self._at, end)
        self._at = end

    def _read_more(self) -> bool:
        held = len(self._buffer) - self._at
        if held > MAX_LINE + _MARGIN:
            raise too_long(self.line, "a JSON record")
        chunk = self._stream.read(min(max(_CHUNK, held), MAX_LINE + _MARGIN + 1 - held))
        if chunk:
            self._buffer, self._at = self._buffer[self._at :] + chunk, 0
        return bool(chunk)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        inner = [each for each in level if isinstance(each, dict | list)]
        if not inner:
            return False
        level = [
            item for each in inner for item in (each.values() if isinstance(each, dict) else each)
        ]
    return True


def _describe(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    return f"not valid JSON ({getattr(error, 'msg', error)})"
