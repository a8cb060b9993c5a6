"""Dates such as 01/02/03, where only the column shows which is year, month and day."""

import re
from datetime import date, timedelta

_YEARS = range(1971, 2100)
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")

Days = dict[str, date | None]


def to_date(year: str | int, month: str | int | None = 1, day: str | int | None = 1) -> date | None:
    if (year := int(year)) < 100:
        year += 2000 if year < 70 else 1900
    try:
        # Years such as 1900 and 9999 stand for "unknown".
        return date(year, int(month or 1), int(day or 1)) if year in _YEARS else None
    except ValueError:
        return None


def read_unordered(texts: list[str], day_first: bool | None) -> tuple[Days, str | None]:
    """Dates in figures that do not start with a whole year."""
    matches = {text: match for text in texts if (match := _YEAR_LAST.search(text))}
    short = {text: match for text, match in matches.items() if len(match[4]) == 2}
    if not short or day_first:
        return _year_last(matches, day_first)
    last, doubt = _year_last(matches, day_first)
    first = {t: to_date(m[1], m[3], m[4]) if len(m[1]) == 2 else None for t, m in short.items()}
    strict = {
        text: last[text] if day_first is None else to_date(match[4], match[1], match[3])
        for text, match in short.items()
    }
    year_first = _is_year_first(list(first.values()), list(strict.values()))
    example = next(iter(short.values()))
    if year_first or (year_first is None and day_first is False and example[2] == "-"):
        others, doubt = _year_last({t: m for t, m in matches.items() if t not in short}, day_first)
        return first | others, doubt or (
            f"Dates such as {example[0]} were read with the year first. "
            "If they start with the day, make the report with `day_first=True`."
        )
    if year_first is False or day_first is not None or first == strict:
        return last, doubt
    problem = f"Dates such as {example[0]} may start or end with the year"
    if example[2] == "-":
        return last | dict.fromkeys(short), (
            f"{problem}, so they were not read. Make the report with `day_first=True` if the "
            "day comes before the month, or else with `day_first=False`."
        )
    return last, f"{problem}. They were read as ending with it. {doubt or ''}".strip()


def _is_year_first(first: list[date | None], last: list[date | None]) -> bool | None:
    """Read the wrong way, dates are impossible, lie in the future or scatter over decades."""
    readings = [[day for day in days if day and not in_future(day)] for days in (first, last)]
    if len(readings[0]) != len(readings[1]) or not readings[0]:
        return len(readings[0]) > len(readings[1])
    spans = [(max(days) - min(days)).days for days in readings]
    if max(spans) > 3 * max(min(spans), 365):
        return spans[0] < spans[1]
    # Nobody's reviews all date from before 2013.
    return None if max(readings[0]).year > 2012 else False


def in_future(day: date) -> bool:
    return day > date.today() + timedelta(days=366)


def _year_last(
    matches: dict[str, re.Match[str]], day_first: bool | None
) -> tuple[Days, str | None]:
    doubt = None
    if day_first is None:
        day_first, doubt = _guess_order(list(matches.values()))
    days = {}
    for text, match in matches.items():
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        days[text] = to_date(match[4], *((day, month) if int(month) > 12 else (month, day)))
    return days, doubt


def _guess_order(matches: list[re.Match[str]]) -> tuple[bool, str | None]:
    days_first = sum(int(match[3]) <= 12 < int(match[1]) <= 31 for match in matches)
    months_first = sum(int(match[1]) <= 12 < int(match[3]) <= 31 for match in matches)
    unclear = [m for m in matches if int(m[1]) != int(m[3]) and max(int(m[1]), int(m[3])) <= 12]
    if not unclear or bool(days_first) != bool(months_first):
        return days_first > months_first, None
    day_first = days_first > months_first if days_first else unclear[0][2] == "."
    cause = "Day and month come in both orders" if days_first else "Day and month are ambiguous"
    return day_first, (
        f"{cause}: dates such as {unclear[0][0]} were read with the "
        f"{'day' if day_first else 'month'} first. "
        f"If that is wrong, make the report with `day_first={not day_first}`."
    )
