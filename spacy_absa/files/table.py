"""Opens a table in any supported format, told apart by its content and then by its name."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from .delimited import read_delimited
from .json_rows import read_json
from .parquet import read_parquet
from .rows import Row, Table
from .text import SURROGATE, detect_encoding, open_bytes, open_text

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def open_table(
    path: Path,
    *,
    expected: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    keep_broken: bool = False,
    name: str | None = None,
) -> Table:
    """Open CSV, TSV, xlsx, JSON Lines, a JSON array, Parquet or plain text, gzipped or not.

    `expected` holds column names that help to find the header and the sheet. Cells of CSV are
    strings, the other formats keep their types, and a JSON row may lack columns. A broken row is
    an error, unless `keep_broken` lets it through with its `problem`. Errors call the file `name`.
    """
    name = name or str(path)
    with _named_errors(name):
        table = _open(path, expected, encoding, sheet)

    def rows() -> Iterator[Row]:
        with _named_errors(name):
            for row in map(_mended, table.rows()):
                if row.problem and not keep_broken:
                    raise ValueError(f"line {row.line}: {row.problem}.")
                yield row

    return replace(table, rows=rows)


def _open(path: Path, expected: Collection[str], encoding: str | None, sheet: str | None) -> Table:
    with open_bytes(path) as stream:
        magic = stream.read(5)
    if magic.startswith(b"PK\x03\x04"):
        # Importing openpyxl takes longer than reading most other files.
        from .xlsx import read_xlsx

        return read_xlsx(path, expected, sheet)
    if magic.startswith(_OLD_OFFICE):
        raise ValueError("This is an old .xls file, or has a password. Save it as .xlsx or CSV.")
    if sheet is not None:
        raise ValueError("Only an xlsx workbook has sheets.")
    if magic.startswith(b"PAR1"):
        return read_parquet(path)

    used = encoding or detect_encoding(path)
    with open_text(path, used) as text:
        head = text.read(4096)
    if magic == b"%PDF-" or len(_CONTROL.findall(head)) > 2 + len(head) / 50:
        raise ValueError("This is not text, xlsx or Parquet.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in _JSON_SUFFIXES or _JSON_START.match(head):
        table = read_json(path, used)
    else:
        table = read_delimited(path, used, expected, may_be_plain=suffix not in (".csv", ".tsv"))
    if encoding or used.startswith("utf"):
        return table
    note = f"The file is not UTF-8, so it is read as {used}; `encoding` names another."
    return replace(table, notes=[note, *table.notes])


def _mended(row: Row) -> Row:
    mended = {
        key: SURROGATE.sub("\ufffd", value)
        for key, value in row.values.items()
        if isinstance(value, str) and not value.isascii() and SURROGATE.search(value)
    }
    if not mended:
        return row
    problem = row.problem or "bytes that are not valid text, shown as \ufffd"
    return Row(row.line, row.values | mended, problem)


@contextmanager
def _named_errors(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        joint = ", " if str(error).startswith("line ") else ": "
        raise ValueError(f"{name}{joint}{error}") from None
