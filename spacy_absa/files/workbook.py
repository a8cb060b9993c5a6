"""Reads xlsx, xlsb, xls and ods workbooks with calamine."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import date, datetime, time
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import python_calamine as calamine
from python_calamine import SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from .headers import Cells
from .packed import ZIP, unpack
from .rows import Table
from .sheets import choose_sheet

_TOO_SPARSE = "A sheet spans far more cells than it fills. Delete any stray cell, or save as CSV."
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>(?!</)')
# Some programs escape an emoji as its two UTF-16 halves.
_ESCAPED_PAIR = re.compile(r"_x(D[89AB][0-9A-F]{2})__x(D[C-F][0-9A-F]{2})_", re.IGNORECASE)


def read_workbook(path: Path, expected: Collection[str], sheet: str | None) -> Table:
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(_content(path)))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
        load = lru_cache(maxsize=1)(partial(_load, book))
        grids = {each.name: partial(_cells, load, each.name) for each in sheets}
        return choose_sheet(grids, expected, sheet)
    except calamine.CalamineError as error:
        damaged = f"The file is damaged, has a password or is not a workbook: {error}"
        raise ValueError(_TOO_SPARSE if "Cell limit" in str(error) else damaged) from None


def _content(path: Path) -> bytes:
    """A sheet is held in memory, so a small file may not unpack to a huge one."""
    limit = max(100_000_000, 100 * path.stat().st_size)
    with unpack(path) as (stream, _, _):
        content = b"".join(islice(iter(partial(stream.read, 2**20), b""), limit // 2**20 + 1))
        parts = (book := ZipFile(io.BytesIO(content))).infolist() if content[:4] == ZIP else []
        if max(len(content), sum(part.file_size for part in parts)) > limit:
            raise ValueError("It unpacks to over the limit of 100 times its size. Save it as CSV.")
        if any(_is_sparse(book.read(part)) for part in parts if "worksheets/" in part.filename):
            raise ValueError(_TOO_SPARSE)
    return content


def _is_sparse(sheet: bytes) -> bool:
    """calamine takes 32 bytes for each cell that a sheet spans, filled or not."""
    columns = Counter(cell[1].decode() for cell in _FILLED_CELL.finditer(sheet))
    height = max((int(cell[2]) for cell in _FILLED_CELL.finditer(sheet)), default=0)
    width = max((xl_cell_to_rowcol(f"{letters}1")[1] + 1 for letters in columns), default=0)
    return height * width > max(10_000_000, 20 * columns.total())


def _load(book: calamine.CalamineWorkbook, name: str) -> tuple[Any, list]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:  # in ods
        return book.get_sheet_by_name(name, load_merged_cells=False), []


def _cells(load: Callable[[str], Any], name: str) -> Iterator[Cells]:
    (sheet, ranges), merges = load(name), defaultdict(list)
    for (top, left), (bottom, _) in ranges:
        merges[top].append((left, bottom))
    # By column: a merged cell's value, and its last row.
    reaching: dict[int, tuple[Any, int]] = {}
    for index, found in enumerate(sheet.iter_rows() if sheet.start else ()):
        is_blank = found.count("") == len(found)
        cells = [] if is_blank else [None] * sheet.start[1] + list(map(_value, found))
        reaching = {i: held for i, held in reaching.items() if held[1] >= index}
        yield Cells(index + 1, cells, merged={i: value for i, (value, _) in reaching.items()})
        for i, bottom in merges.get(index, ()):
            if i < len(cells) and cells[i] is not None:
                reaching[i] = cells[i], bottom


def _value(cell: Any) -> Any:
    match cell:
        case str():
            emoji = _ESCAPED_PAIR.sub(lambda m: bytes.fromhex(m[1] + m[2]).decode("utf-16be"), cell)
            return emoji or None
        case float() if cell.is_integer() and abs(cell) < 2**53:
            return int(cell)
        case date() if not isinstance(cell, datetime):
            # calamine gives a date for midnight, which would mix two types in a column of times.
            return datetime.combine(cell, time())
    return cell
