"""Finds the reviews' dates and ratings among their other columns, and says what was unreadable."""

from collections.abc import Callable, Sequence
from datetime import date

from .by_column import date_columns
from .dates import read_dates
from .ratings import Ratings, rating_columns, read_ratings
from .reviews import Reviews
from .scope import Options, named_column
from .wording import counted, one_line


def find_days(
    reviews: Reviews, options: Options, warnings: list[str], notes: list[str]
) -> list[date | None]:
    named = options.date is not None
    for name in _candidates(reviews, options.date, "date", date_columns):
        dates, column = read_dates(reviews.column(name), options.day_first), _column(name)
        example = _example(dates.unread, options)
        if sum(map(bool, dates.days)) > (0 if named else len(dates.unread)):
            notes.append(f"Dates are from the {column}.")
            warnings += filter(None, [dates.doubt])
            if undated := dates.days.count(None):
                (warnings if undated > len(reviews) / 10 else notes).append(
                    f"Trends leave out {counted(undated, 'review')} with no readable date{example}."
                )
            return dates.days
        if dates.doubt:
            problem = f"the {column} cannot be read. {dates.doubt}"
        elif any(dates.days):
            problem = f"most values of the {column} are unreadable{example}."
        else:
            problem = (
                f"the {column} holds no dates with a year, but {_held(dates.unread)}{example}."
            )
        if named:
            raise ValueError(f"`date`: {problem}")
        notes.append(f"Not used for trends: {problem}")
    return [None] * len(reviews)


def find_ratings(
    reviews: Reviews, options: Options, warnings: list[str], notes: list[str]
) -> Ratings | None:
    named = options.rating is not None
    for name in _candidates(reviews, options.rating, "rating", rating_columns):
        ratings, column = read_ratings(reviews.column(name)), _column(name)
        rated, unread = int(ratings.rated.sum()), len(ratings.unread)
        example = _example(ratings.unread, options)
        # An unnamed "score" up to 100 is as likely a count of votes.
        if rated and (named or (rated > unread and ratings.top <= 10)):
            notes.append(f"Ratings are from the {column}, out of {ratings.top:g}.")
            if left_out := len(reviews) - rated:
                (warnings if unread > len(reviews) / 10 else notes).append(
                    f"The figures on ratings leave out {counted(left_out, 'review')}: "
                    f"{left_out - unread:,} blank and {unread:,} unreadable{example}."
                )
            return ratings
        if named:
            held = _held(ratings.unread)
            raise ValueError(f"`rating`: the {column} holds no ratings, but {held}{example}.")
        notes.append(f"The {column} does not look like ratings out of 5 or 10, so it is not used.")
    return None


def _candidates(
    reviews: Reviews, given: str | None, keyword: str, usual: Callable[[Sequence[str]], list[str]]
) -> list[str]:
    columns = reviews.columns()
    return usual(columns) if given is None else [named_column(columns, given, keyword)]


def _column(name: str) -> str:
    return f"column {one_line(name)!r}"


def _held(unread: list[str]) -> str:
    return "other values" if unread else "only blanks"


def _example(unread: list[str], options: Options) -> str:
    """In a broken row, the value may be a piece of the review."""
    return f", such as {one_line(unread[0])!r}" if unread and not options.no_text else ""
