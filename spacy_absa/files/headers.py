"""Tells which rows at the top of a grid are titles, which name the columns and which are data."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, islice, zip_longest
from statistics import median_high
from typing import Any, NamedTuple

from ..text.cells import is_blank, is_expected, is_heading, is_prose, is_remark
from .rows import SAMPLE_ROWS
from .surveys import survey_header

_MAX_TITLE_ROWS = 20
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
# A number, a price, a date or a time.
_FIGURE = re.compile(r"[-+$€£#]?\d[\d.,:/ TZ+%-]*([AP]M)?")


@dataclass(frozen=True)
class Cells:
    line: int
    cells: Sequence[Any]
    problem: str | None = None
    # By column, the values of merged cells that reach down into this row.
    merged: dict[int, Any] = field(default_factory=dict)

    @cached_property
    def filled(self) -> list[int]:
        return [i for i, cell in enumerate(self.cells) if not is_blank(cell)]


class Header(NamedTuple):
    # The table's first row, which is data if `names` are all None.
    top: Cells
    names: Sequence[Any]
    first_data_line: int
    # True if it has an expected name or a survey tool's marks, and None if it could be data.
    recognised: bool | None
    note: str = ""


def top_rows(rows: Iterator[Cells]) -> Iterator[Cells]:
    """The first rows that are not blank. A spreadsheet may save a million blank ones after them."""
    near = islice(dropwhile(lambda row: not row.filled, rows), 50 * SAMPLE_ROWS)
    return islice((row for row in near if row.filled), SAMPLE_ROWS)


def find_header(sample: Sequence[Cells], expected: Collection[str]) -> Header:
    """`sample` holds no blank rows."""
    for i, top in enumerate(sample[:_MAX_TITLE_ROWS]):
        if survey := survey_header([row.cells for row in sample[i : i + 3]], expected):
            tool, questions, height = survey
            note = f"The first {height} rows are read as the header of a {tool} export."
            return Header(top, questions, sample[i + height - 1].line + 1, True, note)
    top = _first_wide_row(sample, expected)
    below = [row for row in sample if row.line > top.line]
    named = any(is_expected(cell, expected) for cell in top.cells)
    is_data = False if named else _holds_data(top.cells, [row.cells for row in below])
    # To ask for a column by its number is to say that it has no name.
    if is_data or (is_data is None and any(is_expected(f"column {n}", expected) for n in "123")):
        top = next(row for row in sample if len(row.cells) >= len(top.cells))
        note = f"Line {top.line} does not look like column names, so it is read as data."
        return Header(top, [None] * len(top.cells), top.line, False, note)
    # In a header of two levels, a name with none below it is merged down.
    last = below[0] if below and below[0].merged and not top.merged else top
    names = [up if is_blank(down) else down for up, down in zip_longest(top.cells, last.cells)]
    return Header(top, names, last.line + 1, None if is_data is None else named)


def _first_wide_row(sample: Sequence[Cells], expected: Collection[str]) -> Cells:
    usual_count = median_high(len(row.filled) for row in sample)
    usual_end = median_high(row.filled[-1] for row in sample)
    top = sample[:_MAX_TITLE_ROWS]
    # pandas gives its index no name.
    is_indexed = all(_NUMBER.fullmatch(str(row.cells[0])) for row in top[1:])
    is_indexed &= top[0].filled[0] > 0 and top[0].filled[-1] == usual_end
    count = {row.line: len(row.filled) for row in top}
    count[top[0].line] = usual_count if is_indexed else len(top[0].filled)
    wide = [row for row in top if 2 * count[row.line] > usual_count]
    first = next((row for row in wide if row.filled[-1] >= usual_end), top[0])
    named = [row for row in wide if any(is_expected(cell, expected) for cell in row.cells)]
    if before := [row for row in named if row.line <= first.line]:
        return max(before, key=lambda row: count[row.line])
    # Lines such as "Exported,today" can be as wide as a narrow table.
    for row in named:
        above = max(own for line, own in count.items() if line < row.line)
        if above < count[row.line] or (above <= 2 and row.line - 1 not in count):
            return row
    return first


def _holds_data(top: Sequence[Any], below: Sequence[Sequence[Any]]) -> bool | None:
    """Whether `top` is data and not column names. None where nothing shows which it is."""
    cells = {i: str(cell).strip() for i, cell in enumerate(top) if not is_blank(cell)}
    headings = [cell for cell in cells.values() if is_heading(cell, alone=len(cells) == 1)]
    remarks = {i for i, cell in cells.items() if cell not in headings and is_remark(cell)}
    sentences = [cell for cell in cells.values() if is_prose(cell) and cell not in headings]
    if len(remarks) == len(cells) or (sentences and any(map(_NUMBER.fullmatch, cells.values()))):
        return True
    # Joined files repeat their header.
    others = [row for row in below[:50] if row != top]
    sure = likely = False
    for i, cell in cells.items():
        column = [str(row[i]).strip() for row in others if i < len(row) and not is_blank(row[i])]
        is_figure = bool(_FIGURE.fullmatch(cell))
        if column and all(bool(_FIGURE.fullmatch(value)) != is_figure for value in column):
            return False
        sure |= bool(column) and (is_figure or _is_id(cell, column))
        # A survey's "The staff were kind." has "Agree" below it.
        likely |= cell in column or (i in remarks and any(map(is_prose, column or [cell])))
    if sure or (not below and not headings) or (likely and all(map(is_prose, headings))):
        return True
    # A wider row of data would have a figure or a repeated value in it.
    return None if not headings and len(cells) <= 3 else False


def _is_id(cell: str, column: list[str]) -> bool:
    """An address, or a code that has the letters or the length of all those below it."""
    stems = {re.sub(r"\d+", "", each) for each in [cell, *column]}
    alike = len(stems) == 1 or (len(cell) >= 8 and set(map(len, column)) == {len(cell)})
    is_code = alike and any(map(str.isdigit, cell))
    return " " not in cell and (is_code or "@" in cell[1:] or "://" in cell)
