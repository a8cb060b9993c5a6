"""Reads a column of dates through dateparser, once for each distinct day.

Left to itself, dateparser takes each value in the first language and order that fit, whereas only
the column can settle either.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import Any

from .date_order import FIGURES, find_order, in_future

_MAX_LENGTH = 100
# Years such as 1900 and 9999 stand for "unknown".
_YEARS = range(1971, 2100)
_SPREADSHEET_DAYS = range(25_569, 73_000)
# dateparser has 200 languages, and loading them all takes many seconds.
_LANGUAGES = (
    "en es fr de it pt nl sv da nb fi is pl cs sk hr sl hu ro bg ru uk sr el tr id ms ca et lt lv "
    "ar he"
)
# So many values choose the language.
_SAMPLE = 24

_TIME = re.compile(
    r"(?:(?<=\d)T|(?<![\d:]))\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
    r"(?: ?(?i:[ap]\.?m)\b\.?)?(?: ?(?:Z|UTC|GMT|[A-Z]{1,3}T)\b)?(?: ?[+-]\d\d?(?::?\d\d)?\b)?"
)
_NUMBER = re.compile(r"\d+(\.\d+)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(?:(\d\d)(?:(\d\d)(?:\d{6})?)?)?(?:\.0)?")
_YEAR_FIRST = re.compile(
    r"(?<![\d./-])(\d{4})[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?)(?!\d)|[月월]?$)"
)
_WORD = r"[^\W\d_]{3,}"
# The date within "Reviewed in Canada on March 25, 2024".
_WORDED = [
    re.compile(rf"\d+\D{{0,7}}{_WORD}.*\d"),
    re.compile(rf"{_WORD}\W+(?:del? )?\d.*\d|\d{{4}}\W+{_WORD}|^\d\d?[-/.]\d{{4}}$"),
]
# How a spreadsheet shows a month: Mar-24.
_SHORT_MONTH = re.compile(r"(?<=^[^\W\d]{3})-(?=\d\d$)")


@dataclass
class Dates:
    days: list[date | None]
    # The values that are neither blank nor a date.
    unread: list[str]
    # Set where the order of year, month and day had to be guessed.
    doubt: str | None


def read_dates(values: Sequence[Any], day_first: bool | None = None, quote: bool = True) -> Dates:
    """One date such as 25/03/2024 settles the order of day and month for the whole column.

    `day_first` is the user's word on that order. Without `quote`, a doubt shows no value.
    """
    texts = ["" if value is None or value != value else str(value).strip() for value in values]
    # Without their times, far fewer values are left to read.
    timeless = [" ".join(_TIME.sub(" ", text[: _MAX_LENGTH + 1]).split()) for text in texts]
    found: dict[str, date | None] = {}
    figures, worded = {}, {}
    for text in dict.fromkeys(text for text in timeless if len(text) <= _MAX_LENGTH):
        if match := _YEAR_FIRST.search(text) or _COMPACT.fullmatch(text):
            found[text] = _plain(*(int(part or 1) for part in match.groups()))
        elif _NUMBER.fullmatch(text):
            found[text] = _counted(float(text))
        elif match := FIGURES.search(text):
            figures[text] = match
        elif match := _WORDED[0].search(text) or _WORDED[1].search(_SHORT_MONTH.sub(" 20", text)):
            worded[text] = match[0]
    order, doubt = find_order(list(figures.values()), day_first)
    for text, match in figures.items() if order else ():
        found[text] = _parser("en", order)(f"{match[1]}/{match[3]}/{match[4]}")
    languages = _languages(list(worded.values()))
    for text, words in worded.items():
        found[text] = next(filter(None, (_in_words(words, each) for each in languages)), None)
    days = [found.get(text) for text in timeless]
    unread = [text for text, day in zip(texts, days, strict=True) if text and not day]
    example = f", such as {next(iter(figures.values()))[0]}," if doubt and quote else ""
    return Dates(days, unread, doubt and doubt.format(example))


@cache
def _parser(language: str, order: str) -> Callable[[str], date | None]:
    from dateparser import DateDataParser

    settings: Any = {
        "PARSERS": ["absolute-time"],
        "DATE_ORDER": order,
        "REQUIRE_PARTS": ["month", "year"],
        "PREFER_DAY_OF_MONTH": "first",
    }
    parser = DateDataParser([language], settings=settings)

    def parse(text: str) -> date | None:
        found = parser.get_date_data(text).date_obj
        return found.date() if found and found.year in _YEARS else None

    return parse


def _in_words(text: str, language: str) -> date | None:
    order = "YMD" if text[:4].isdigit() else "DMY" if text[0].isdigit() else "MDY"
    return _parser(language, order)(text)


def _languages(texts: list[str]) -> list[str]:
    """Those that the texts need, the most used first: "listopad" is two different months."""
    forms = sorted({re.sub(r"\d", "", text): text for text in texts}.values())
    sample = set(forms[:: len(forms) // _SAMPLE + 1])
    reads = {}
    for language in _LANGUAGES.split() if sample else ():
        reads[language] = {text for text in sample if _in_words(text, language)}
        if reads[language] == sample:
            return [language]
    return sorted(filter(reads.get, reads), key=lambda language: -len(reads[language]))


def _plain(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day) if year in _YEARS else None
    except ValueError:
        return None


def _counted(number: float) -> date | None:
    """A spreadsheet's number for a day, or Unix time in seconds or finer."""
    if int(number) in _SPREADSHEET_DAYS:
        return date(1899, 12, 30) + timedelta(days=number)
    while number > 1e11:
        number /= 1000
    day = date(1970, 1, 1) + timedelta(seconds=number)
    # The bounds keep out 240325, 25032024 and 2403251530.
    return day if number >= 1e8 and not in_future(day) else None
