"""Opens a table in any supported format, told apart by its content and then by its name."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from .decoding import NOT_TEXT, SURROGATE, detect_encoding, open_text
from .delimited import read_delimited
from .html_table import read_html
from .json_rows import read_json
from .nesting import unnest
from .packed import ZIP, unpack
from .parquet import read_parquet
from .rows import Row, Table
from .values import encodable_name

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
_PAGE_SUFFIXES = {".xls", ".xlsx", ".html", ".htm", ".xml"}
_PAGE_START = re.compile(r"\s*<(!doctype|\?xml|html|head|meta|table)\b", re.IGNORECASE)
_TABLE_START = re.compile(r"<table\b[^<>]*>\s*<", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def open_table(
    path: Path,
    *,
    expected: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    keep_broken: bool = False,
    keep_nested: bool = False,
    name: str | None = None,
) -> Table:
    """Open CSV, TSV, a workbook, an HTML table, JSON, Parquet or plain text, packed or not.

    `expected` holds column names that help to find the header, the sheet and nested texts. Cells
    of CSV are strings, the other formats keep their types, and a JSON row may lack columns.
    A broken row is an error, unless `keep_broken` lets it through with its `problem`. With
    `keep_nested`, JSON objects are rows just as they are written. Errors call the file `name`.
    """
    name = name or str(path)
    with _named_errors(name):
        table = _open(path, expected, encoding, sheet, keep_nested)
    renamed = {column: encodable_name(column) for column in table.columns}
    columns = list(renamed.values())
    renamed = {old: new for old, new in renamed.items() if old != new}

    def rows() -> Iterator[Row]:
        with _named_errors(name):
            for row in table.rows():
                row = _mended(row, renamed)
                if row.problem and not keep_broken:
                    raise ValueError(f"line {row.line}: {row.problem}.")
                yield row

    return Table(columns, rows, table.notes)


def _open(
    path: Path,
    expected: Collection[str],
    encoding: str | None,
    sheet: str | None,
    keep_nested: bool,
) -> Table:
    with unpack(path) as (stream, suffix, notes):
        magic = stream.read(5)
    if magic.startswith((ZIP, _OLD_OFFICE)):
        from .workbook import read_workbook

        table = read_workbook(path, expected, sheet)
    elif magic.startswith(b"PAR1"):
        _check_no_sheet(sheet)
        table = read_parquet(path)
        table = table if keep_nested else unnest(table, expected)
    else:
        used = encoding or detect_encoding(path)
        if not encoding and not used.startswith("utf"):
            notes.append(
                f"The file is not UTF-8, so it is read as {used}; `encoding` names another."
            )
        table = _open_text(path, suffix, used, expected, sheet, keep_nested)
    return replace(table, notes=notes + table.notes)


def _open_text(
    path: Path,
    suffix: str,
    encoding: str,
    expected: Collection[str],
    sheet: str | None,
    keep_nested: bool,
) -> Table:
    with open_text(path, encoding) as text:
        head = text.read(4096)
    if head.startswith("%PDF-") or len(_CONTROL.findall(head)) > 2 + len(head) / 50:
        raise ValueError(NOT_TEXT)
    if _is_page(head, suffix):
        return read_html(path, encoding, expected, sheet)
    _check_no_sheet(sheet)
    if suffix in _JSON_SUFFIXES or _JSON_START.match(head):
        table = read_json(path, encoding, expected, unwrap=not keep_nested)
        return table if keep_nested else unnest(table, expected)
    return read_delimited(path, encoding, expected, may_be_plain=suffix not in (".csv", ".tsv"))


def _is_page(head: str, suffix: str) -> bool:
    # A line of plain text may start with a tag too.
    if suffix in _PAGE_SUFFIXES:
        if head.startswith("MIME-Version:"):
            raise ValueError("This is a web archive. Open it in Excel, and save it as xlsx.")
        return head.lstrip().startswith("<") or bool(_TABLE_START.search(head))
    return suffix != ".txt" and bool(_PAGE_START.match(head))


def _check_no_sheet(sheet: str | None) -> None:
    if sheet is not None:
        raise ValueError("Only a workbook has sheets.")


def _mended(row: Row, renamed: dict[str, str]) -> Row:
    if renamed:
        values = {renamed.get(key, key): value for key, value in row.values.items()}
        row = replace(row, values=values)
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
