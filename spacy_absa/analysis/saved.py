"""Records as JSON Lines: how they are written, read back and held between uses."""

import json
import re
import weakref
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Any, cast

from ..files.decoding import SURROGATE, detect_encoding, open_text
from ..files.replacing import replacing
from ..files.values import as_json
from ..text.overall import overall_polarity
from ..upgrade import upgrade_record
from .schema import OPTIONAL, VERDICTS, Record, aspects_of, is_flagged

# Some readers end a line at the first three, and UTF-8 has no bytes for a surrogate.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")
_BEFORE_VERDICTS = [key for key in Record.__annotations__ if key not in VERDICTS]
_VERDICTS_START = b', "aspects": ['
_NOT_A_RESULT = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
_CHUNK = 2**20


def as_saved(record: Record) -> dict[str, Any]:
    """`record` as users see it: its keys in order, and its aspects listed beside its statements."""
    saved = {key: cast(Any, record)[key] for key in _BEFORE_VERDICTS if key in record}
    return {**saved, "aspects": aspects_of(record["statements"]), **record}


def to_line(record: Record) -> bytes:
    line = json.dumps(as_saved(record) | {"fields": as_json(record["fields"])}, ensure_ascii=False)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", line).encode() + b"\n"


class Snapshot:
    """A private copy of some results, which stays as it is whatever becomes of their file.

    A large one lies in a temporary file with no name, so not even a kill leaves it behind.
    """

    def __init__(self, lines: Iterable[bytes], name: str = "the results", is_table: bool = False):
        """`lines` are JSON Lines in UTF-8. Errors call them `name`, which `is_table` or is not."""
        self.name, self.is_table = name, is_table
        self._file, self._lock = SpooledTemporaryFile(_CHUNK, buffering=_CHUNK), Lock()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        for line in lines:
            self._file.write(line)

    def __iter__(self) -> Iterator[Record]:
        """Each record, checked, and with every key that a `Record` must have."""
        for count, (number, line) in enumerate(self._numbered(), 1):
            yield self._parsed(line, number, count)

    def without_verdicts(self) -> Iterator[Record]:
        """Enough to tell which reviews these are, in a tenth of the time."""
        for count, (number, line) in enumerate(self._numbered(), 1):
            record = None
            if (end := line.find(_VERDICTS_START)) > 0 and line.endswith(b"}\n"):
                with suppress(*_NOT_A_RESULT):
                    record = from_line(line[:end] + b', "statements": []}', count)
            yield record or self._parsed(line, number, count)

    def lines(self) -> Iterator[bytes]:
        return (line for _, line in self._numbered())

    def write(self, path: Path) -> None:
        with replacing(path) as draft, draft.open("wb", _CHUNK) as file:
            file.writelines(self.lines())

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (list(self.lines()), self.name, self.is_table)

    def _numbered(self) -> Iterator[tuple[int, bytes]]:
        number = position = 0
        while True:
            # Several loops may be reading at once.
            with self._lock:
                self._file.seek(position)
                lines, position = self._file.readlines(_CHUNK), self._file.tell()
            if not lines:
                return
            for line in lines:
                number += 1
                if line != b"\n":
                    yield number, line

    def _parsed(self, line: bytes, number: int, count: int) -> Record:
        try:
            return from_line(line, count)
        except _NOT_A_RESULT as error:
            raise ValueError(
                f"{self.name}, line {number}: not a result ({_cause(error)}). Results are the "
                "JSON Lines or the table that analyze writes."
            ) from None


def clean_lines(path: Path) -> Generator[bytes, None, None]:
    """The lines of a text file in UTF-8, however it was saved."""
    with open_text(path, detect_encoding(path)) as lines:
        for line in lines:
            # Joined files have a byte-order mark at each seam.
            line = line.strip().removeprefix("\ufeff") + "\n"
            try:
                yield line.encode()
            except UnicodeEncodeError:
                yield SURROGATE.sub("\ufffd", line).encode()


def from_line(line: bytes, row: int) -> Record:
    """The record in `line`, which is taken for the `row`th if it has no number of its own."""
    saved = json.loads(line.decode())
    text = saved["text"] = _typed(saved["text"] or "", str)
    saved["row"] = int(saved.get("row", row))
    saved["fields"] = dict(saved.get("fields") or {})
    for key in saved.keys() & OPTIONAL:
        _typed(saved[key], bool | None if key == "multilingual" else str | None)
    upgrade_record(saved)
    saved.pop("aspects", None)
    for statement in saved["statements"]:
        _complete(statement, text)
    if "overall" not in saved:
        saved["overall"] = None if is_flagged(saved) else overall_polarity(saved["statements"])
    return cast(Record, saved)


def _complete(statement: dict[str, Any], text: str) -> None:
    _typed(statement["polarity"], str)
    _typed(statement.setdefault("confidence", None), float | int | None)
    _typed(statement.setdefault("topic", None), str | None)
    _typed(statement.setdefault("request", False), bool)
    statement["scores"] = _typed(statement.get("scores") or {}, dict)
    statement["opinions"] = statement.get("opinions") or []
    aspect = statement.setdefault("aspect", None)
    for words in (*([] if aspect is None else [aspect]), statement, *statement["opinions"]):
        start, end = words["start"], words["end"]
        if not 0 <= start < end <= len(text) or text[start:end] != words["text"]:
            raise ValueError(f"{words['text']!r} is not at characters {start} to {end} of its text")


def _typed(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return "it is not JSON, or is cut short"
    if isinstance(error, KeyError):
        return f"it has no {error}"
    return str(error) if isinstance(error, ValueError) else "a value is of the wrong type"
