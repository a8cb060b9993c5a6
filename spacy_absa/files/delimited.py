"""Reads CSV, TSV and plain text."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from .grid import SAMPLE_ROWS, Cells, find_header, grid_table
from .rows import Row, Table, is_expected
from .text import open_text

_SEPARATORS = "\t,;|"
# Quotes still count in a table of one column, so it is read with a separator that no text has.
_NO_SEPARATOR = "\uffff"
_SEP_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_MAX_LINE = 10_000_000
# As in a spreadsheet. A first line with more is a long text with commas.
_MAX_COLUMNS = 16_384


@dataclass(frozen=True)
class _Fit:
    """How well a separator explains the top of a file."""

    separator: str
    header: Cells
    named: bool
    # The share of rows with as many cells as the header.
    regular: float
    width: int


def read_delimited(
    path: Path, encoding: str, expected: Collection[str], *, may_be_plain: bool
) -> Table:
    with open_text(path, encoding) as stream:
        declared = _SEP_LINE.fullmatch(stream.readline(100))
    separators = declared[1] if declared else _SEPARATORS + _NO_SEPARATOR
    fits = [fit for sep in separators if (fit := _fit(path, encoding, sep, expected))]
    tables = [fit for fit in fits if _is_table(fit, strict=may_be_plain and not declared)]
    if not tables and may_be_plain:
        return Table(["text"], partial(_plain_rows, path, encoding))
    if not tables:
        return Table([], lambda: iter(()))
    best = max(tables, key=lambda fit: (fit.named, fit.width > 1, fit.regular, fit.width))
    spaced = best.width > 1 and all(cell.startswith(" ") for cell in best.header.cells[1:])
    return grid_table(partial(_records, path, encoding, best.separator, spaced), expected, empty="")


def _fit(path: Path, encoding: str, separator: str, expected: Collection[str]) -> _Fit | None:
    records = _records(path, encoding, separator, False)
    sample = list(islice((row for row in records if "".join(row.cells).strip()), SAMPLE_ROWS))
    if not sample or len(sample[0].cells) > _MAX_COLUMNS:
        return None
    header = find_header(sample, expected)
    width = len(header.cells)
    if width == 1 and separator in _SEPARATORS:
        return None
    widths = Counter(len(row.cells) for row in sample if row.line >= header.line)
    named = any(is_expected(cell, expected) for cell in header.cells)
    return _Fit(separator, header, named, widths[width] / widths.total(), width)


def _is_table(fit: _Fit, *, strict: bool) -> bool:
    """Sentences have commas too, so a header with no expected name must look like one."""
    names = fit.header.cells
    if fit.named:
        return not strict or fit.regular >= 0.5
    if fit.width == 1:
        return not strict
    if fit.separator == "\t":
        return fit.regular >= (0.9 if strict else 0.5)
    prose = any(name.startswith(" ") for name in names[1:])
    if strict:
        short = all(len(name.split()) <= 3 for name in names)
        return short and not prose and fit.regular >= 0.9
    return fit.regular >= 0.5 and not (prose and any(len(name.split()) > 2 for name in names))


def _records(path: Path, encoding: str, separator: str, spaced: bool) -> Iterator[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_LINE))
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": spaced}
    taken: list[str] = []
    put_back: deque[str] = deque()
    with open_text(path, encoding) as stream:

        def next_line() -> str:
            taken.append(put_back.popleft() if put_back else stream.readline(_MAX_LINE + 1))
            if len(taken[-1]) > _MAX_LINE:
                raise ValueError(
                    f"line {number + len(taken) - 1}: longer than the limit of {_MAX_LINE:,} "
                    "characters for a line."
                )
            return taken[-1]

        number = 1
        while True:
            taken.clear()
            problem = None
            try:
                cells = next(csv.reader(iter(next_line, ""), strict=True, **dialect), None)
            except csv.Error:
                # A stray quote must not swallow the rows after it.
                put_back.extendleft(line for line in reversed(taken[1:]) if line)
                del taken[1:]
                cells, problem = _loose_cells(taken[0], separator)
            if cells is None:
                return
            if number > 1 or not _SEP_LINE.fullmatch(taken[0]):
                yield Cells(number, cells, problem)
            number += len(taken)


def _loose_cells(line: str, separator: str) -> tuple[list[str], str | None]:
    """The cells of a line whose quotes break the rules. Those that enclose no cell are text."""
    between = re.escape(separator)
    cell = re.compile(rf'{between}(?:"((?:[^"]|"")*+)" *(?={between}|$)|([^{between}]*))')
    found = cell.findall(separator + line.rstrip("\r\n"))
    cells = [quoted.replace('""', '"') or bare for quoted, bare in found]
    return cells, "a quote is never closed" if line.count('"') % 2 else None


def _plain_rows(path: Path, encoding: str) -> Iterator[Row]:
    """A line is a row. Blank lines between others are kept, so that rows and lines agree."""
    gap: list[Row] = []
    with open_text(path, encoding) as stream:
        for number, line in enumerate(stream, 1):
            gap.append(Row(number, {"text": line.rstrip("\r\n")}))
            if line.strip():
                yield from gap
                gap.clear()
