"""Compares two copies of one review: which is the newer, and what it changes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property, reduce
from hashlib import sha256
from typing import Any

from ..text.cells import is_blank
from .dates import read_dates
from .headings import date_columns
from .repeats import Entry

Column = str | None


@dataclass
class Edit:
    """What a copy from an export changes in the `saved` review."""

    saved: Entry
    fields: dict[str, Any]
    # By a saved answer's column, the copy's column whose text replaces it.
    replaced: dict[Column, Column]
    # The copy's columns with an answer that the saved review lacks.
    added: list[Column]

    def earlier_texts(self, column: Column) -> str:
        """For the record that replaces the saved answer in `column`."""
        earlier = self.saved.earlier_texts.get(column, "").split()
        return " ".join([*earlier, _mark(self.saved.texts[column])])


class Versions:
    def __init__(self, entries: Sequence[Entry]) -> None:
        """`entries` are all the rows, since only a whole column shows how its dates are written."""
        self._entries = entries
        self._days: dict[tuple[int, str], dict[str, list[date]]] = {}

    def newest(self, copies: Iterable[Entry]) -> Entry:
        """The last of the `copies`, unless the rows show it to be older."""
        return reduce(lambda kept, each: kept if self._is_older(each, kept) else each, copies)

    def edit(self, saved: Entry, copy: Entry) -> Edit:
        """An older `copy` only fills in what is missing."""
        pairs = _paired(saved, copy)
        added = [name for name, text in copy.texts.items() if text and name not in pairs.values()]
        replaced = {old: new for old, new in pairs.items() if saved.texts[old] != copy.texts[new]}
        fields = saved.changes_in(copy)
        if (replaced or fields) and self._is_older(copy, saved):
            return Edit(saved, saved.lacks_from(copy), {}, added)
        return Edit(saved, fields, replaced, added)

    def _is_older(self, copy: Entry, other: Entry) -> bool:
        orders = {self._order(copy, other, column) for column in self._date_columns} - {0}
        if orders:
            return orders == {-1}
        return any(
            other.texts[old] != copy.texts[new]
            and _mark(copy.texts[new]) in other.earlier_texts.get(old, "")
            for old, new in _paired(other, copy).items()
        )

    def _order(self, one: Entry, other: Entry, column: str) -> int:
        """-1 where `one` has the earlier date, 1 the later, and 0 where that cannot be told."""
        values = [each.fields.get(column) for each in (one, other)]
        if any(map(is_blank, values)) or values[0] == values[1]:
            return 0
        first, second = (self._readings(each, column) for each in (one, other))
        with suppress(ValueError, TypeError):
            # A spreadsheet drops the seconds, or the whole time.
            times = [datetime.fromisoformat(str(value)).replace(second=0) for value in values]
            if all(time.hour or time.minute for time in times):
                return _sign(*(time.replace(microsecond=0) for time in times))
        signs = {_sign(a, b) for a, b in zip(first, second, strict=False)}
        return signs.pop() if len(signs) == 1 else 0

    def _readings(self, entry: Entry, column: str) -> list[date]:
        """Its day if the day comes first, and if the month does. Mostly its export settles that."""
        if (key := (entry.part, column)) not in self._days:
            values = list({str(each.fields.get(column)) for each in self._parts[entry.part]})
            dates = read_dates(values)
            ways = [read_dates(values, first) if dates.doubt else dates for first in (True, False)]
            self._days[key] = {
                value: [one, other]
                for value, one, other in zip(values, *(way.days for way in ways), strict=True)
                if one and other
            }
        return self._days[key].get(str(entry.fields[column]), [])

    @cached_property
    def _parts(self) -> dict[int, list[Entry]]:
        parts: dict[int, list[Entry]] = {}
        for entry in self._entries:
            parts.setdefault(entry.part, []).append(entry)
        return parts

    @cached_property
    def _date_columns(self) -> list[str]:
        return list(date_columns(list({name for each in self._entries for name in each.fields})))


def _paired(saved: Entry, copy: Entry) -> dict[Column, Column]:
    """By each column of `saved`, that of `copy` which answers the same question."""
    pairs = {name: name for name in saved.texts if name in copy.texts}
    left = [
        (old, new)
        for old in saved.texts
        for new in copy.texts
        if old not in pairs and new not in pairs
    ]

    def likeness(pair: tuple[Column, Column]) -> float:
        one, other = set(saved.texts[pair[0]].split()), set(copy.texts[pair[1]].split())
        return len(one & other) / max(len(one | other), 1)

    for old, new in sorted(left, key=likeness, reverse=True):
        # A column may have been renamed, and an export's only column goes by no name.
        is_same = saved.texts[old] == copy.texts[new] != "" or None in (old, new)
        if is_same and old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs


def _sign(one: Any, other: Any) -> int:
    return (one > other) - (one < other)


def _mark(text: str) -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return "t" + sha256(text.encode(errors="replace")).hexdigest()[:10]
