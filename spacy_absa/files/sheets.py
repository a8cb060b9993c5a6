"""Picks the sheet that holds the texts, among those of a workbook or the tables of a page."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import islice

from ..text.cells import has_words, is_expected, is_prose
from .grid import Grid, grid_table
from .rows import SAMPLE_ROWS, SIDE_MATTER, Table, listed


def choose_sheet(grids: Mapping[str, Grid], expected: Collection[str], sheet: str | None) -> Table:
    """The named sheet, or else the first that holds texts and is no summary."""
    if sheet is not None:
        if sheet not in grids:
            raise ValueError(f"There is no sheet {sheet!r}, only {listed(list(grids))}.")
        return grid_table(grids[sheet], expected)
    tables, texts = {}, {}
    for name, grid in grids.items():
        if (table := grid_table(grid, expected)).columns:
            tables[name], texts[name] = table, _count_texts(table, expected)
    if len(tables) < 2:
        return next(iter(tables.values()), Table())
    fullest = max(tables, key=texts.__getitem__)

    def likeness(name: str) -> tuple[bool, ...]:
        (named, count), columns = texts[name], tables[name].columns
        # A sheet with three times the texts, under other columns, is the data.
        dwarfed = texts[fullest][1] >= 3 * count and tables[fullest].columns != columns
        is_data = count > 0 and not SIDE_MATTER.search(name)
        has_name = any(is_expected(column, expected) for column in columns)
        return is_data, named, count > 0 and not dwarfed, has_name, len(columns) > 1

    table = tables.pop(chosen := max(tables, key=likeness))
    note = f"Reading the sheet {chosen!r}, and not {listed(list(tables))}; `sheet` picks another."
    return replace(table, notes=[note, *table.notes])


def _count_texts(table: Table, expected: Collection[str]) -> tuple[bool, int]:
    """Whether an expected column has words, and how many of the first rows hold a text."""
    named = [column for column in table.columns if is_expected(column, expected)]
    sample = [row.values for row in islice(table.rows(), SAMPLE_ROWS)]
    worded = sum(any(has_words(row.get(column)) for column in named) for row in sample)
    return worded > 0, worded or sum(any(map(is_prose, row.values())) for row in sample)
