"""Cuts the reviews' dates into days, weeks, months, quarters or years."""

from collections.abc import Callable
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
    start: Callable[[int], date]
    label: Callable[[date], str]


def _months(name: str, months: int, label: Callable[[date], str]) -> _Unit:
    return _Unit(
        name,
        lambda day: (day.year * 12 + day.month - 1) // months,
        lambda n: date(n * months // 12, n * months % 12 + 1, 1),
        label,
    )


_UNITS = [
    _Unit("day", date.toordinal, date.fromordinal, day_name),
    _Unit(
        "week", lambda d: (d.toordinal() - 1) // 7, lambda n: date.fromordinal(7 * n + 1), day_name
    ),
    _months("month", 1, lambda day: f"{day:%b %Y}"),
    _months("quarter", 3, lambda day: f"Q{day.month // 3 + 1} {day.year}"),
    _months("year", 12, lambda day: str(day.year)),
]


@dataclass
class Periods:
    unit: str
    labels: list[str]
    # Where each starts and where the last ends, as ordinals of days.
    edges: np.ndarray

    def of(self, days: np.ndarray | list[int]) -> np.ndarray:
        """The period of each of these ordinals. Strays join the first or the last."""
        return np.searchsorted(self.edges[1:-1], days, side="right")


def cut_periods(days: np.ndarray) -> Periods:
    """Periods for these ordinals of days, as short as their span and their number allow."""
    if not len(days):
        return Periods("", [], np.zeros(0, int))
    known = list(map(date.fromordinal, np.unique(days).tolist()))
    # A few stray dates should not flatten the chart.
    strays = len(days) // 50
    early, late = map(date.fromordinal, np.sort(days)[[strays, -1 - strays]].tolist())
    # Dates that name only a month are read as its first day.
    for unit in _UNITS[2 if all(day.day == 1 for day in known) else 0 :]:
        count = unit.number(late) - unit.number(early) + 1
        if count <= 12 or (count <= MAX_PERIODS and len(days) >= ENOUGH_REVIEWS * count):
            break
    first = min(n for n in map(unit.number, known) if n >= unit.number(early) - 2)
    last = max(n for n in map(unit.number, known) if n <= unit.number(late) + 2)
    starts = [unit.start(number) for number in range(first, last + 2)]
    labels = [unit.label(start) for start in starts[:-1]]
    if known[0] < starts[0]:
        labels[0] += " and earlier"
    if known[-1] >= starts[-1]:
        labels[-1] += " and later"
    return Periods(unit.name, labels, np.array([start.toordinal() for start in starts]))
