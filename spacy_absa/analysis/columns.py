"""Finds the column that a user names, or the one that holds the reviews."""

from collections.abc import Sequence
from itertools import islice
from statistics import fmean

from ..files.rows import Table, simplified

_TEXT_WORDS = ("text", "review", "reviews", "comment", "comments", "feedback", "body", "content")
TEXT_NAMES = (
    *_TEXT_WORDS,
    *(f"review {word}" for word in ("text", "body", "content", "comment")),
    *("message", "sentence", "tweet", "verbatim"),
)
_SAMPLE_ROWS = 1000
_PROSE_WORDS = 4


def find_column(columns: Sequence[str], name: str, flag: str) -> str:
    """The column called `name`. Case and spacing need not match where that leaves one choice."""
    if name in columns:
        return name
    alike = [column for column in columns if simplified(column) == simplified(name)]
    if len(alike) != 1:
        raise ValueError(f"{flag}: there is no column {name!r}, only {_listed(columns)}.")
    return alike[0]


def find_text_column(table: Table) -> str:
    """The one column that is plainly the reviews, by its name and its length."""
    if len(table.columns) == 1:
        return table.columns[0]
    sample = list(islice(table.rows(), _SAMPLE_ROWS))
    values = {column: [row.values.get(column) for row in sample] for column in table.columns}
    prose = [column for column in table.columns if _mean_words(values[column]) >= _PROSE_WORDS]
    named = [column for column in table.columns if _is_named_as_text(column)]
    # Short or empty reviews under a usual name still count, but a column of star ratings does not.
    short = [c for c in named if _mean_words(values[c]) or not any(values[c])]
    choices = [column for column in named if column in prose] or list(dict.fromkeys(short + prose))
    if len(choices) != 1:
        raise ValueError(
            "Say which column holds the reviews with --text-column. "
            f"The columns are {_listed(table.columns)}."
        )
    return choices[0]


def _is_named_as_text(column: str) -> bool:
    name = simplified(column)
    return name in map(simplified, TEXT_NAMES) or name.endswith(_TEXT_WORDS)


def _mean_words(values: Sequence[object]) -> float:
    texts = [value for value in values if isinstance(value, str) and value.strip()]
    counts = [sum(any(map(str.isalpha, word)) for word in text[:200].split()) for text in texts]
    return fmean(counts or [0])


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:80]) for column in columns)
