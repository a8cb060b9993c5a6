"""Makes a table of a grid of cells that may have titles, blank rows and unnamed columns."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from ..text.cells import is_blank, is_expected, is_prose
from .headers import Cells, find_header, top_rows
from .rows import Row, Table, check_width, unique_names

Grid = Callable[[], Iterator[Cells]]


def grid_table(read: Grid, expected: Collection[str], empty: str | None = None) -> Table:
    """`empty` is given for CSV, whose rows should have all their cells, and fills those lacking."""
    if not (sample := list(top_rows(read()))):
        return Table()
    top, names, first_data_line, recognised, note = find_header(sample, expected)
    titles = f"The table starts on line {top.line}; the lines above it are left out."
    notes = [each for each in (titles if top is not sample[0] else "", note) if each]
    inside = [row for row in sample if row.line >= top.line]
    # A separator at the end of every line makes no column, and nor does a margin.
    check_width(used := max(row.filled[-1] for row in inside) + 1)
    every = unique_names(names[:used] if empty == "" else [*names, *[None] * used][:used])
    margin = every[: min(row.filled[0] for row in inside)]
    columns = every[len(margin) :]
    named = [i for i, name in enumerate(every) if is_expected(name, expected)]

    def to_row(row: Cells) -> Row:
        check_width(width := max(row.filled[-1] + 1, len(every)))
        cells, problem = _unmerged(row, named)[:width], row.problem
        if empty == "" and len(cells) != len(every):
            problem = problem or f"{len(row.cells)} cells where the header has {len(names)}"
        keys = unique_names(every + [None] * (width - len(every))) if width > len(every) else every
        pairs = zip(keys, cells + [empty] * (width - len(cells)), strict=True)
        return Row(
            row.line, {k: v for k, v in pairs if k not in margin or not is_blank(v)}, problem
        )

    def rows() -> Iterator[Row]:
        blank = 0
        for row in (row for row in read() if row.line >= first_data_line):
            if row.filled:
                yield from (Row(n, {columns[0]: empty}) for n in range(row.line - blank, row.line))
                yield to_row(row)
            # With one column, a blank row between others is an empty value.
            blank = 0 if row.filled or len(columns) > 1 else blank + 1

    return Table(columns, rows, notes, doubtful_header=recognised is None)


def _unmerged(row: Cells, named: list[int]) -> list[Any]:
    """A merged cell counts for each of its rows, but a text only beside another that is new."""
    cells = [*row.cells, *[None] * (max(row.merged, default=-1) + 1 - len(row.cells))]
    for i, value in row.merged.items():
        has_news = any(n in named if named else is_prose(row.cells[n]) for n in row.filled)
        if is_blank(cells[i]) and (has_news or not (i in named if named else is_prose(value))):
            cells[i] = value
    return cells
