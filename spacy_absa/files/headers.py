"""Tells which rows at the top of a grid are titles, which name the columns and which are data."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from statistics import median_high
from typing import Any

from .rows import is_blank, is_expected, is_prose
from .surveys import survey_header

_MAX_TITLE_ROWS = 20
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
# A number, a price, a date or a time.
_FIGURE = re.compile(r"[-+$€£#]?\d[\d.,:/ TZ+%-]*([AP]M)?")
# A survey's columns are questions, or requests such as "Tell us about your stay."
_REQUEST = re.compile(
    r"\?|:$|\byour\b|\b(please|tell us|let us know)\b|^(describe|explain|rate|list|if|any)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cells:
    line: int
    cells: Sequence[Any]
    problem: str | None = None
    # By column, the values of merged cells that reach down into this row.
    merged: Mapping[int, Any] = field(default_factory=dict)

    @property
    def filled(self) -> int:
        return sum(not is_blank(cell) for cell in self.cells)

    @property
    def reach(self) -> int:
        """How many cells there are up to the last that is filled."""
        ends = range(len(self.cells), 0, -1)
        return next((end for end in ends if not is_blank(self.cells[end - 1])), 0)


@dataclass(frozen=True)
class Header:
    # The table's first row, which is data if `names` are all None.
    top: Cells
    names: Sequence[Any]
    first_data_line: int
    # Whether it has an expected name or a survey tool's marks.
    recognised: bool
    note: str | None = None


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
    if not named and _holds_data(top, below):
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
    return Header(top, names, last.line + 1, named)


def _first_wide_row(sample: Sequence[Cells], expected: Collection[str]) -> Cells:
    filled = {row.line: row.filled for row in sample}
    usual_filled = median_high(filled.values())
    usual_reach = median_high(row.reach for row in sample)
    top = sample[:_MAX_TITLE_ROWS]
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


def _holds_data(top: Cells, below: Sequence[Cells]) -> bool:
    cells = {i: str(cell).strip() for i, cell in enumerate(top.cells) if not is_blank(cell)}
    sentences = [cell for cell in cells.values() if is_prose(cell) and cell[-1] not in "?:"]
    has_number = any(_NUMBER.fullmatch(cell) for cell in cells.values())
    if sentences and (has_number or len(sentences) == len(cells)):
        return True
    # Joined files repeat their header.
    others = [row.cells for row in below[:_MAX_TITLE_ROWS] if row.cells != top.cells]
    alike = False
    for i, cell in cells.items():
        column = [str(row[i]).strip() for row in others if i < len(row) and not is_blank(row[i])]
        figures = [bool(_FIGURE.fullmatch(value)) for value in column]
        is_figure = bool(_FIGURE.fullmatch(cell))
        if column and is_figure not in figures:
            return False
        alike |= cell in column or (is_figure and bool(column))
    return alike or any(
        not _REQUEST.search(cell) and (cell[-1] in ".!…" or len(cell.split()) > 12)
        for cell in sentences
    )
