"""A pass over the whole input, so that what would stop a long run stops it at the start."""

from collections import Counter
from dataclasses import dataclass, field

from ..files.writers import check_fits_cell
from ..text.cleaning import check_length
from ..text.language import language_of
from .fingerprint import MULTILINGUAL
from .source import Source
from .statement_table import Layout

_NAMED_PROBLEMS = 10
_NAMED_LANGUAGES = 5


@dataclass
class Checked:
    layout: Layout
    reviews: int = 0
    # By row and column, the language of each text that is not English.
    languages: dict[tuple[int, str | None], str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def precheck(source: Source, *, for_xlsx: bool = False, multilingual: bool = False) -> Checked:
    """Count and check the reviews in `source`.

    With `for_xlsx`, each value must fit a cell. Unless the model is `multilingual`, texts in other
    languages get a warning.
    """
    checked = Checked(Layout({column: set() for column in source.other_columns}))
    written: Counter[str | None] = Counter()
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
            checked.languages[review.row, review.column] = language
        if review.row == last_row:
            continue
        last_row = review.row
        checked.layout.add({"fields": review.fields})
        broken += bool(review.problem)
        if review.problem and broken <= _NAMED_PROBLEMS:
            checked.warnings.append(f"{source.place(review)}: {review.problem}.")
    if broken > _NAMED_PROBLEMS:
        checked.warnings.append(f"{broken - _NAMED_PROBLEMS:,} more rows are broken.")
    for column in (column for column, count in written.items() if not count):
        name = column or source.columns[0].name
        checked.warnings.append(f"The column {name!r} is empty in every row.")
    if checked.languages and not multilingual:
        checked.warnings.append(_foreign(Counter(checked.languages.values()), written.total()))
    return checked


def _foreign(languages: Counter[str], texts: int) -> str:
    counts = [f"{code} {count:,}" for code, count in languages.most_common(_NAMED_LANGUAGES)]
    counts += ["and others"] * (len(languages) > _NAMED_LANGUAGES)
    return (
        f"{languages.total():,} of {texts:,} texts do not look like English ({', '.join(counts)}). "
        "They are marked with their language and get no verdicts. "
        f"`model={MULTILINGUAL!r}` reads them."
    )
