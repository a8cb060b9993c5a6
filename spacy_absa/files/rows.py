"""What every format's reader gives."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

_MAX_NAME = 1000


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
