"""Reads Excel workbooks."""

import warnings
import zlib
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from .grid import Cells, grid_table
from .rows import Table, is_expected
from .text import open_bytes

# They are about styles and extensions, which are not read.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_xlsx(path: Path, expected: Collection[str], sheet: str | None) -> Table:
    """Read the named sheet, or the first that has an expected column, or the first in use."""
    with _workbook(path) as book:
        sheets = sorted(book.worksheets, key=lambda each: each.sheet_state != "visible")
        names = [each.title for each in sheets]
    if sheet is not None and sheet not in names:
        raise ValueError(f"There is no sheet {sheet!r}, only {', '.join(map(repr, names))}.")
    tables = {
        name: table
        for name in (names if sheet is None else [sheet])
        if (table := grid_table(partial(_cells, path, name), expected, empty=None)).columns
    }
    if not tables:
        return Table([], lambda: iter(()))

    def likeness(name: str) -> tuple[bool, bool]:
        columns = tables[name].columns
        named = any(is_expected(column, expected) for column in columns)
        return named, named and len(columns) > 1

    chosen = max(tables, key=likeness)
    table = tables.pop(chosen)
    if not tables:
        return table
    others = ", ".join(map(repr, tables))
    note = f"Reading the sheet {chosen!r}, and not {others}; `sheet` picks another."
    return replace(table, notes=[note, *table.notes])


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    try:
        with (
            open_bytes(path) as stream,
            closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book,
        ):
            yield book
    except (BadZipFile, KeyError, SyntaxError, zlib.error) as error:
        raise ValueError(f"The file is damaged, or not an xlsx workbook: {error}") from None


def _cells(path: Path, name: str) -> Iterator[Cells]:
    with _workbook(path) as book:
        sheet = book[name]
        # Some programs record a wrong size, and the rows past it would be lost.
        sheet.reset_dimensions()
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield Cells(number, [_text(cell) if isinstance(cell, str) else cell for cell in cells])


def _text(cell: str) -> str:
    # Some programs escape an emoji as its two UTF-16 halves.
    return unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
