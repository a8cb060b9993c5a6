"""The columns that split the reviews: which one dates them, and the groups in another."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..files.rows import simplified
from .wording import one_line

MAX_GROUPS = 100
BLANK, OTHERS = "(blank)", "(all others)"

_DATE_NAME = re.compile(
    r"(unix|utc)?"
    r"(review(ed)?|feedback|response|post(ed)?|creat(ed|ion)|publish(ed)?|submi(tted|ssion))?"
    r"(date|time|datetime|timestamp|month|at|on)?"
    r"(posted|published|created|submitted|ofreview)?(utc)?"
)
_DATE_WORD = re.compile(r"(?<![a-zA-Z])(?i:date)(?![a-z])|(?<=[a-z])Date(?![a-z])")
_OTHER_DATE = re.compile("birth|reply|expir|join|export|scrape|crawl", re.I)


def date_columns(columns: Sequence[str]) -> list[str]:
    """Those whose names say that they date the review, the plainest first."""
    plain = [c for c in columns if simplified(c) and _DATE_NAME.fullmatch(simplified(c))]
    vague = [c for c in columns if _DATE_WORD.search(c) and not _OTHER_DATE.search(c)]
    plain.sort(key=lambda column: "date" not in simplified(column))
    return list(dict.fromkeys(plain + vague))


@dataclass
class Groups:
    names: list[str]
    of_review: np.ndarray
    # How many values the column holds, those among "all others" included.
    distinct: int


def _group_name(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return BLANK if value is None else " ".join(str(value).split()) or BLANK


def _natural(name: str) -> list[Any]:
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [name == BLANK, *(int(part) if i % 2 else part for i, part in enumerate(parts))]


def read_groups(values: Sequence[Any]) -> Groups:
    """Values that differ only in case or spacing are one group."""
    names = [_group_name(value) for value in values]
    usual: dict[str, str] = {}
    for name, _ in Counter(names).most_common():
        usual.setdefault(name.casefold(), name)
    names = [usual[name.casefold()] for name in names]
    kept = sorted((name for name, _ in Counter(names).most_common(MAX_GROUPS)), key=_natural)
    numbers = {name: number for number, name in enumerate(kept)}
    of_review = np.array([numbers.get(name, len(kept)) for name in names], int)
    shown = [one_line(name, 200) for name in kept] + [OTHERS] * (len(usual) > len(kept))
    # The page's address names a group, so two that are cut alike must still differ.
    shown = [f"{name} ({n})" if name in shown[: n - 1] else name for n, name in enumerate(shown, 1)]
    return Groups(shown, of_review, len(usual))
