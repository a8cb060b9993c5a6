"""Reads CSV, TSV and plain text."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from .csv_cells import SEP_LINE, csv_cells
from .decoding import open_text, read_lines
from .grid import grid_table
from .headers import find_header, top_rows
from .rows import MAX_COLUMNS, NO_TABLE, Row, Table, check_width

_SEPARATORS = "\t,;|"
# Quotes still count in a table of one column, so it is read with a separator that no text has.
_NO_SEPARATOR = "\uffff"


@dataclass(frozen=True)
class _Fit:
    """How well a separator explains the top of a file."""

    separator: str
    top: list[str]
    named: bool
    # The share of rows with as many cells as the header.
    regular: float
    width: int


def read_delimited(
    path: Path, encoding: str, expected: Collection[str], *, may_be_plain: bool
) -> Table:
    with open_text(path, encoding) as stream:
        declared = SEP_LINE.fullmatch(stream.readline(100))
    # csv.Sniffer and CleverCSV split plain sentences at their commas, and find no separator in
    # a table with a title above it.
    separators = declared[1] if declared else _SEPARATORS + _NO_SEPARATOR
    fits = [fit for sep in separators if (fit := _fit(path, encoding, sep, expected))]
    tables = [fit for fit in fits if _is_table(fit, strict=may_be_plain and not declared)]
    if not tables:
        return Table(["text"], partial(_plain_rows, path, encoding)) if may_be_plain else NO_TABLE
    best = max(tables, key=lambda fit: (fit.named, fit.width > 1, fit.regular, fit.width))
    spaced = best.width > 1 and all(cell.startswith(" ") for cell in best.top[1:])
    cells = partial(csv_cells, path, encoding, best.separator, spaced)
    return grid_table(cells, expected, empty="")


def _fit(path: Path, encoding: str, separator: str, expected: Collection[str]) -> _Fit | None:
    filled = top_rows(csv_cells(path, encoding, separator))
    sample = list(islice(filled, 2))
    if not sample or len(sample[0].cells) > MAX_COLUMNS:
        # One such line is a long text with commas, but two are a table.
        if len(sample) == 2:
            check_width(len(sample[1].cells))
        return None
    sample += filled
    if separator in _SEPARATORS and all(len(row.cells) == 1 for row in sample):
        return None
    header = find_header(sample, expected)
    width = len(header.top.cells)
    if width == 1 and separator in _SEPARATORS:
        return None
    widths = Counter(len(row.cells) for row in sample if row.line >= header.top.line)
    regular = widths[width] / widths.total()
    return _Fit(separator, list(header.top.cells), header.recognised, regular, width)


def _is_table(fit: _Fit, *, strict: bool) -> bool:
    """Sentences have commas too, so a header with no expected name must look like one."""
    if fit.named:
        return not strict or fit.regular >= 0.5
    if fit.width == 1:
        return not strict
    if fit.separator == "\t":
        return fit.regular >= (0.9 if strict else 0.5)
    prose = any(name.startswith(" ") for name in fit.top[1:])
    if strict:
        short = all(len(name.split()) <= 3 or name.endswith("?") for name in fit.top)
        return short and not prose and fit.regular >= 0.9
    return fit.regular >= 0.5 and not (prose and any(len(name.split()) > 2 for name in fit.top))


def _plain_rows(path: Path, encoding: str) -> Iterator[Row]:
    """A line is a row. Blank lines between others are kept, so that rows and lines agree."""
    given = 0
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            yield from (Row(blank, {"text": ""}) for blank in range(given + 1, number))
            yield Row(number, {"text": line.rstrip("\r\n")})
            given = number
