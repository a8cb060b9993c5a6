"""What every format's reader gives."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

# As in a spreadsheet.
MAX_COLUMNS = 16_384
# So many rows at the top of a table decide how it is read.
SAMPLE_ROWS = 200
_MAX_NAME = 1000
_MAX_LISTED = 20


@dataclass(frozen=True)
class Row:
    # Where the row starts: a line of a text file, or a row of a sheet or of a Parquet file.
    line: int
    values: dict[str, Any]
    # What is wrong with a broken row. Its values then hold whatever could be read.
    problem: str | None = None


@dataclass(frozen=True)
class Table:
    columns: list[str]
    # Each call reads the file again from its start, a row at a time.
    rows: Callable[[], Iterator[Row]]
    # What was skipped or guessed, in sentences for the user.
    notes: list[str] = field(default_factory=list)


NO_TABLE = Table([], lambda: iter(()))


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(f"The table has more than the limit of {MAX_COLUMNS:,} columns.")


def unique_names(names: Iterable[Any]) -> list[str]:
    """A blank name becomes "column 3", and a repeated one "tag (2)"."""
    columns: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for number, cell in enumerate(names, 1):
        choice = name = f"column {number}" if is_blank(cell) else str(cell).strip()
        while choice in columns:
            repeats[name] += 1
            choice = f"{name} ({repeats[name] + 1})"
        columns[choice] = None
    return list(columns)


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_prose(value: object) -> bool:
    return isinstance(value, str) and len(value[:200].split()) > 3


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(map(repr, names[:_MAX_LISTED])) + more


def simplified(name: object) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def is_expected(name: object, expected: Collection[str]) -> bool:
    # Any cell may be asked about, and simplifying a huge one is slow.
    simple = simplified(name) if len(str(name)) <= _MAX_NAME else ""
    return bool(simple) and simple in _simplified_all(tuple(expected))


@lru_cache(maxsize=8)
def _simplified_all(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(simplified, names))
