"""The groups in the column that splits the reviews, such as branches or products."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .wording import one_line

MAX_GROUPS = 100
BLANK, OTHERS = "(blank)", "(smaller groups)"
# In place of a group's number.
ALL = -1


@dataclass
class Groups:
    names: list[str]
    of_review: np.ndarray
    # How many values the column holds, those that were pooled included.
    distinct: int


def _group_name(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return BLANK if value is None else " ".join(str(value).split()) or BLANK


def _natural(name: str) -> list[Any]:
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [name == BLANK, *(int(part) if i % 2 else part for i, part in enumerate(parts))]


def read_groups(values: Sequence[Any], least: int = 1) -> Groups:
    """Values that differ only in case or spacing are one group.

    Groups with fewer than `least` reviews are pooled, and the pool is no smaller than that.
    """
    names = [_group_name(value) for value in values]
    usual: dict[str, str] = {}
    for name, _ in Counter(names).most_common():
        usual.setdefault(name.casefold(), name)
    names = [usual[name.casefold()] for name in names]
    sizes = Counter(names)
    kept = [name for name, size in sizes.most_common(MAX_GROUPS) if size >= least]
    if kept and 0 < len(names) - sum(sizes[name] for name in kept) < least:
        kept.pop()
    kept.sort(key=_natural)
    numbers = {name: number for number, name in enumerate(kept)}
    of_review = np.array([numbers.get(name, len(kept)) for name in names], int)
    shown = [one_line(name, 200) for name in kept] + [OTHERS] * (len(usual) > len(kept))
    # The page's address names a group, so two that are cut alike must still differ.
    shown = [f"{name} ({n})" if name in shown[: n - 1] else name for n, name in enumerate(shown, 1)]
    return Groups(shown, of_review, len(usual))
