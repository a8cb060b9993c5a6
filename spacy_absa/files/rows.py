"""What every format's reader gives, and what they share."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ..text.cells import is_blank

# As in a spreadsheet.
MAX_COLUMNS = 16_384
# So many rows at the top of a table decide how it is read.
SAMPLE_ROWS = 200
# The name of a sheet or a file that is about the data.
SIDE_MATTER = re.compile(
    r"(?i)summary|overview|dashboard|pivot|totals|read ?me|licen[cs]e|manifest|metadata|codebook"
    r"|^(cover|info|about|instructions|legend)\b"
)


@dataclass(frozen=True)
class Row:
    # Where the row starts, counted in the table's `unit`.
    line: int
    values: dict[str, Any]
    # What is wrong with a broken row. Its values then hold whatever could be read.
    problem: str | None = None


@dataclass(frozen=True)
class Table:
    columns: list[str] = field(default_factory=list)
    # Each call starts again from the first row.
    rows: Callable[[], Iterator[Row]] = lambda: iter(())
    # What was skipped or guessed, in sentences for the user.
    notes: list[str] = field(default_factory=list)
    unit: str = "line"
    # Whether the row that names the columns could as well be data.
    doubtful_header: bool = False


@contextmanager
def named_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError) as error:
        joint = ", " if str(error).startswith(("line ", "record ")) else ": "
        raise ValueError(f"{name}{joint}{error}") from None


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(f"The table has more than the limit of {MAX_COLUMNS:,} columns.")


def unique_names(names: Iterable[Any]) -> list[str]:
    """A blank name becomes "column 3", and a repeated one "tag (2)"."""
    columns: Counter[str] = Counter()
    for number, cell in enumerate(names, 1):
        choice = name = f"column {number}" if is_blank(cell) else str(cell).strip()
        while choice in columns:
            columns[name] += 1
            choice = f"{name} ({columns[name]})"
        columns[choice] = 1
    return list(columns)


def listed(names: Sequence[str], most: int = 20) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more
