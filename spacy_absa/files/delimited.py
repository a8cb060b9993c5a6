"""Reads CSV, TSV and plain text with the csv module, and keeps a stray quote from joining rows."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, compress, islice, takewhile, tee
from pathlib import Path
from typing import Any

from .decoding import MAX_LINE, read_lines
from .grid import grid_table
from .headers import Cells, find_header, top_rows
from .rows import MAX_COLUMNS, Table, check_width

# Quotes still count in a table of one column, so it is read with a separator that no text has.
_NONE = "\uffff"
_SEP_LINE = re.compile(r'(?i)"?sep=(.)"?[\s,;]*')
# The lines after a stray quote are read again. This keeps that from taking quadratic time.
_MAX_REREAD = 1_000_000


def read_delimited(
    path: Path, encoding: str, head: str, expected: Collection[str], *, may_be_plain: bool
) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = partial(read_lines, path, encoding)
    declared = _SEP_LINE.fullmatch(next(lines(), ""))
    # csv.Sniffer and CleverCSV split plain sentences at their commas, and find no separator in
    # a table with a title above it.
    separators, strict = (declared[1], False) if declared else ("\t,;|" + _NONE, may_be_plain)
    fits = {sep: fit for sep in separators if (fit := _fit(lines(), sep, expected, strict))}
    if not fits:
        return grid_table(lambda: _plain(lines()), ["text"], "") if may_be_plain else Table()
    separator = max(fits, key=fits.__getitem__)
    # A program that writes CSV leaves several quoted cells, or ends rows and lines differently.
    quoted = min(len(re.findall(edge, head)) for edge in (r'(^|[\r\n])"', r'"([\r\n]|$)'))
    typed = separator == _NONE and quoted < 2 and head.count("\r\n") in (0, head.count("\n"))
    return grid_table(lambda: _cells(lines(), separator, fits[separator][-1], typed), expected, "")


def _fit(
    lines: Iterator[str], separator: str, expected: Collection[str], strict: bool
) -> tuple[bool, bool, float, int, bool] | None:
    """How well a separator explains the top of a file and, last, whether a space follows it."""
    filled = top_rows(_cells(lines, separator))
    if not (sample := list(islice(filled, 2))) or len(sample[0].cells) > MAX_COLUMNS:
        # One such line is a long text with commas, but two are a table.
        check_width(sum(len(row.cells) for row in sample[1:]))
        return None
    header = find_header(sample := [*sample, *filled], expected)
    top, named = header.top.cells, bool(header.recognised)
    widths = [len(row.cells) for row in sample if row.line >= header.top.line]
    regular, spaces = widths.count(len(top)) / len(widths), [name[:1] == " " for name in top[1:]]
    if len(top) == 1:
        fits = separator == _NONE and (named or not strict)
    elif named:
        fits = not strict or regular >= 0.5
    else:
        # Sentences have commas too, so a header with no expected name must look like one.
        long = any(len(name.split()) > 2 + strict and not name.endswith("?") for name in top)
        prose = any(spaces) or long if strict else any(spaces) and long
        fits = regular >= (0.9 if strict else 0.5) and (separator == "\t" or not prose)
    return (named, bool(spaces), regular, len(top), set(spaces) == {True}) if fits else None


def _cells(
    lines: Iterator[str], separator: str, spaced: bool = False, typed: bool = False
) -> Iterator[Cells]:
    """`typed` says that this is one column, with no sign that a program wrote its quotes."""
    parse = partial(_next_row, delimiter=separator, skipinitialspace=spaced, strict=True)
    number, width, reread = 1, 0, 0
    while True:
        lines, ahead, again = tee(lines, 3)
        cells, taken = parse(ahead)
        if not taken:
            return
        # Spark and MySQL write a quote inside a cell as \".
        if cells is None and (retry := parse(line.replace('\\"', '""') for line in again))[0]:
            cells, taken = retry
        if cells and len(taken) > 1:
            apart = _are_texts(taken, number) if typed else _are_rows(taken, separator, len(cells))
            cells = None if apart else cells
        problem, width = None, len(cells or ()) or width
        if cells is None:
            if (reread := reread + len(taken)) > _MAX_REREAD + 10 * number:
                raise ValueError(f"line {number}: too many quotes are never closed.")
            cells, taken = _loose_cells(taken[0], separator, width), taken[:1]
            problem = "a quote is never closed" if taken[0].count('"') % 2 else None
        # The margin is for a text that is split at the wrong separator.
        check_width(len(cells) // 10)
        if number > 1 or not _SEP_LINE.fullmatch(taken[0]):
            yield Cells(number, cells, problem)
        number += len(list(islice(lines, len(taken))))


def _next_row(lines: Iterator[str], **dialect: Any) -> tuple[list[str] | None, list[str]]:
    """Its cells, or None where its quotes break the rules, and the lines that were read."""
    lines, ahead, sizes = tee(lines, 3)
    short = takewhile(MAX_LINE.__ge__, accumulate(map(len, sizes)))
    reader, cells = csv.reader(compress(ahead, short), **dialect), None
    with suppress(csv.Error):
        cells = next(reader, None)
    return cells, list(islice(lines, reader.line_num))


def _loose_cells(line: str, separator: str, width: int = 0) -> list[str]:
    """The cells of a line whose quotes break the rules. Those that enclose no cell are text."""
    between = re.escape(separator)
    cell = re.compile(rf'{between}(?:"((?:[^"]|"")*+)" *(?={between}|$)|([^{between}]*))')
    found = cell.findall(separator + line.rstrip("\r\n"))
    cells = [quoted.replace('""', '"') or bare for quoted, bare in found]
    opened = next((i for i, (_, bare) in enumerate(found) if bare.startswith('"')), width)
    if opened < width < len(cells) and width > 1:
        # Separators that the row has no room for belong to the quoted text.
        text = slice(opened, opened + len(cells) - width + 1)
        cells[text] = [separator.join(cells[text])]
    return cells


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether most lines between two quotes have a row's cells, with figures in the same places."""
    first = _loose_cells(lines[0], separator, width)
    figures = {i: cell[0].isdigit() for i, cell in enumerate(first) if cell[:1] not in '"'}
    later = [_loose_cells(line, separator) for line in lines[1:] if line.strip()]
    # In a sentence, a space follows a comma.
    whole = [row for row in later if len(row) == width and not any(c[:1] == " " for c in row)]
    rows = sum(
        all(row[i][:1].isdigit() == figures[i] for i in figures if i < width) for row in whole
    )
    # One comma is no evidence ("It cost\n1,200 rupees"), unless the rows' numbers count on.
    counts_on = first[0][:19].isdecimal() and later[0][0] == str(int(first[0][:19]) + 1)
    needed = 2 if separator == "," and not counts_on else 1
    return len(first) == width and 3 * rows >= 2 * len(later) and rows * (width - 1) >= needed


def _are_texts(lines: list[str], number: int) -> bool:
    """Whether the only lines between quotes, in a table of one column, are a text each."""
    in_inches = bool(re.search(r'\s\d+(\.\d+)?"\s*\Z', lines[-1][-30:]))
    if not in_inches and len(lines) > 2 and all(map(str.strip, lines)):
        raise ValueError(
            f"line {number}: a quote opens here and closes on line {number + len(lines) - 1}. If "
            "these are several reviews, remove the quotes. If they are one, join its lines."
        )
    return in_inches


def _plain(lines: Iterator[str]) -> Iterator[Cells]:
    yield Cells(0, ["text"])
    yield from (Cells(number, [line.rstrip("\r\n")]) for number, line in enumerate(lines, 1))
