"""A pass over the whole input, so that what would stop a long run stops it at the start."""

from collections import Counter
from dataclasses import dataclass, field

from ..files.writers import check_fits_cell
from .extract import check_length
from .languages import foreign_warning
from .readable import language_of
from .source import Source
from .statement_table import Layout

_NAMED_PROBLEMS = 10


@dataclass
class Checked:
    layout: Layout
    reviews: int = 0
    warnings: list[str] = field(default_factory=list)


def precheck(source: Source, *, for_xlsx: bool = False, multilingual: bool = False) -> Checked:
    layout = Layout({column: set() for column in source.other_columns})
    checked = Checked(layout)
    written: Counter[str | None] = Counter()
    foreign: Counter[str] = Counter()
    broken = last_row = 0
    for review in source.reviews():
        try:
            check_length(review.text)
        except ValueError as error:
            raise ValueError(f"{source.place(review)}: {error}") from None
        for value in (review.text, *review.fields.values()) if for_xlsx else ():
            check_fits_cell(value, source.place(review))
        checked.reviews += 1
        written[review.column] += bool(review.text.strip())
        if language := language_of(review.text):
            foreign[language] += 1
            layout.languages = True
        if review.row == last_row:
            continue
        last_row = review.row
        layout.add(review.fields, review.problem, review.column)
        broken += bool(review.problem)
        if review.problem and broken <= _NAMED_PROBLEMS:
            checked.warnings.append(f"{source.place(review)}: {review.problem}.")
    if broken > _NAMED_PROBLEMS:
        checked.warnings.append(f"{broken - _NAMED_PROBLEMS:,} more rows are broken.")
    for column in (column for column, count in written.items() if not count):
        name = column or source.columns[0].name
        checked.warnings.append(f"The column {name!r} is empty in every row.")
    if foreign and not multilingual:
        checked.warnings.append(foreign_warning(foreign, written.total()))
    return checked
