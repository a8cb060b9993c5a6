"""Reads a column of dates, however they are spelled.

dateparser knows the months' names. It does not get whole values: it takes each alone, in the first
language and order that fit, whereas only the column can settle either.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from .date_order import Days, in_future, read_unordered, to_date
from .months import month_numbers

_MAX_LENGTH = 100
_TIME = re.compile(
    r"(?:(?<=\d)T|(?<![\d:]))\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
    r"(?: ?(?i:[ap]\.?m)\b\.?)?(?: ?(?:Z|UTC|[A-Z]{1,3}T)\b)?(?: ?[+-]\d\d:?\d\d\b)?"
)
_YEAR_FIRST = re.compile(r"(?<![\d./-])(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_MONTH = re.compile(r"(\d{4})[-/年년] ?(\d\d?)[月월]?")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_COMPACT = re.compile(r"((?:19|20)\d\d)(?:(\d\d)(?:(\d\d)(?:\d{6})?)?)?(?:\.0)?")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_SPREADSHEET_DAYS = range(25_569, 73_000)

_DAY = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er|[º°])?"
_MONTH = r"(?<![^\W\d])(?P<month>[^\W\d_]{3,})"
_YEAR, _ANY_YEAR = r"(?<!\d)(?P<year>\d{4})", r"(?<!\d)(?P<year>\d{4}|\d\d)"
_GAP = r"[-/., ]*(?:(?:of|del?) )?"
_WORDED = [
    re.compile(rf"\D*?{_GAP.join(parts)}\D*", re.I)
    for parts in (
        (_DAY, _MONTH, _ANY_YEAR),
        (_MONTH, _DAY, _ANY_YEAR),
        (_YEAR, _MONTH, _DAY),
        (_MONTH, _YEAR),
        (_YEAR, _MONTH),
    )
]
# How a spreadsheet shows a month: Mar-24.
_WORDED.append(re.compile(rf"{_MONTH}-{_ANY_YEAR}"))


@dataclass
class Dates:
    days: list[date | None]
    # The values that are neither blank nor a date.
    unread: list[str]
    # Set where the order of year, month and day had to be guessed.
    doubt: str | None


def read_dates(values: Sequence[Any], day_first: bool | None = None) -> Dates:
    """One date such as 25/03/2024 settles the order of day and month for the whole column."""
    texts = ["" if value is None or value != value else str(value).strip() for value in values]
    # Without their times, far fewer values are left to read.
    timeless = [" ".join(_TIME.sub(" ", text[: _MAX_LENGTH + 1]).split()) for text in texts]
    distinct = [text for text in dict.fromkeys(timeless) if len(text) <= _MAX_LENGTH]
    unordered, doubt = read_unordered(distinct, day_first)
    found = _worded(distinct) | unordered | {t: day for t in distinct if (day := _plain(t))}
    days = [found.get(text) for text in timeless]
    return Dates(days, [t for t, day in zip(texts, days, strict=True) if t and not day], doubt)


def _plain(text: str) -> date | None:
    """A date in figures that can be read in only one way."""
    if match := _YEAR_FIRST.search(text) or _YEAR_MONTH.fullmatch(text) or _COMPACT.fullmatch(text):
        return to_date(*match.groups())
    if match := _MONTH_YEAR.fullmatch(text):
        return to_date(match[2], match[1])
    if not _NUMBER.fullmatch(text):
        return None
    if int(number := float(text)) in _SPREADSHEET_DAYS:
        return date(1899, 12, 30) + timedelta(days=number)
    # Unix time, in seconds or finer. The bounds keep out 240325, 25032024 and 2403251530.
    while number > 1e11:
        number /= 1000
    day = date(1970, 1, 1) + timedelta(seconds=number)
    return day if number >= 1e8 and not in_future(day) else None


def _worded(texts: list[str]) -> Days:
    parts = {}
    for text in texts:
        if match := next(filter(None, (pattern.fullmatch(text) for pattern in _WORDED)), None):
            parts[text] = match.groupdict()
    months = month_numbers(each["month"].lower() for each in parts.values())
    return {
        text: to_date(each["year"], month, each.get("day"))
        for text, each in parts.items()
        if (month := months.get(each["month"].lower()))
    }
