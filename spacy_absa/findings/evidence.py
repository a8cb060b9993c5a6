"""A summary's costs, changes and standouts, at one setting of the confidence filter."""

from functools import cached_property

import numpy as np

from .by_column import ALL
from .changes import Change, clearest_in_groups, find_changes
from .costs import Cost, find_costs
from .series import Verdicts
from .standouts import Standout, find_standouts
from .subjects import Subject


class Evidence:
    """`level` is a step of the confidence filter. Answers are worked out when asked for."""

    def __init__(self, verdicts: Verdicts, level: int = 0) -> None:
        self.summary, self.verdicts, self._level = verdicts.summary, verdicts, level
        self._costs: dict[int, dict[Subject, Cost]] = {}

    def costs(self, group: int = ALL) -> dict[Subject, Cost]:
        """Of the problems, and of the topics. Each set holds every complaint."""
        ratings, verdicts = self.summary.ratings, self.verdicts
        if ratings and group not in self._costs:
            chosen = np.flatnonzero(ratings.rated & self.summary.within(group))
            praise = verdicts.flags(verdicts.praise, self._level, chosen)
            self._costs[group] = {}
            for series in verdicts.costed:
                complaints = verdicts.flags(series, self._level, chosen)
                for kind, cost in find_costs(ratings.values[chosen], complaints, praise).items():
                    self._costs[group][series[kind].subject] = cost
        return self._costs.get(group, {})

    def has_history(self, group: int = ALL) -> bool:
        """Whether there are enough dated reviews to look for a change."""
        return bool(len(self.verdicts.timelines[group][1].windows.days))

    def changes(self, group: int = ALL) -> list[Change]:
        """Bad news first, and what still lasts before what has passed.

        Those of all reviews include the clearest changes in single groups.
        """
        found = self._changes[group]
        if group == ALL:
            local = [change for each in self.summary.compared for change in self._changes[each]]
            found = found + clearest_in_groups(local, found, self.verdicts)
        return sorted(
            found,
            key=lambda change: (
                [-1, 1, 0].index(change.news),
                change.group != group,
                change.shift.end is not None,
                change.measure != "rating",
                change.shift.p,
            ),
        )

    @cached_property
    def standouts(self) -> list[Standout]:
        return find_standouts(self.verdicts, self._level) if self.summary.compared else []

    @cached_property
    def _changes(self) -> dict[int, list[Change]]:
        return {
            group: find_changes(self.verdicts, self._level, group)
            if self.has_history(group)
            else []
            for group in (ALL, *self.summary.compared)
        }
