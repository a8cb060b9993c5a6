"""Dates such as 01/02/03, where only the column shows which is year, month and day."""

import re
from datetime import date, timedelta
from typing import NamedTuple

# Three figures that do not start with a whole year.
FIGURES = re.compile(r"(?<![\d:./-])(\d\d?)([-/. ]) ?(\d\d?)(?:\2|,) ?(\d{4}|\d\d)(?![\d:])")


class Order(NamedTuple):
    # As dateparser names it, or None where no order can be trusted.
    parts: str | None
    # Set where it had to be guessed. The braces take an example.
    doubt: str | None = None


def find_order(matches: list[re.Match[str]], day_first: bool | None) -> Order:
    """The order of a column's `FIGURES`. `day_first` is the user's word on it."""
    usual = _year_last(matches, day_first)
    if day_first or not matches or any(len(match[4]) == 4 for match in matches):
        return usual
    first, last = _days(matches, "YMD"), _days(matches, usual.parts or "")
    year_first, dashes = _is_year_first(first, last), matches[0][2] == "-"
    if year_first or (year_first is None and day_first is False and dashes):
        return Order(
            "YMD",
            "The dates{} were read with the year first. "
            "If they start with the day, make the report with `day_first=True`.",
        )
    if year_first is False or day_first is False or first == last:
        return usual
    problem = "The dates{} may start or end with the year"
    if dashes:
        return Order(
            None,
            f"{problem}, so they were not read. Make the report with `day_first=True` if the "
            "day comes before the month, or else with `day_first=False`.",
        )
    doubt = (usual.doubt or "").replace("{}", "")
    return Order(usual.parts, f"{problem}. They were read as ending with it. {doubt}".strip())


def in_future(day: date) -> bool:
    return day > date.today() + timedelta(days=366)


def _days(matches: list[re.Match[str]], order: str) -> list[date]:
    """Those that are possible in this order, which has a short year."""
    days = []
    for match in matches:
        part = dict(zip(order, (match[1], match[3], match[4]), strict=True))
        try:
            days.append(date.fromisoformat(f"20{part['Y']}-{part['M']:0>2}-{part['D']:0>2}"))
        except ValueError:
            continue
    return [day for day in days if not in_future(day)]


def _is_year_first(first: list[date], last: list[date]) -> bool | None:
    """Read the wrong way, dates are impossible, lie in the future or scatter over decades."""
    if len(first) != len(last) or not first:
        return len(first) > len(last)
    spans = [(max(days) - min(days)).days for days in (first, last)]
    if max(spans) > 3 * max(min(spans), 365):
        return spans[0] < spans[1]
    # Nobody's reviews all date from before 2013.
    return None if max(first).year > 2012 else False


def _year_last(matches: list[re.Match[str]], day_first: bool | None) -> Order:
    if day_first is not None:
        return Order("DMY" if day_first else "MDY")
    pairs = [(int(match[1]), int(match[3])) for match in matches]
    days_first = sum(second <= 12 < first <= 31 for first, second in pairs)
    months_first = sum(first <= 12 < second <= 31 for first, second in pairs)
    unclear = any(first != second and max(first, second) <= 12 for first, second in pairs)
    # Only a month stands first in "09 4, 2015".
    if not unclear or bool(days_first) != bool(months_first) or "," in matches[0][0]:
        return Order("DMY" if days_first > months_first else "MDY")
    day_first = days_first > months_first if days_first else matches[0][2] == "."
    cause = "Day and month come in both orders" if days_first else "Day and month are ambiguous"
    return Order(
        "DMY" if day_first else "MDY",
        f"{cause}: the dates{{}} were read with the {'day' if day_first else 'month'} first. "
        f"If that is wrong, make the report with `day_first={not day_first}`.",
    )
