"""Reads the tables of an HTML page or of Excel 2003 XML, which web sites often save as .xls."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from .decoding import MAX_LINE, open_text, too_long
from .headers import Cells
from .rows import Table, check_width
from .sheets import choose_sheet

# Each costs a pass over the page, so only the largest are looked at.
_MAX_TABLES = 20
_ROWS, _CELLS = ("tr", "row"), ("td", "th", "cell")
_BREAKS = ("br", "p", "div", "li")
_HIDDEN = ("script", "style", "comment")
_SPACE = re.compile(r"[ \t\r\n]+")


def read_html(path: Path, encoding: str, expected: Collection[str], sheet: str | None) -> Table:
    sizes = Counter(name for name, _ in _rows(path, encoding))
    if not sizes:
        raise ValueError("This is HTML or XML with no table in it.")
    wanted = {sheet, *dict(sizes.most_common(_MAX_TABLES))}

    def cells(name: str) -> Iterator[Cells]:
        return (row for table, row in _rows(path, encoding) if table == name)

    grids = {name: partial(cells, name) for name in sizes if name in wanted}
    return choose_sheet(grids, expected, sheet)


def _rows(path: Path, encoding: str) -> Iterator[tuple[str, Cells]]:
    parser, waiting = _Parser(), 0
    with open_text(path, encoding) as stream:
        while chunk := stream.read(2**18):
            parser.feed(chunk)
            waiting = 0 if parser.rows else waiting + len(chunk)
            if waiting > MAX_LINE:
                raise too_long(parser.getpos()[0], "a row")
            yield from parser.rows
            parser.rows.clear()
    parser.close()
    if parser.tables:
        raise ValueError("A table is never closed; the file is cut short.")
    yield from parser.rows


@dataclass
class _OpenTable:
    name: str
    line: int = 1
    cells: list[Any] = field(default_factory=list)
    # The open cell's pieces of text, and how many columns and rows it spans.
    pieces: list[str] | None = None
    span: tuple[int, int] = (1, 1)
    # By column: the value of a cell that spans rows, and its first and last.
    reaching: dict[int, tuple[Any, int, int]] = field(default_factory=dict)

    def start_cell(self, attributes: dict[str, str | None]) -> None:
        def number(name: str) -> int:
            value = attributes.get(name) or ""
            return int(value) if value.isdecimal() else 0

        self.end_cell()
        width = number("colspan") or number("ss:mergeacross") + 1
        self.span = width, number("rowspan") or number("ss:mergedown") + 1
        check_width(max(len(self.cells), number("ss:index") - 1) + width)
        while len(self.cells) in self.reaching or len(self.cells) + 1 < number("ss:index"):
            self.cells.append(None)
        self.pieces = []

    def end_cell(self) -> None:
        if self.pieces is None:
            return
        text = "\n".join(line.strip(" ") for line in "".join(self.pieces).split("\n")).strip()
        width, height = self.span
        for value in [text or None] + [None] * (width - 1):
            if height > 1:
                self.reaching[len(self.cells)] = value, self.line, self.line + height - 1
            self.cells.append(value)
        self.pieces = None

    def end_row(self) -> Cells:
        self.end_cell()
        merged = {i: value for i, (value, top, _) in self.reaching.items() if top < self.line}
        row = Cells(self.line, self.cells, merged=merged)
        self.reaching = {i: held for i, held in self.reaching.items() if held[2] > self.line}
        self.line, self.cells = self.line + 1, []
        return row


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[str, Cells]] = []
        self.tables: list[_OpenTable] = []
        self._count = 0
        self._worksheet: str | None = None
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        if tag == "worksheet":
            self._worksheet = dict(attrs).get("ss:name")
        elif tag == "table":
            self._count += 1
            self.tables.append(_OpenTable(self._worksheet or f"table {self._count}"))
        elif tag in _HIDDEN:
            self._hidden = True
        elif tag in _BREAKS:
            self._add("\n")
        elif self.tables and tag in _CELLS:
            self.tables[-1].start_cell(dict(attrs))
        elif self.tables and tag in _ROWS:
            self._end_open_row()

    def handle_endtag(self, tag: str) -> None:
        tag = tag.removeprefix("ss:")
        if tag in _HIDDEN:
            self._hidden = False
        elif self.tables and tag in _CELLS:
            self.tables[-1].end_cell()
        elif self.tables and tag in _ROWS:
            self.rows.append((self.tables[-1].name, self.tables[-1].end_row()))
        elif self.tables and tag == "table":
            self._end_open_row()
            self.tables.pop()
        elif tag in ("body", "html"):
            while self.tables:
                self.handle_endtag("table")

    def handle_data(self, data: str) -> None:
        # Only HTML takes a line break for a space.
        self._add(data if self._worksheet else _SPACE.sub(" ", data))

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self._add(data.removeprefix("CDATA["))

    def _add(self, text: str) -> None:
        if self.tables and self.tables[-1].pieces is not None and not self._hidden:
            self.tables[-1].pieces.append(text)

    def _end_open_row(self) -> None:
        """HTML lets end tags be left out."""
        if self.tables[-1].cells or self.tables[-1].pieces is not None:
            self.handle_endtag("tr")
