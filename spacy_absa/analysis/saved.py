"""Records as JSON Lines: how they are written, and how those of any version are read."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from ..files.decoding import SURROGATE, detect_encoding, open_text
from ..files.values import as_json
from ..upgrade import upgrade_record
from .schema import Record, Words

# Some readers end a line at the first three, and UTF-8 has no bytes for a surrogate.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def to_line(record: Record) -> bytes:
    # The keys that say where a text is from come first.
    keys = [key for key in ("row", "column") if key in record]
    plain: dict[str, object] = dict.fromkeys(keys)
    plain.update(record, fields=as_json(record["fields"]))
    line = json.dumps(plain, ensure_ascii=False)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", line).encode() + b"\n"


def read_records(path: Path) -> Iterator[Record]:
    """Each record of a file, checked, and with every key that a `Record` must have."""
    if path.suffix == ".partial":
        raise ValueError(f"{path} is an unfinished run. Finish it with `resume=True`.")
    if not path.exists():
        raise ValueError(f"There is no file {path}.")
    return records_in(path, detect_encoding(path))


def records_in(path: Path, encoding: str = "utf-8") -> Iterator[Record]:
    """As `read_records`, for a file of our own, which may be unfinished."""
    count = 0
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            # Joined files have a byte-order mark at each seam.
            if not (line := line.strip().removeprefix("\ufeff")):
                continue
            count += 1
            try:
                record = _completed(json.loads(SURROGATE.sub("\ufffd", line)), count)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                raise ValueError(
                    f"{path}, line {number}: not a result ({_cause(error)}). Results are the "
                    "JSON Lines that analyze writes to a .jsonl file."
                ) from None
            yield record


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return "it is not JSON, or is cut short"
    if isinstance(error, KeyError):
        return f"it has no {error}"
    return str(error) if isinstance(error, ValueError) else "a value is of the wrong type"


def _completed(saved: dict[str, Any], row: int) -> Record:
    text = saved["text"] = _typed(saved["text"] or "", str)
    saved["row"] = int(saved.get("row", row))
    saved["fields"] = dict(saved.get("fields") or {})
    for key in ("column", "language", "warning"):
        _typed(saved.get(key), str | None)
    for aspect in saved["aspects"]:
        _complete_verdict(aspect, text)
    upgrade_record(saved)
    for statement in saved["statements"]:
        _complete_verdict(statement, text)
        _typed(statement.setdefault("topic", None), str | None)
        if statement.setdefault("aspect", None) is not None:
            _check_words(statement["aspect"], text)
    return cast(Record, saved)


def _complete_verdict(verdict: dict[str, Any], text: str) -> None:
    _typed(verdict["polarity"], str)
    _typed(verdict.setdefault("confidence", None), float | int | None)
    verdict["scores"] = _typed(verdict.get("scores") or {}, dict)
    verdict["opinions"] = verdict.get("opinions") or []
    for words in (verdict, *verdict["opinions"]):
        _check_words(words, text)


def _typed(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value


def _check_words(words: dict[str, Any], text: str) -> None:
    start, end = words["start"], words["end"]
    if not 0 <= start < end <= len(text) or text[start:end] != words["text"]:
        raise ValueError(f"{words['text']!r} is not at characters {start} to {end} of its text")


def reach(*spans: Words) -> tuple[int, int]:
    return min(span["start"] for span in spans), max(span["end"] for span in spans)
