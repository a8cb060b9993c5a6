"""Picks the sheet that holds the texts, among those of a workbook or the tables of a page."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from .english import SIDE_MATTER
from .grid import Grid, grid_table
from .rows import NO_TABLE, SAMPLE_ROWS, Table, is_expected, is_prose, listed

# A sheet with this many times the texts of another, under other columns, is the data.
_DWARFS = 3


@dataclass(frozen=True)
class _Contents:
    columns: list[str]
    named: bool
    # The sampled rows with words in an expected column, and those with a sentence in any.
    named_texts: int
    sentences: int

    @property
    def texts(self) -> int:
        return self.named_texts or self.sentences


def choose_sheet(grids: Mapping[str, Grid], expected: Collection[str], sheet: str | None) -> Table:
    """The named sheet, or else the first that holds texts and is no summary."""
    if sheet is not None:
        if sheet not in grids:
            raise ValueError(f"There is no sheet {sheet!r}, only {listed(list(grids))}.")
        return grid_table(grids[sheet], expected, empty=None)
    tables = {
        name: table
        for name, grid in grids.items()
        if (table := grid_table(grid, expected, empty=None)).columns
    }
    if len(tables) < 2:
        return next(iter(tables.values()), NO_TABLE)
    contents = {name: _contents(table, expected) for name, table in tables.items()}

    def likeness(name: str) -> tuple[bool, ...]:
        own = contents[name]
        dwarfed = any(
            other.texts >= _DWARFS * own.texts
            and other.columns != own.columns
            and bool(other.named_texts) == bool(own.named_texts)
            for other in contents.values()
        )
        return (
            own.texts > 0 and not SIDE_MATTER.search(name),
            own.named_texts > 0,
            own.texts > 0 and not dwarfed,
            own.named,
            len(own.columns) > 1,
        )

    chosen = max(tables, key=likeness)
    table = tables.pop(chosen)
    note = f"Reading the sheet {chosen!r}, and not {listed(list(tables))}; `sheet` picks another."
    return replace(table, notes=[note, *table.notes])


def _contents(table: Table, expected: Collection[str]) -> _Contents:
    named = [column for column in table.columns if is_expected(column, expected)]
    sample = [row.values for row in islice(table.rows(), SAMPLE_ROWS)]
    named_texts = sum(any(_has_words(row.get(column)) for column in named) for row in sample)
    sentences = sum(any(map(is_prose, row.values())) for row in sample)
    return _Contents(table.columns, bool(named), named_texts, sentences)


def _has_words(value: object) -> bool:
    return isinstance(value, str) and any(map(str.isalpha, value))
