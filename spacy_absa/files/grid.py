"""Makes a table of a grid of cells that may have titles, blank rows and unnamed columns."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from .headers import Cells, find_header, top_rows
from .rows import (
    NO_TABLE,
    Row,
    Table,
    check_width,
    is_blank,
    is_expected,
    is_prose,
    unique_names,
)

Grid = Callable[[], Iterator[Cells]]


def grid_table(read: Grid, expected: Collection[str], *, empty: str | None) -> Table:
    """`empty` is the value of a cell that a row lacks."""
    sample = list(top_rows(read()))
    if not sample:
        return NO_TABLE
    header = find_header(sample, expected)
    notes = [header.note] if header.note else []
    if header.top is not sample[0]:
        start = header.top.line
        notes.insert(0, f"The table starts on line {start}; the lines above it are left out.")
    inside = [row for row in sample if row.line >= header.top.line]
    # A separator at the end of every line makes no column.
    used = max(row.reach for row in [Cells(0, header.names), *inside])
    check_width(used)
    names = list(header.names)
    every = unique_names(names[:used] if empty is not None else (names + [None] * used)[:used])
    # A table need not start in the first column.
    margin = every[: min(_indent(row) for row in inside)]
    columns = every[len(margin) :]
    named = [i for i, name in enumerate(every) if is_expected(name, expected)]

    def rows() -> Iterator[Row]:
        blank = 0
        for row in read():
            if row.line < header.first_data_line:
                continue
            if row.reach:
                for line in range(row.line - blank, row.line):
                    yield Row(line, {columns[0]: empty})
                blank = 0
                whole = _to_row(_unmerged(row, named), every, len(names), empty)
                for name in margin:
                    if is_blank(whole.values[name]):
                        del whole.values[name]
                yield whole
            elif len(columns) == 1:
                # With one column, a blank row between others is an empty value.
                blank += 1

    return Table(columns, rows, notes)


def _indent(row: Cells) -> int:
    return next(i for i, cell in enumerate(row.cells) if not is_blank(cell))


def _unmerged(row: Cells, named: list[int]) -> Cells:
    """A merged cell counts for each of its rows, but a text must not be read twice.

    So that of an expected column is repeated only beside a new value in another such column.
    """
    if not row.merged:
        return row
    cells = list(row.cells) + [None] * (max(row.merged) + 1 - len(row.cells))
    own = [cells[i] for i in named if i < len(cells)] if named else filter(is_prose, cells)
    has_news = not all(map(is_blank, own))
    for i, value in row.merged.items():
        is_text = i in named if named else is_prose(value)
        if is_blank(cells[i]) and (has_news or not is_text):
            cells[i] = value
    return replace(row, cells=cells)


def _to_row(row: Cells, columns: list[str], header_cells: int, empty: str | None) -> Row:
    cells = list(row.cells[: max(row.reach, len(columns))])
    # A sheet leaves out its empty cells, while a line of text should have them all.
    ragged = len(cells) != len(columns) and empty is not None
    problem = f"{len(row.cells)} cells where the header has {header_cells}" if ragged else None
    if len(cells) > len(columns):
        check_width(len(cells))
        columns = unique_names(columns + [None] * (len(cells) - len(columns)))
    cells += [empty] * (len(columns) - len(cells))
    return Row(row.line, dict(zip(columns, cells, strict=True)), row.problem or problem)
