"""Dated reviews in order, and the stretches of time in which a change is looked for."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .periods import Periods

# A lasting change needs this many reviews before it, and as many since. A spike needs fewer.
MIN_SIDE, MIN_SPIKE = 15, 10
# In days. Longer spikes are runs of whole periods.
_SPIKE_WIDTHS = (1, 3, 7, 14, 30)


class Windows(NamedTuple):
    # Each runs from a day up to another, as ordinals, and from one review up to another.
    days: np.ndarray
    reviews: np.ndarray
    is_spike: np.ndarray
    # For each, the number of chances that luck had. Steps and spikes share the risk evenly.
    tries: np.ndarray


@dataclass
class Timeline:
    """All arrays are by review, from the earliest."""

    days: np.ndarray
    lengths: np.ndarray
    groups: np.ndarray
    periods: Periods

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, chosen: slice | np.ndarray) -> "Timeline":
        return Timeline(self.days[chosen], self.lengths[chosen], self.groups[chosen], self.periods)

    @cached_property
    def windows(self) -> Windows:
        steps, spikes = self._candidates() if len(self) else ([], [])
        days = np.array(steps + spikes, int).reshape(-1, 2)
        reviews = np.searchsorted(self.days, days)
        is_spike = np.arange(len(days)) >= len(steps)
        sizes = reviews[:, 1] - reviews[:, 0]
        enough = (sizes >= np.where(is_spike, MIN_SPIKE, MIN_SIDE)) & (
            sizes <= len(self) - MIN_SIDE
        )
        # What lies before a step is no spike.
        enough &= ~(is_spike & (reviews[:, 0] == 0) & np.isin(reviews[:, 1], reviews[~is_spike, 0]))
        # Of the windows that hold the same reviews, the first is the plainest to name.
        kept = np.flatnonzero(enough)
        kept = kept[np.unique(reviews[kept] @ [len(self) + 1, 1], return_index=True)[1]]
        is_spike = is_spike[kept]
        # A spike is looked for in one direction only.
        tries = np.where(is_spike, is_spike.sum(), 2 * (~is_spike).sum())
        return Windows(days[kept], reviews[kept], is_spike, tries)

    def _candidates(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        first, end = int(self.days[0]), int(self.days[-1]) + 1
        edges = self.periods.edges.tolist()
        inner = [edge for edge in edges[1:-1] if first < edge < end]
        # One bad period at the very start is a spike, and not the usual level before a fall.
        steps = [(edge, end) for edge in reversed(inner[len(inner) >= 5 :])]
        low, high = max(first, edges[0]), min(end, edges[-1])
        runs = combinations([first, *inner, end], 2)
        spikes = sorted(
            (run for run in runs if 2 * (min(run[1], high) - max(run[0], low)) <= high - low),
            key=lambda run: run[1] - run[0],
        )
        for width in (width for width in _SPIKE_WIDTHS if 4 * width <= high - low):
            ends = range(high, low + width - 1, -max(width // 4, 1))
            spikes += [(day - width, day) for day in ends]
        return steps, spikes
