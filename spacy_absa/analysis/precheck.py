"""A pass over the whole input, so that what would stop a long run stops it at the start."""

from dataclasses import dataclass, field

from ..files.values import Kind, kind_of
from ..text.language import looks_foreign
from .extract import check_length
from .source import Source

_NAMED_PROBLEMS = 10
_MUCH_FOREIGN = 0.1


@dataclass
class Survey:
    reviews: int = 0
    broken: int = 0
    warnings: list[str] = field(default_factory=list)
    # The kinds of value in each column but the text's. Broken rows may add columns.
    kinds: dict[str, set[Kind]] = field(default_factory=dict)


def survey_source(source: Source) -> Survey:
    survey = Survey(kinds={column: set() for column in source.other_columns})
    written = foreign = 0
    for review in source.reviews():
        place = f"{source.name}, line {review.line}"
        try:
            check_length(review.text)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        survey.reviews += 1
        written += bool(review.text.strip())
        foreign += looks_foreign(review.text)
        if review.problem:
            survey.broken += 1
            if survey.broken <= _NAMED_PROBLEMS:
                survey.warnings.append(f"{place}: {review.problem}.")
        for column, value in review.fields.items():
            kinds = survey.kinds.setdefault(column, set())
            if value is not None:
                kinds.add(kind_of(value))
    if survey.broken > _NAMED_PROBLEMS:
        survey.warnings.append(f"{survey.broken - _NAMED_PROBLEMS:,} more rows are broken.")
    if not written:
        survey.warnings.append(f"The column {source.text_column!r} is empty in every row.")
    elif foreign >= _MUCH_FOREIGN * written:
        survey.warnings.append(
            f"{foreign:,} of {written:,} texts do not look like English. "
            "An English model's verdicts on them mean little."
        )
    return survey
