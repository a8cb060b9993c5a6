"""The usual names of a labelled table's columns, and of a JSON record's keys."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...files.values import as_text
from ...text.cells import as_truth, simplified
from ...text.english import TEXT_NAMES
from .records import Range

# Where a table has several, the first here is taken.
TEXT = ("text", "sentence", *TEXT_NAMES, "raw text", "sentence text", "data")
ASPECT = (
    *("aspect", "aspect term", "term", "span", "target", "aspect text", "target term"),
    *("opinion target", "entity", "feature", "aspects", "aspect terms"),
)
POLARITY = (
    *("polarity", "aspect polarity", "aspect sentiment", "sentiment", "label"),
    *("sentiment label", "sentiment polarity", "class", "labels", "polarities", "sentiments"),
)
START = ("start", "from", "begin", "start offset", "start char", "char start", "aspect start")
END = ("end", "to", "stop", "end offset", "end char", "char end", "aspect end")
TOPIC = ("topic", "aspect category", "category")
STATEMENT = ("statement", "clause")
REQUEST = ("request", "is request")
ORDINAL = ("ordinal",)
OPINIONS = ("opinions", "opinion words", "opinion terms", "opinion term", "opinion")

# A row of a table or a JSON record, with its place in the file.
Record = tuple[str, dict[str, Any]]


def usual(columns: Iterable[str], names: Sequence[str]) -> list[str]:
    """The columns that have one of the names, best first."""
    simple = {column: simplified(column) for column in columns}
    ranked = dict.fromkeys(map(simplified, names))
    return [column for name in ranked for column, own in simple.items() if own == name]


def choose(
    columns: Sequence[str], names: Sequence[str], given: str | None, kind: str, notes: list[str]
) -> str:
    """The column that the user named, or else the one with a usual name."""
    keyword = f"`{kind}_column`"
    listed = ", ".join(repr(column[:40]) for column in columns[:30])
    if given is not None:
        if len(found := [given] if given in columns else usual(columns, [given])) != 1:
            raise ValueError(f"{keyword}: there is no column {given!r}, only {listed}.")
    elif not (found := usual(columns, names)):
        raise ValueError(f"no {kind} column among {listed}. Name it with {keyword}.")
    if len(found) > 1:
        notes.append(f"The {kind} is read from {found[0]!r}; {keyword} picks another column.")
    return found[0]


def value_of(record: Mapping[str, Any], names: Sequence[str]) -> Any:
    values = (record[key] for key in usual(record, names))
    return next((value for value in values if value is not None), None)


def whole_number(value: Any) -> int | None:
    """A column with gaps comes from pandas as 4.0."""
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return int(number) if math.isfinite(number) and number.is_integer() else None


def is_request(value: Any, place: str) -> bool:
    if (truth := as_truth(as_text(value))) is None:
        raise ValueError(f"{place}: 'request' must be true or false, not {as_text(value)[:40]!r}.")
    return truth


def side_asked(record: Mapping[str, Any]) -> str | None:
    """Of a survey's answer as `analyze` wrote it, the side that its question asks for."""
    side = record.get("side")
    return side if "row" in record and side in ("positive", "negative") else None


def offsets_of(start: Any, end: Any, words: str = "") -> Range | None:
    first, last = whole_number(start), whole_number(end)
    if first is not None and last is None and words:
        last = first + len(words)
    return None if first is None or last is None else (first, last)


def as_list(value: Any) -> list[Any] | None:
    """A list, also where a cell of a table holds it as JSON."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, list) else None
