"""A frame, or an iterable of texts or dicts, as a table that can be read more than once."""

import os
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, time
from tempfile import TemporaryFile
from typing import IO, Any

from ..files.decoding import SURROGATE
from ..files.rows import Row, Table

_ACCEPTED = "Give a file's path, a pandas or Polars frame, or a list of texts or of dicts."


@contextmanager
def open_in_memory(reviews: Any) -> Iterator[tuple[Table, Any]]:
    """The table, and a copy of the frame if the reviews are one."""
    if (frame := _as_frame(reviews)) is not None:
        yield _frame_table(frame), frame
    elif isinstance(reviews, Mapping | bytes) or not isinstance(reviews, Iterable):
        raise ValueError(f"Cannot read reviews from a {type(reviews).__name__}. {_ACCEPTED}")
    elif isinstance(reviews, Sequence):
        yield _table(lambda: _rows(reviews)), None
    else:
        # A generator gives its items once, and they may not fit in memory.
        with TemporaryFile() as spool:
            for row in _rows(reviews):
                pickle.dump(row, spool)
            yield _table(lambda: _spooled(spool)), None


def is_pandas(frame: Any) -> bool:
    return "pandas" in sys.modules and isinstance(frame, sys.modules["pandas"].DataFrame)


def _as_frame(reviews: Any) -> Any:
    import narwhals

    data = narwhals.from_native(reviews, allow_series=True, pass_through=True)
    if isinstance(data, narwhals.Series):
        data = data.alias("text" if data.name in (None, "") else data.name).to_frame()
    if isinstance(data, narwhals.LazyFrame):
        raise ValueError(
            "Collect a lazy frame first. For Spark, `spacy_absa.spark` runs on the cluster."
        )
    return data.clone().to_native() if isinstance(data, narwhals.DataFrame) else None


def _frame_table(frame: Any) -> Table:
    import narwhals

    if is_pandas(frame):
        # A named index is a column too, so that files and the report have it.
        levels = [name for name in frame.index.names if name and name not in frame.columns]
        frame = frame.reset_index(levels) if levels else frame
    data = narwhals.from_native(frame, eager_only=True)
    columns = list(map(str, data.columns))
    if len(set(columns)) < len(columns):
        raise ValueError("Two of the frame's columns have the same name.")

    def rows() -> Iterator[Row]:
        for number, values in enumerate(data.iter_rows(), 1):
            yield Row(number, dict(zip(columns, map(_plain, values), strict=True)))

    return Table(columns, rows)


def _table(rows: Callable[[], Iterator[Row]]) -> Table:
    columns = list(dict.fromkeys(name for row in rows() for name in row.values)) or ["text"]
    # An empty item is an empty review, and not a row that lacks its text.
    return Table(columns, lambda: (Row(r.line, r.values or dict.fromkeys(columns)) for r in rows()))


def _rows(items: Iterable[Any]) -> Iterator[Row]:
    for number, item in enumerate(items, 1):
        value = _plain(item)
        if isinstance(value, list):
            raise ValueError(f"Review {number} is a {type(item).__name__}. {_ACCEPTED}")
        if not isinstance(value, dict):
            value = {} if value is None else {"text": value}
        yield Row(number, value)


def _spooled(file: IO[bytes]) -> Iterator[Row]:
    position, end = 0, file.seek(0, os.SEEK_END)
    while position < end:
        # Another pass may have moved on meanwhile.
        file.seek(position)
        row, position = pickle.load(file), file.tell()
        yield row


def _plain(value: Any) -> Any:
    """Python's own type for a value, and None for every kind of missing one."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__name__ in ("datetime64", "timedelta64"):
        return None if value != value else str(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    match value:
        case float():
            return None if value != value else value
        case str():
            return SURROGATE.sub("\ufffd", value)
        case None | int() | bytes() | date() | time():
            return value
        case Mapping():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
    return str(value)
