"""Reads the JSON Lines that `analyze` wrote."""

import json
import re
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..files.text import SURROGATE, detect_encoding, open_text
from ..text.markup import strip_markup

# The steps of the page's confidence filter. A verdict's level is the last step that it reaches.
CONFIDENCE_STEPS = (0.0, 0.6, 0.7, 0.8, 0.9)
MAX_NAME = 80
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

Range = tuple[int, int]


class Mention(NamedTuple):
    review: int
    name: str
    label: str
    level: int
    span: Range
    opinions: tuple[Range, ...]


@dataclass
class Saved:
    texts: list[str] = field(default_factory=list)
    # Each review's row in the input.
    rows: list[int] = field(default_factory=list)
    fields: list[dict[str, Any]] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    blank: int = 0
    broken: int = 0

    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for fields in self.fields for name in fields))

    def column(self, name: str) -> list[Any]:
        return [fields.get(name) for fields in self.fields]


def one_line(text: str, limit: int = MAX_NAME) -> str:
    """A name that is safe in a terminal and fits a table."""
    line = " ".join(_CONTROL.sub(" ", text).split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def read_saved(path: Path) -> Iterator[dict[str, Any]]:
    # A shell on Windows may have saved standard output as UTF-16 or in a code page.
    with open_text(path, detect_encoding(path)) as lines:
        for number, line in enumerate(lines, 1):
            if not (line := line.strip().removeprefix("\ufeff")):
                continue
            try:
                _add(Saved(), record := json.loads(SURROGATE.sub("\ufffd", line)))
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                raise ValueError(
                    f"{path}, line {number}: not a result ({_cause(error)}). A report is made "
                    "from the JSON Lines that `spacy-absa analyze REVIEWS -o results.jsonl` writes."
                ) from None
            yield record


def gather(records: Iterable[Mapping[str, Any]]) -> Saved:
    saved = Saved()
    for record in records:
        _add(saved, record)
    if not saved.texts:
        raise ValueError("The results hold no reviews with text, so there is nothing to report.")
    return saved


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return "it is not JSON, or is cut short"
    if isinstance(error, KeyError):
        return f"it has no {error}"
    return str(error) if isinstance(error, ValueError) else "a value is of the wrong type"


def _add(saved: Saved, result: Mapping[str, Any]) -> None:
    text, aspects = result["text"] or "", result["aspects"]
    saved.broken += bool(result.get("warning"))
    if not text.strip():
        saved.blank += 1
        return
    review = len(saved.texts)
    saved.texts.append(text)
    saved.rows.append(int(result.get("row", review + saved.blank + 1)))
    saved.fields.append(dict(result.get("fields") or {}))
    for aspect in aspects:
        start, end = _range(aspect, text)
        name = sys.intern(one_line(strip_markup(text[start:end])))
        label = sys.intern(aspect["polarity"].lower())
        level = max(bisect_right(CONFIDENCE_STEPS, aspect.get("confidence") or 0) - 1, 0)
        opinions = tuple(_range(opinion, text) for opinion in aspect.get("opinions") or ())
        saved.mentions.append(Mention(review, name, label, level, (start, end), opinions))


def _range(span: dict[str, Any], text: str) -> Range:
    start, end = span["start"], span["end"]
    if not 0 <= start < end <= len(text) or text[start:end] != span["text"]:
        raise ValueError(f"{span['text']!r} is not at characters {start} to {end} of its text")
    return start, end
