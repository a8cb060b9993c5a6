"""Writes a table as CSV, TSV, xlsx or Parquet."""

import csv
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

from .formulas import guard
from .parquet import import_pyarrow
from .rows import check_width
from .values import Kind, as_json, as_text, encodable_name, kind_of

_XLSX_ROWS = 1_048_576
_XLSX_CELL = 32_767
_XLSX_DATES = {"date": "yyyy-mm-dd", "local time": "yyyy-mm-dd h:mm:ss"}
_PARQUET_GROUP = 10_000


@dataclass(frozen=True)
class OutputTable:
    # Each column's name, with the kinds of value in it.
    columns: dict[str, set[Kind]]
    rows: Iterable[list[Any]]

    @property
    def names(self) -> list[str]:
        return [encodable_name(name) for name in self.columns]


def write_delimited(table: OutputTable, path: Path, separator: str) -> None:
    # Without a byte-order mark, Excel reads UTF-8 as a Windows code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # An Excel that expects semicolons would start a new cell inside unquoted text.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(guard, table.names))
        writer.writerows(map(_csv_cell, row) for row in table.rows)


def _csv_cell(value: Any) -> Any:
    plain = as_json(value)
    return plain if isinstance(plain, int | float) else guard(as_text(plain))


def write_xlsx(table: OutputTable, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    check_width(len(table.columns))
    # After an error XlsxWriter leaves its files open, so they all lie in a folder that goes away.
    with TemporaryDirectory(prefix="spacy-absa-", ignore_cleanup_errors=True) as folder:
        draft, rows = Path(folder, "book.xlsx"), iter(table.rows)
        book = Workbook(draft, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        dates = {kind: book.add_format({"num_format": form}) for kind, form in _XLSX_DATES.items()}
        while (first := list(islice(rows, 1))) or not book.worksheets():
            page = len(book.worksheets()) + 1
            sheet = book.add_worksheet(f"aspects {page}" if page > 1 else "aspects")
            sheet.freeze_panes(1, 0)
            for line, row in enumerate(chain([table.names], first, islice(rows, _XLSX_ROWS - 2))):
                _write_row(sheet, line, row, dates)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        copyfile(draft, path)


def _write_row(sheet: Any, line: int, row: list[Any], dates: dict[str, Any]) -> None:
    for column, value in enumerate(row):
        kind = kind_of(value)
        is_number = kind in ("bool", "int", "float") and math.isfinite(value)
        # A spreadsheet's calendar is right only from March 1900.
        if is_number or (kind in dates and (value.year, value.month) >= (1900, 3)):
            sheet.write(line, column, value, dates.get(kind))
        elif text := as_text(value):
            check_fits_cell(text, f"Row {line + 1} of the workbook")
            # Unlike `write`, this makes no formula or link of the text.
            sheet.write_string(line, column, text)


def check_fits_cell(value: Any, place: str) -> None:
    if len(as_text(value).encode("utf-16-le")) > 2 * _XLSX_CELL:
        raise ValueError(
            f"{place}: an xlsx cell holds at most {_XLSX_CELL:,} characters. "
            "Write CSV or Parquet instead."
        )


def write_parquet(table: OutputTable, path: Path) -> None:
    arrow = import_pyarrow()
    schema = arrow.schema(zip(table.names, map(_arrow_type, table.columns.values()), strict=True))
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
