"""Opens a table in any supported format, told apart by its content and then by its name."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from .decoding import NOT_TEXT, SURROGATE, detect_encoding, open_text
from .delimited import read_delimited
from .json_rows import read_json
from .packed import ZIP, unpack
from .parquet import read_parquet
from .rows import Row, Table, named_errors
from .values import encodable_name

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
_PAGE_START = re.compile(r"\s*<(!doctype|\?xml|html|head|meta|table)\b", re.IGNORECASE)
_TABLE_START = re.compile(r"<table\b[^<>]*>\s*<", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def open_table(
    path: Path,
    expected: Collection[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """As `read_table`, for a file that must be whole: a broken row is an error."""
    with named_errors(str(path)):
        return checked(read_table(path, expected, encoding, sheet), str(path), keep_broken=False)


def checked(table: Table, name: str, *, keep_broken: bool) -> Table:
    """`table` with only valid text in it, and with errors that call its file `name`."""
    columns = {column: encodable_name(column) for column in table.columns}

    def rows() -> Iterator[Row]:
        with named_errors(name):
            for row in table.rows():
                values, problem = {}, row.problem
                for key, value in row.values.items():
                    if isinstance(value, str) and not value.isascii() and SURROGATE.search(value):
                        value = SURROGATE.sub("\ufffd", value)
                        problem = problem or "bytes that are not valid text, shown as \ufffd"
                    values[columns.get(key, key)] = value
                if problem and not keep_broken:
                    raise ValueError(f"{table.unit} {row.line}: {problem}.")
                yield Row(row.line, values, problem)

    return replace(table, columns=list(columns.values()), rows=rows)


def read_table(
    path: Path,
    expected: Collection[str],
    encoding: str | None,
    sheet: str | None,
    unwrap: bool = False,
) -> Table:
    """CSV, TSV, a workbook, an HTML table, JSON, Parquet or plain text, packed or not.

    `expected` names help to find the header and the sheet, and with `unwrap` the records that lie
    within a JSON object. `encoding` and `sheet` replace the guesses.
    """
    with unpack(path) as (stream, suffix, notes):
        magic = stream.read(4)
    head, used = "", ""
    if magic not in (ZIP, _OLD_OFFICE, b"PAR1"):
        used = encoding or detect_encoding(path)
        if not encoding and not used.startswith("utf"):
            notes += [f"The file is not UTF-8, so it is read as {used}; `encoding` names another."]
        with open_text(path, used) as text:
            head = text.read(2**20)
    if head.startswith("%PDF-") or len(_CONTROL.findall(head, 0, 4096)) > 2 + len(head[:4096]) / 50:
        raise ValueError(NOT_TEXT)
    if magic in (ZIP, _OLD_OFFICE):
        from .workbook import read_workbook

        table = read_workbook(path, expected, sheet)
    elif _is_page(head[:4096], suffix):
        from .html_table import read_html

        table = read_html(path, used, expected, sheet)
    elif sheet is not None:
        raise ValueError("Only a workbook has sheets.")
    elif magic == b"PAR1":
        table = read_parquet(path)
    elif suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(head):
        table = read_json(path, used, head, expected, unwrap=unwrap)
    else:
        plain = suffix not in (".csv", ".tsv")
        table = read_delimited(path, used, head, expected, may_be_plain=plain)
    return replace(table, notes=notes + table.notes)


def _is_page(head: str, suffix: str) -> bool:
    # A line of plain text may start with a tag too.
    if suffix in (".xls", ".xlsx", ".html", ".htm", ".xml"):
        if head.startswith("MIME-Version:"):
            raise ValueError("This is a web archive. Open it in Excel, and save it as xlsx.")
        return head.lstrip().startswith("<") or bool(_TABLE_START.search(head))
    return suffix != ".txt" and bool(_PAGE_START.match(head))
