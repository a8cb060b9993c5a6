"""Cuts the reviews' dates into days, weeks, months, quarters or years."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

MAX_PERIODS = 36
# With fewer reviews in the average period, a chart shows mostly chance.
ENOUGH_REVIEWS = 12


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


@dataclass(frozen=True)
class _Unit:
    name: str
    number: Callable[[date], int]
    label: Callable[[int], str]


_UNITS = [
    _Unit("day", date.toordinal, lambda n: day_name(date.fromordinal(n))),
    _Unit(
        "week", lambda d: (d.toordinal() - 1) // 7, lambda n: day_name(date.fromordinal(7 * n + 1))
    ),
    _Unit(
        "month",
        lambda d: d.year * 12 + d.month - 1,
        lambda n: f"{date(n // 12, n % 12 + 1, 1):%b %Y}",
    ),
    _Unit("quarter", lambda d: d.year * 4 + (d.month - 1) // 3, lambda n: f"Q{n % 4 + 1} {n // 4}"),
    _Unit("year", lambda d: d.year, str),
]


@dataclass
class Periods:
    unit: str
    labels: list[str]
    # Each review's period. Undated reviews get the number after the last.
    of_review: np.ndarray


def cut_periods(days: Sequence[date | None]) -> Periods:
    known = sorted(day for day in days if day)
    if not known:
        return Periods("", [], np.zeros(len(days), int))
    # A few stray dates should not flatten the chart. They join its first or last period.
    strays = len(known) // 50
    early, late = known[strays], known[-1 - strays]
    # Dates that name only a month are read as its first day.
    for unit in _UNITS[2 if all(day.day == 1 for day in known) else 0 :]:
        count = unit.number(late) - unit.number(early) + 1
        if count <= 12 or (count <= MAX_PERIODS and len(known) >= ENOUGH_REVIEWS * count):
            break
    first = min(n for n in map(unit.number, known) if n >= unit.number(early) - 2)
    last = max(n for n in map(unit.number, known) if n <= unit.number(late) + 2)
    labels = [unit.label(number) for number in range(first, last + 1)]
    if unit.number(known[0]) < first:
        labels[0] += " and earlier"
    if unit.number(known[-1]) > last:
        labels[-1] += " and later"
    numbers = [min(max(unit.number(day), first), last) if day else last + 1 for day in days]
    return Periods(unit.name, labels, np.array(numbers) - first)
