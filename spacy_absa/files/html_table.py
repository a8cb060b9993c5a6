"""Reads the tables of an HTML page or of Excel 2003 XML, which web sites often save as .xls."""

import html
import io
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from lxml import etree

from .decoding import SURROGATE, read_whole
from .headers import Cells
from .rows import Table, check_width
from .sheets import choose_sheet

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(\]\]>|\Z)", re.DOTALL)
_TABLE_TAG = re.compile(rb"<(/)?(?:table\b|(?<=/)body|(?<=/)html)", re.IGNORECASE)
_PIECES = etree.XPath(".//text() | .//br | .//p | .//div | .//li", smart_strings=False)


def read_html(path: Path, encoding: str, expected: Collection[str], sheet: str | None) -> Table:
    # Such XML is seldom well formed, so it goes through the HTML parser too.
    text = _CDATA.sub(lambda found: html.escape(found[1]), read_whole(path, encoding))
    page = re.sub(r"(</?)ss:", r"\1", SURROGATE.sub("\ufffd", text)).encode()
    ends = _TABLE_TAG.findall(page)
    if b"" not in ends or ends[-1] != b"/":
        raise ValueError("This is HTML or XML with no table in it, or one that is cut short.")
    grids: dict[str, list[Cells]] = {}
    # By table: its name, and for each column that has a merged cell, its value and last row.
    tables: dict[Any, tuple[str, dict[int, tuple[Any, int]]]] = {}
    tags = ("tr", "thead", "row")
    rows = etree.iterparse(io.BytesIO(page), tag=tags, html=True, encoding="utf-8", huge_tree=True)
    for _, row in rows:
        table = next(row.iterancestors("table"), None)
        if table is not None and (row.tag != "thead" or row.find("tr") is None):
            worksheet = table.getparent().get("ss:name")
            name, reaching = tables.setdefault(table, (worksheet or f"table {len(tables) + 1}", {}))
            grid = grids.setdefault(name, [])
            grid.append(_cells(row, len(grid) + 1, reaching))
        row.clear()
    if fatal := rows.error_log.filter_from_fatals():
        raise ValueError(f"line {fatal[0].line}: {fatal[0].message}")
    return choose_sheet({name: grid.__iter__ for name, grid in grids.items()}, expected, sheet)


def _cells(row: Any, line: int, reaching: dict[int, tuple[Any, int]]) -> Cells:
    merged = {i: value for i, (value, last) in reaching.items() if last >= line}
    cells: list[Any] = []
    for cell in row.iter("td", "th", "cell"):
        numbers = {name: int(value) for name, value in cell.items() if value.isdecimal()}
        width = numbers.get("colspan") or numbers.get("ss:mergeacross", 0) + 1
        height = numbers.get("rowspan") or numbers.get("ss:mergedown", 0) + 1
        check_width(max(len(cells), start := numbers.get("ss:index", 1) - 1) + width)
        while len(cells) in merged or len(cells) < start:
            cells.append(None)
        for value in [_text(cell)] + [None] * (width - 1):
            reaching[len(cells)] = value, line + height - 1
            cells.append(value)
    return Cells(line, cells, merged=merged)


def _text(cell: Any) -> str | None:
    etree.strip_elements(cell, "script", "style", "comment", with_tail=False)
    pieces = (piece if isinstance(piece, str) else "\0" for piece in _PIECES(cell))
    lines = "".join(pieces).split("\0")
    # Only HTML takes a line break for a space.
    lines = lines if cell.tag == "cell" else [re.sub(r"[ \t\r\n]+", " ", line) for line in lines]
    return "\n".join(line.strip(" ") for line in lines).strip() or None
