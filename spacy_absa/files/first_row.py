"""Tells whether a row with no expected name is column names or data, from the rows below it."""

import re
from collections.abc import Sequence
from typing import Any

from .english import HEADING_WORD, REMARK_WORD, REQUEST
from .rows import is_blank, is_prose

_COMPARED_ROWS = 50
_MAX_HEADING = 500
# A wider row of data would have a figure or a repeated value in it.
_FEW_COLUMNS = 3
NUMBER = re.compile(r"-?\d+([.,]\d+)?")
# A number, a price, a date or a time.
_FIGURE = re.compile(r"[-+$€£#]?\d[\d.,:/ TZ+%-]*([AP]M)?")
_ADDRESS = re.compile(r"[^\s@]+@[\w.-]+|https?://\S+")


def holds_data(top: Sequence[Any], below: Sequence[Sequence[Any]]) -> bool | None:
    """None where nothing shows which it is."""
    cells = {i: str(cell).strip() for i, cell in enumerate(top) if not is_blank(cell)}
    headings = [cell for cell in cells.values() if _is_heading(cell)]
    sentences = [cell for cell in cells.values() if is_prose(cell) and not _is_heading(cell)]
    has_number = any(NUMBER.fullmatch(cell) for cell in cells.values())
    if sentences and (has_number or len(sentences) == len(cells)):
        return True
    # Joined files repeat their header.
    others = [row for row in below[:_COMPARED_ROWS] if row != top]
    sure = likely = False
    for i, cell in cells.items():
        column = [str(row[i]).strip() for row in others if i < len(row) and not is_blank(row[i])]
        is_figure = bool(_FIGURE.fullmatch(cell))
        if column and all(bool(_FIGURE.fullmatch(value)) != is_figure for value in column):
            return False
        sure |= bool(column) and (is_figure or _is_id(cell, column))
        likely |= cell in column or _is_remark(cell, column)
    if sure or (likely and all(map(is_prose, headings))):
        return True
    return None if likely or (not headings and len(cells) <= _FEW_COLUMNS) else False


def _is_heading(cell: str) -> bool:
    if len(cell) > _MAX_HEADING:
        return False
    named = HEADING_WORD.match(cell) if is_prose(cell) else HEADING_WORD.search(cell)
    in_snake_case = "_" in cell and cell.isidentifier()
    return bool(REQUEST.search(cell) or in_snake_case or (named and cell[-1] not in ".!"))


def _is_id(cell: str, column: list[str]) -> bool:
    """An address, or a code that has the letters or the length of all those below it."""
    if _ADDRESS.fullmatch(cell):
        return True
    if " " in cell or not any(map(str.isdigit, cell)):
        return False
    stems = {re.sub(r"\d+", "", each) for each in [cell, *column]}
    return len(stems) == 1 or (len(cell) >= 8 and set(map(len, column)) == {len(cell)})


def _is_remark(cell: str, column: list[str]) -> bool:
    # A survey's "The staff were kind." has "Agree" below it.
    if _is_heading(cell) or (column and not any(map(is_prose, column))):
        return False
    is_worded_so = is_prose(cell) and REMARK_WORD.search(cell)
    return bool(cell[-1] in ".!…" or len(cell.split()) > 12 or is_worded_so)
