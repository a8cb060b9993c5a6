"""Finds the table in a grid of cells that may have titles, blank rows and unnamed columns."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count, islice
from statistics import median_high
from typing import Any, NamedTuple

from .rows import Row, Table, is_expected

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 20
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


class Cells(NamedTuple):
    line: int
    cells: Sequence[Any]
    problem: str | None = None


def grid_table(
    read: Callable[[], Iterator[Cells]], expected: Collection[str], *, empty: str | None
) -> Table:
    """`empty` is the value of a cell that a row lacks."""
    sample = list(islice((row for row in read() if _filled(row)), SAMPLE_ROWS))
    if not sample:
        return Table([], lambda: iter(()))
    header = find_header(sample, expected)
    notes = []
    if header is not sample[0]:
        notes.append(f"The table starts on line {header.line}; the lines above it are left out.")
    body = [row for row in sample if row.line > header.line]
    if _holds_data(header, expected):
        notes.append(f"Line {header.line} does not look like column names, so it is read as data.")
        first_line, names = header.line, [None] * len(header.cells)
    else:
        first_line, names = header.line + 1, list(header.cells)
    # A separator at the end of every line makes no column.
    used = max(_reach(row) for row in [header, *body])
    names = names[:used] if empty is not None else (names + [None] * used)[:used]
    every = _unique(names)
    # A table need not start in the first column.
    margin = every[: min(_indent(row) for row in [header, *body])]
    columns = every[len(margin) :]

    def rows() -> Iterator[Row]:
        gap: list[int] = []
        for row in read():
            if row.line < first_line:
                continue
            if _filled(row):
                yield from (Row(line, {columns[0]: empty}) for line in gap)
                gap.clear()
                whole = _to_row(row, every, len(header.cells), empty)
                for name in margin:
                    if is_blank(whole.values[name]):
                        del whole.values[name]
                yield whole
            elif len(columns) == 1:
                # With one column, a blank row between others is an empty value.
                gap.append(row.line)

    return Table(columns, rows, notes)


def find_header(sample: Sequence[Cells], expected: Collection[str]) -> Cells:
    """The first row as wide as the table. `sample` holds no blank rows."""
    filled = median_high(map(_filled, sample))
    reach = median_high(map(_reach, sample))
    top = sample[:_MAX_TITLE_ROWS]
    wide = [row for row in top if 2 * _filled(row) > filled]
    first = next((row for row in wide if _reach(row) >= reach), sample[0])
    named = [row for row in wide if any(is_expected(cell, expected) for cell in row.cells)]
    before = [row for row in named if row.line <= first.line]
    if before:
        return max(before, key=_filled)
    # Lines such as "Exported,today" can be as wide as a narrow table.
    lines = {row.line for row in top}
    for row in named:
        above = [_filled(other) for other in top if other.line < row.line]
        if max(above) < _filled(row) or (max(above) <= 2 and row.line - 1 not in lines):
            return row
    return first


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _filled(row: Cells) -> int:
    return sum(not is_blank(cell) for cell in row.cells)


def _indent(row: Cells) -> int:
    return next(i for i, cell in enumerate(row.cells) if not is_blank(cell))


def _reach(row: Cells) -> int:
    return max((i for i, cell in enumerate(row.cells, 1) if not is_blank(cell)), default=0)


def _holds_data(header: Cells, expected: Collection[str]) -> bool:
    if any(is_expected(cell, expected) for cell in header.cells):
        return False
    cells = [str(cell).strip() for cell in header.cells if not is_blank(cell)]
    # A survey's columns are questions, or requests such as "Tell us about your stay".
    sentences = [cell for cell in cells if len(cell.split()) > 3 and cell[-1] not in "?:"]
    has_number = any(_NUMBER.fullmatch(cell) for cell in cells)
    return bool(sentences) and (has_number or len(sentences) == len(cells))


def _unique(names: Sequence[Any]) -> list[str]:
    columns: dict[str, None] = {}
    for number, cell in enumerate(names, 1):
        name = f"column {number}" if is_blank(cell) else str(cell).strip()
        choices = (name if repeat == 1 else f"{name} ({repeat})" for repeat in count(1))
        columns[next(choice for choice in choices if choice not in columns)] = None
    return list(columns)


def _to_row(row: Cells, columns: list[str], header_cells: int, empty: str | None) -> Row:
    cells = list(row.cells[: max(_reach(row), len(columns))])
    # A sheet leaves out its empty cells, while a line of text should have them all.
    ragged = len(cells) != len(columns) and empty is not None
    problem = f"{len(row.cells)} cells where the header has {header_cells}" if ragged else None
    if len(cells) > len(columns):
        columns = _unique(columns + [None] * (len(cells) - len(columns)))
    cells += [empty] * (len(columns) - len(cells))
    return Row(row.line, dict(zip(columns, cells, strict=True)), row.problem or problem)
