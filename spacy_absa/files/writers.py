"""Writes a table as CSV, TSV, xlsx or Parquet."""

import csv
import math
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from .formulas import guard
from .parquet import import_pyarrow
from .values import Kind, as_json, as_text, kind_of

_XLSX_ROWS = 1_048_576
_XLSX_CELL = 32_767
# XML forbids or rewrites these characters, and text that looks like their escape needs one itself.
_XLSX_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_PARQUET_GROUP = 10_000


@dataclass(frozen=True)
class OutputTable:
    # Each column's name, with the kinds of value in it.
    columns: dict[str, set[Kind]]
    rows: Iterable[list[Any]]


def write_delimited(table: OutputTable, path: Path, separator: str) -> None:
    # Without a byte-order mark, Excel reads UTF-8 as a Windows code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        # An Excel that expects semicolons would start a new cell inside unquoted text.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(guard, table.columns))
        writer.writerows(map(_csv_cell, row) for row in table.rows)


def _csv_cell(value: Any) -> Any:
    plain = as_json(value)
    return plain if isinstance(plain, int | float) else guard(as_text(plain))


def write_xlsx(table: OutputTable, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.writer.excel import ExcelWriter

    def cell(sheet: Any, value: Any) -> Any:
        if value is None or _suits_xlsx(value):
            return value
        text = WriteOnlyCell(sheet, _xlsx_text(value))
        # Otherwise "=..." becomes a formula and "#N/A" an error.
        text.data_type = "s"
        return text

    def new_sheet(title: str) -> Any:
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        sheet.append([cell(sheet, name) for name in table.columns])
        return sheet

    book = Workbook(write_only=True)
    try:
        sheet = new_sheet("aspects")
        for number, row in enumerate(table.rows):
            page, line = divmod(number, _XLSX_ROWS - 1)
            if page and not line:
                sheet = new_sheet(f"aspects {page + 1}")
            sheet.append([cell(sheet, value) for value in row])
        # `book.save` leaves its archive open after an error, with a traceback of its own to come.
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).save()
    except BaseException:
        # A sheet left open prints a traceback when it is collected.
        for sheet in book.worksheets:
            with suppress(Exception):
                sheet.close()
        raise


def _suits_xlsx(value: Any) -> bool:
    kind = kind_of(value)
    return kind in ("bool", "int", "date", "local time") or (
        kind == "float" and math.isfinite(value)
    )


def _xlsx_text(value: Any) -> str:
    return _XLSX_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", as_text(value))


def check_fits_cell(value: Any, place: str) -> None:
    if len(_xlsx_text(value).encode("utf-16-le")) > 2 * _XLSX_CELL:
        raise ValueError(
            f"{place}: an xlsx cell holds at most {_XLSX_CELL:,} characters. "
            "Write CSV or Parquet instead."
        )


def write_parquet(table: OutputTable, path: Path) -> None:
    arrow = import_pyarrow()
    schema = arrow.schema((name, _arrow_type(kinds)) for name, kinds in table.columns.items())
    rows = iter(table.rows)
    with arrow.parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _PARQUET_GROUP)):
            columns = [
                [None if value is None else as_text(value) for value in column]
                if kind == arrow.string()
                else column
                for kind, column in zip(schema.types, zip(*group, strict=True), strict=True)
            ]
            writer.write_table(arrow.table(columns, schema=schema))


def _arrow_type(kinds: set[Kind]) -> Any:
    arrow = import_pyarrow()
    types = [
        ({"bool"}, arrow.bool_()),
        ({"int", "big int"}, arrow.int64()),
        ({"int", "float"}, arrow.float64()),
        ({"date"}, arrow.date32()),
        ({"local time"}, arrow.timestamp("us")),
        ({"zoned time"}, arrow.timestamp("us", "UTC")),
    ]
    return next((kind for held, kind in types if kinds and kinds <= held), arrow.string())


TABLE_WRITERS: dict[str, Callable[[OutputTable, Path], None]] = {
    ".csv": partial(write_delimited, separator=","),
    ".tsv": partial(write_delimited, separator="\t"),
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
}
