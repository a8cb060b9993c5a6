"""Finds the reviews' dates and ratings among their other columns, and says what was unreadable."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np

from ..analysis.dates import read_dates
from ..analysis.headings import date_columns, rating_columns
from ..files.rows import listed
from .ratings import Ratings, read_ratings
from .reviews import Reviews
from .scope import Scope, named_column
from .wording import Remarks, counted, one_line

# From this rank on, a heading only hints at the stars.
_HINT = 3
_LIKE_A_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([-/.])\d\d?\1\d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}")
_SAMPLE = 200


def find_days(reviews: Reviews, scope: Scope, remarks: Remarks) -> list[date | None]:
    """Each review's day, from the column that `scope` names or else from one with a usual name."""
    columns, named = reviews.columns(), scope.date is not None
    tried = [named_column(columns, scope.date, "date")] if scope.date else date_columns(columns)
    for name in tried:
        dates = read_dates(reviews.column(name), scope.day_first, quote=not scope.no_text)
        column, example = _column(name), _example(dates.unread, scope)
        if sum(map(bool, dates.days)) > (0 if named else len(dates.unread)):
            remarks.notes.append(f"Dates are from the {column}.")
            remarks.warnings += filter(None, [dates.doubt])
            if undated := dates.days.count(None):
                left_out = counted(undated, "review")
                remarks.add(
                    f"Trends leave out {left_out} with no readable date{example}.",
                    grave=undated > len(reviews) / 10,
                )
            return dates.days
        if dates.doubt:
            problem = f"the {column} cannot be read. {dates.doubt}"
        elif any(dates.days):
            problem = f"most values of the {column} are unreadable{example}."
        else:
            held = _held(dates.unread)
            problem = f"the {column} holds no dates with a year, but {held}{example}."
        if named:
            raise ValueError(f"`date`: {problem}")
        remarks.notes.append(f"Not used for trends: {problem}")
    if others := [c for c in columns if c not in tried and _holds_dates(reviews.column(c))]:
        remarks.asides.append(f"For trends, choose the dates with `date`, from {listed(others)}.")
    return [None] * len(reviews)


def find_ratings(reviews: Reviews, scope: Scope, remarks: Remarks) -> Ratings | None:
    """Each review's stars, from the column that `scope` names or else from the one that fits."""
    if scope.rating is None:
        if (name := _guess_rating_column(reviews, remarks)) is None:
            return None
    else:
        name = named_column(reviews.columns(), scope.rating, "rating")
    ratings, column = read_ratings(reviews.column(name), name), _column(name)
    rated, unread = int(ratings.rated.sum()), len(ratings.unread)
    example = _example(ratings.unread, scope)
    if not rated:
        held = _held(ratings.unread)
        raise ValueError(f"`rating`: the {column} holds no ratings, but {held}{example}.")
    remarks.notes.append(f"Ratings are from the {column}, out of {ratings.top:g}.")
    if left_out := len(reviews) - rated:
        remarks.add(
            f"The figures on ratings leave out {counted(left_out, 'review')}: "
            f"{left_out - unread:,} not rated and {unread:,} unreadable{example}.",
            grave=unread > len(reviews) / 10,
        )
    return ratings


def _guess_rating_column(reviews: Reviews, remarks: Remarks) -> str | None:
    columns = reviews.columns()
    ranks = rating_columns(columns)
    # What else tells one business from another.
    keys = [column for column in columns if column not in ranks]
    fitting: dict[str, tuple[bool, int]] = {}
    for name, rank in ranks.items():
        ratings = read_ratings(reviews.column(name), name)
        # An unnamed "score" up to 100 is as likely a count of votes.
        if ratings.rated.sum() <= len(ratings.unread) or ratings.top > 10:
            if rank < _HINT:
                remarks.notes.append(
                    f"The {_column(name)} does not look like ratings out of 5 or 10, "
                    "so it is not used."
                )
            continue
        values = ratings.values[ratings.rated]
        whole = not (values % 1).any()
        shared = (len(ranks) > 1 or not whole) and any(
            _follows(ratings, reviews.column(key)) for key in keys
        )
        # People's own stars scatter over the scale, and averages huddle between its steps.
        huddled = (values * 2 % 1 > 0).mean() > 0.5 and values.std() < 0.12 * ratings.top
        if huddled or (shared and not whole and values.std() < 0.2 * ratings.top):
            remarks.notes.append(
                f"The {_column(name)} looks like an average, and not each review's own stars, "
                "so it is not used."
            )
        else:
            fitting[name] = shared and values.std() < 0.2 * ratings.top, rank
    best = [name for name, rank in fitting.items() if rank == min(fitting.values())]
    if len(best) == 1 or (best and fitting[best[0]][1] < _HINT):
        return best[0]
    if likely := best or [key for key in keys if _holds_stars(reviews.column(key))]:
        remarks.asides.append(f"For costs, choose the stars with `rating`, from {listed(likely)}.")
    return None


def _follows(ratings: Ratings, keys: Sequence[Any]) -> bool:
    """Whether the reviews that share a key, as many do, all share their rating."""
    rated = np.flatnonzero(ratings.rated).tolist()
    pairs = {(str(keys[review]), ratings.values[review]) for review in rated}
    return len(pairs) == len({key for key, _ in pairs}) <= len(rated) / 2


def _holds_stars(values: Sequence[Any]) -> bool:
    ratings = read_ratings(values[:_SAMPLE])
    found = ratings.values[ratings.rated]
    steps = len(set(found))
    return not ratings.unread and ratings.top <= 10 and 2 < steps < len(found) and 5 in found


def _holds_dates(values: Sequence[Any]) -> bool:
    sample = [str(value) for value in values[:_SAMPLE] if value]
    return 2 * sum(bool(_LIKE_A_DATE.match(text)) for text in sample) > len(sample)


def _column(name: str) -> str:
    return f"column {one_line(name)!r}"


def _held(unread: list[str]) -> str:
    return "other values" if unread else "only blanks"


def _example(unread: list[str], scope: Scope) -> str:
    """In a broken row, the value may be a piece of the review."""
    return f", such as {one_line(unread[0])!r}" if unread and not scope.no_text else ""
