"""Reads xlsx, xlsb, xls and ods workbooks with calamine."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from functools import cache, partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from .headers import Cells
from .packed import ZIP, open_bytes
from .rows import Table
from .sheets import choose_sheet
from .workbook_xml import TOO_SPARSE, Extras, read_extras

# A sheet is held in memory, so a small file may not unpack to a huge one.
_ALWAYS_ALLOWED = 100_000_000
_MAX_GROWTH = 100
# Some programs escape an emoji as its two UTF-16 halves.
_ESCAPED_PAIR = re.compile(r"_x(D[89AB][0-9A-F]{2})__x(D[C-F][0-9A-F]{2})_", re.IGNORECASE)


def read_workbook(path: Path, expected: Collection[str], sheet: str | None) -> Table:
    with _workbook(_content(path)) as book:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)

    @cache
    def extras(name: str) -> Extras:
        return read_extras(_content(path), name)

    def cells(name: str) -> Iterator[Cells]:
        with _workbook(_content(path)) as book:
            found = extras(name)
            loaded = book.get_sheet_by_name(name)
        yield from _cells(loaded, found)

    return choose_sheet({each.name: partial(cells, each.name) for each in sheets}, expected, sheet)


def _content(path: Path) -> bytes:
    limit = max(_ALWAYS_ALLOWED, _MAX_GROWTH * path.stat().st_size)
    content = bytearray()
    with open_bytes(path) as stream:
        while len(content) <= limit and (chunk := stream.read(2**20)):
            content += chunk
        size = len(content)
        if size <= limit and content.startswith(ZIP):
            size = sum(member.file_size for member in ZipFile(io.BytesIO(content)).infolist())
    if size > limit:
        raise ValueError(
            f"The workbook unpacks to more than the limit of {_MAX_GROWTH} times its size. "
            "Save it as CSV."
        )
    return bytes(content)


@contextmanager
def _workbook(content: bytes) -> Iterator[CalamineWorkbook]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            yield book
    except PasswordError:
        raise ValueError("The workbook has a password. Save a copy without one.") from None
    except (CalamineError, BadZipFile, KeyError, SyntaxError) as error:
        if "Cell limit" in str(error):
            raise ValueError(TOO_SPARSE) from None
        raise ValueError(
            f"The file is damaged, has a password or is not a workbook: {error}"
        ) from None


def _cells(sheet: Any, extras: Extras) -> Iterator[Cells]:
    if sheet.start is None:
        return
    merges = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or extras.merged:
        merges[top].append((left, bottom))
    # By column: a merged cell's value, and its last row.
    reaching: dict[int, tuple[Any, int]] = {}
    for index, found in enumerate(sheet.iter_rows()):
        blank = found.count("") == len(found) and index not in extras.exact
        cells = [] if blank else [None] * sheet.start[1] + [_value(cell) for cell in found]
        for column, value in extras.exact.get(index, {}).items():
            cells[column : column + 1] = [value]
        while cells and cells[-1] is None:
            cells.pop()
        reaching = {column: held for column, held in reaching.items() if held[1] >= index}
        yield Cells(index + 1, cells, merged={i: value for i, (value, _) in reaching.items()})
        for column, bottom in merges.get(index, ()):
            if column < len(cells) and cells[column] is not None:
                reaching[column] = cells[column], bottom


def _value(cell: Any) -> Any:
    match cell:
        case str():
            return _ESCAPED_PAIR.sub(_emoji, cell) or None
        case float() if cell.is_integer() and abs(cell) < 2**53:
            return int(cell)
        case date() if not isinstance(cell, datetime):
            # calamine gives a date for midnight, which would mix two types in a column of times.
            return datetime.combine(cell, time())
    return cell


def _emoji(halves: re.Match[str]) -> str:
    return bytes.fromhex(halves[1] + halves[2]).decode("utf-16-be")
