"""Splits CSV into cells with the csv module, and keeps a stray quote from swallowing rows."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from .decoding import MAX_LINE, read_lines, too_long
from .headers import Cells
from .rows import MAX_COLUMNS, check_width

SEP_LINE = re.compile(r'"?sep=(.)"?[\s,;]*', re.IGNORECASE)
# The lines after a stray quote are read again. This keeps that from taking quadratic time.
_MAX_REREAD = 1_000_000


def csv_cells(path: Path, encoding: str, separator: str, spaced: bool = False) -> Iterator[Cells]:
    """`spaced` says that a space follows each separator."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": spaced}
    taken: list[str] = []
    put_back: deque[str] = deque()
    number, width, size, reread = 1, 0, 0, 0

    def next_line() -> str:
        nonlocal size
        taken.append(put_back.popleft() if put_back else next(lines, ""))
        # The margin lets the csv module give up on a quote that is never closed.
        if (size := size + len(taken[-1])) > 2 * MAX_LINE:
            raise too_long(number, "a row")
        return taken[-1]

    def parse(*, backslashes: bool = False) -> list[str] | None:
        """The next row, read again from its first line."""
        nonlocal size
        put_back.extendleft(line for line in reversed(taken) if line)
        taken.clear()
        size = 0
        rest: Iterator[str] = iter(next_line, "")
        if backslashes:
            rest = (line.replace('\\"', '""') for line in rest)
        try:
            return next(csv.reader(rest, strict=True, **dialect), None)
        except csv.Error:
            # Spark and MySQL write a quote inside a cell as \".
            if backslashes or not any('\\"' in line for line in taken):
                raise
            return parse(backslashes=True)

    with closing(read_lines(path, encoding)) as lines:
        while True:
            taken.clear()
            problem = None
            try:
                if (cells := parse()) is None:
                    return
                stray = len(taken) > 1 and _are_rows(taken, separator, width or len(cells), spaced)
            except csv.Error:
                cells, stray = [], True
            if stray:
                if (reread := reread + len(taken)) > _MAX_REREAD + 10 * number:
                    raise ValueError(f"line {number}: too many quotes are never closed.")
                put_back.extendleft(line for line in reversed(taken[1:]) if line)
                del taken[1:]
                cells = _loose_cells(taken[0], separator, width)
                problem = "a quote is never closed" if taken[0].count('"') % 2 else None
            # The margin is for a text that is split at the wrong separator.
            if len(cells) > 10 * MAX_COLUMNS:
                check_width(len(cells))
            if number > 1 or not SEP_LINE.fullmatch(taken[0]):
                yield Cells(number, cells, problem)
                width = width if stray else len(cells) or width
            number += len(taken)


def _loose_cells(line: str, separator: str, width: int = 0) -> list[str]:
    """The cells of a line whose quotes break the rules. Those that enclose no cell are text."""
    between = re.escape(separator)
    cell = re.compile(rf'{between}(?:"((?:[^"]|"")*+)" *(?={between}|$)|([^{between}]*))')
    found = cell.findall(separator + line.rstrip("\r\n"))
    cells = [quoted.replace('""', '"') or bare for quoted, bare in found]
    opened = next((i for i, (_, bare) in enumerate(found) if bare.startswith('"')), None)
    if opened is not None and opened < width < len(cells) and width > 1:
        # Separators that the row has no room for belong to the quoted text.
        text = slice(opened, opened + len(cells) - width + 1)
        cells[text] = [separator.join(cells[text])]
    return cells


def _are_rows(lines: list[str], separator: str, width: int, spaced: bool) -> bool:
    """Whether lines that two quotes join into one row are really a row each."""
    first = _loose_cells(lines[0], separator, width)
    if width < 2 or len(first) != width:
        return False
    figures = {i: cell.strip()[:1].isdigit() for i, cell in enumerate(first) if cell[:1] != '"'}

    def is_row(line: str) -> bool:
        cells = _loose_cells(line, separator)
        # In a sentence, a space follows a comma.
        if len(cells) != width or (not spaced and any(cell[:1] == " " for cell in cells)):
            return False
        found = {i: cells[i].strip()[0].isdigit() for i in figures if cells[i].strip()}
        agrees = all(figures[i] == figure for i, figure in found.items() if first[i].strip())
        return bool(found) and agrees and any(found.values()) >= any(figures.values())

    later = [line for line in lines[1:] if line.strip()]
    rows = sum(map(is_row, later))
    # One comma is no evidence ("It cost\n1,200 rupees"), unless the rows' numbers count on.
    counts_on = _follows(first[0], lines[1].partition(separator)[0])
    needed = 2 if separator == "," and not counts_on else 1
    return 3 * rows >= 2 * len(later) and rows * (width - 1) >= needed


def _follows(before: str, after: str) -> bool:
    return before.isdecimal() and len(before) < 20 and after == str(int(before) + 1)
