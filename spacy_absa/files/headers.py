"""Tells which rows at the top of a grid are titles, which name the columns and which are data."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, dropwhile, islice, zip_longest
from statistics import median_high
from typing import Any

from .first_row import NUMBER, holds_data
from .rows import SAMPLE_ROWS, is_blank, is_expected
from .surveys import survey_header

_MAX_TITLE_ROWS = 20
_MAX_SEARCHED_CELLS = 20_000


@dataclass(frozen=True)
class Cells:
    line: int
    cells: Sequence[Any]
    problem: str | None = None
    # By column, the values of merged cells that reach down into this row.
    merged: Mapping[int, Any] = field(default_factory=dict)

    @cached_property
    def filled(self) -> int:
        return sum(not is_blank(cell) for cell in self.cells)

    @property
    def reach(self) -> int:
        """How many cells there are up to the last that is filled."""
        end = len(self.cells)
        while end and is_blank(self.cells[end - 1]):
            end -= 1
        return end


@dataclass(frozen=True)
class Header:
    # The table's first row, which is data if `names` are all None.
    top: Cells
    names: Sequence[Any]
    first_data_line: int
    # Whether it has an expected name or a survey tool's marks.
    recognised: bool
    note: str | None = None


def top_rows(rows: Iterator[Cells]) -> Iterator[Cells]:
    """The first rows that are not blank. A spreadsheet may save a million blank ones after them."""
    near = islice(dropwhile(lambda row: not row.reach, rows), 50 * SAMPLE_ROWS)
    return islice((row for row in near if row.reach), SAMPLE_ROWS)


def find_header(sample: Sequence[Cells], expected: Collection[str]) -> Header:
    """`sample` holds no blank rows."""
    for i, top in enumerate(_may_be_header(sample)):
        if survey := survey_header([row.cells for row in sample[i : i + 3]], expected):
            tool, questions, height = survey
            note = f"The first {height} rows are read as the header of a {tool} export."
            return Header(top, questions, sample[i + height - 1].line + 1, True, note)
    top = _first_wide_row(sample, expected)
    below = [row for row in sample if row.line > top.line]
    named = any(is_expected(cell, expected) for cell in top.cells)
    is_data = False if named else holds_data(top.cells, [row.cells for row in below])
    if is_data:
        top = next(row for row in sample if len(row.cells) >= len(top.cells))
        note = f"Line {top.line} does not look like column names, so it is read as data."
        return Header(top, [None] * len(top.cells), top.line, False, note)
    # In a header of two levels, a name with none below it is merged down.
    last = below[0] if below and below[0].merged and not top.merged else top
    names = [
        last.merged.get(i, upper) if is_blank(lower) else lower
        for i, (upper, lower) in enumerate(zip_longest(top.cells, last.cells))
    ]
    names += [last.merged.get(i) for i in range(len(names), max(last.merged, default=-1) + 1)]
    doubt = f"Line {top.line} is read as column names. If it is data, add a line of names above it."
    return Header(top, names, last.line + 1, named, doubt if is_data is None else None)


def _may_be_header(sample: Sequence[Cells]) -> Sequence[Cells]:
    """The top rows. In a very wide table, the search ends sooner."""
    before = accumulate((row.filled for row in sample[: _MAX_TITLE_ROWS - 1]), initial=0)
    return sample[: sum(cells < _MAX_SEARCHED_CELLS for cells in before)]


def _first_wide_row(sample: Sequence[Cells], expected: Collection[str]) -> Cells:
    filled = {row.line: row.filled for row in sample}
    usual_filled = median_high(filled.values())
    usual_reach = median_high(row.reach for row in sample)
    top = _may_be_header(sample)
    # pandas gives its index no name.
    is_indexed = all(NUMBER.fullmatch(str(row.cells[0])) for row in sample[1:_MAX_TITLE_ROWS])
    if is_indexed and top[0].reach == usual_reach and is_blank(top[0].cells[0]):
        filled[top[0].line] = usual_filled
    wide = [row for row in top if 2 * filled[row.line] > usual_filled]
    first = next((row for row in wide if row.reach >= usual_reach), sample[0])
    named = [row for row in wide if any(is_expected(cell, expected) for cell in row.cells)]
    before = [row for row in named if row.line <= first.line]
    if before:
        return max(before, key=lambda row: filled[row.line])
    # Lines such as "Exported,today" can be as wide as a narrow table.
    for row in named:
        above = max(count for line, count in filled.items() if line < row.line)
        if above < filled[row.line] or (above <= 2 and row.line - 1 not in filled):
            return row
    return first
