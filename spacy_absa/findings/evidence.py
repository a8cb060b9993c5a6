"""Runs the tests and the regression, for each setting of the page's two filters."""

from functools import cached_property
from typing import Any

import numpy as np

from .by_column import BLANK, OTHERS
from .changes import Finding, find_changes, find_standouts, possible_starts
from .costs import Cost, find_costs
from .significance import contrast
from .subjects import Subject
from .summary import NEGATIVE, POSITIVE, Summary

# Only the most reviewed rows are searched for changes and differences, or given a cost.
TESTED_ROWS, COSTED_ROWS = 100, 40
# In place of a group's number.
ALL = -1


class Evidence:
    """A `level` is a step of the confidence filter. Rows are numbered as in `Summary.rows`."""

    def __init__(self, summary: Summary) -> None:
        self._summary, self._size = summary, len(summary.reviews)
        self._numbers = {row: number for number, row in enumerate(summary.rows)}
        self._leads = list(summary.leads)
        self._groups = range(len(summary.groups.names)) if len(summary.groups.names) > 1 else ()
        # The last period is that of undated reviews.
        self._shape = len(summary.groups.names), len(summary.periods.labels) + 1
        self._cells = summary.groups.of_review * self._shape[1] + summary.periods.of_review
        self._sizes = self._tally(np.ones(self._size, bool))

    def _tally(self, chosen: np.ndarray) -> np.ndarray:
        counts = np.bincount(self._cells[chosen], minlength=self._shape[0] * self._shape[1])
        return counts.reshape(self._shape)

    @cached_property
    def _tested(self) -> list[Subject]:
        summary = self._summary
        named = [*summary.main, *(summary.aspects if summary.topics else ())]
        return [summary.everything, *named[:TESTED_ROWS]]

    @cached_property
    def _reached(self) -> list[list[np.ndarray]]:
        """By tested row, for each leading label and then for any."""
        labels = [*self._leads, None]
        return [[row.reached(label, self._size) for label in labels] for row in self._tested]

    def _counts(self, level: int) -> np.ndarray:
        """By (row, label, group, period)."""
        return np.array([[self._tally(each >= level) for each in row] for row in self._reached])

    def _named(self, finding: Finding, row: int, label: int | None, group: int) -> dict[str, Any]:
        own = None if label is None else self._summary.labels.index(self._leads[label])
        where = {"row": self._numbers[self._tested[row]], "label": own, "group": group}
        return where | {"figures": finding[2:]}

    def enough_history(self) -> list[bool]:
        """For all reviews, and then for each group."""
        sizes = self._sizes[:, :-1]
        return [bool(own.any()) for own in possible_starts(np.vstack([sizes.sum(0), sizes]))]

    def changes(self, level: int) -> list[dict[str, Any]]:
        counts, sizes, labels = (
            self._counts(level)[:, :-1, :, :-1],
            self._sizes[:, :-1],
            len(self._leads),
        )
        found = []

        def search(series: np.ndarray, totals: np.ndarray, keys: list[tuple[int, int]]) -> None:
            """`keys` has the row and group of each entry of `series`, which is by label next."""
            for each in find_changes(series.reshape(len(keys) * labels, sizes.shape[1]), totals):
                (row, group), label = keys[each.series // labels], each.series % labels
                found.append(self._named(each, row, label, group) | {"since": each.part})

        # Overall shares are tested apart, so that a hundred rows do not drown them.
        rows = range(1, len(counts))
        search(counts[0].sum(1), sizes.sum(0), [(0, ALL)])
        search(counts[1:].sum(2), sizes.sum(0), [(row, ALL) for row in rows])
        if self._groups:
            overall = [(0, group) for group in self._groups]
            search(counts[0].swapaxes(0, 1), sizes.repeat(labels, 0), overall)
        for group in self._groups:
            search(counts[1:, :, group], sizes[group], [(row, group) for row in rows])
        return self._in_order(found)

    def standouts(self, level: int) -> list[dict[str, Any]]:
        """A verdict is tested among the reviews that mention its row.

        Being mentioned more is a finding of its own, with no label.
        """
        if not self._groups:
            return []
        counts, sizes = self._counts(level).sum(3), self._sizes.sum(1)
        mentions = np.vstack([sizes, counts[1:, -1]])
        found = [
            self._named(each, first + each.series, label, each.part)
            for label in range(len(self._leads))
            for first, rows in ((0, slice(1)), (1, slice(1, None)))
            for each in find_standouts(counts[rows, label], mentions[rows])
        ]
        found += [
            self._named(each, 1 + each.series, None, each.part)
            for each in find_standouts(mentions[1:], sizes)
        ]
        names = self._summary.groups.names
        return self._in_order([e for e in found if names[e["group"]] not in (BLANK, OTHERS)])

    def _in_order(self, found: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The surest first. An aspect often repeats its topic's finding, so aspects come last."""
        topics = len(self._summary.topics) or len(self._numbers)
        strengths = contrast(np.array([each["figures"] for each in found]).reshape(-1, 4))
        order = sorted(range(len(found)), key=lambda n: (found[n]["row"] > topics, -strengths[n]))
        return [found[n] for n in order]

    @cached_property
    def _verdicts(self) -> list[np.ndarray]:
        """The levels of complaints, and of praise, by (review, costed row or anything else)."""
        rows = self._summary.main[:COSTED_ROWS]
        inside = {id(each) for row in rows for each in row.statements}
        rest = [each for each in self._summary.everything.statements if id(each) not in inside]
        rows.append(Subject("", "all", rest))
        return [
            np.column_stack([row.reached(label, self._size) for row in rows])
            for label in (NEGATIVE, POSITIVE)
        ]

    def costs(self, level: int = 0, group: int = ALL) -> list[Cost]:
        summary = self._summary
        if summary.ratings is None:
            return []
        chosen = summary.ratings.rated & ((summary.groups.of_review == group) | (group == ALL))
        complaints, praise = (levels[chosen] >= level for levels in self._verdicts)
        main, costs = summary.main, find_costs(summary.ratings.values[chosen], complaints, praise)
        costs.sort(key=lambda cost: main[cost.row].is_general)
        return [cost._replace(row=self._numbers[main[cost.row]]) for cost in costs]

    def at(self, level: int) -> dict[str, Any]:
        return {
            "changes": self.changes(level),
            "standouts": self.standouts(level),
            "costs": [
                [[round(figure, 3) for figure in cost] for cost in self.costs(level, group)]
                for group in (ALL, *self._groups)
            ],
        }
