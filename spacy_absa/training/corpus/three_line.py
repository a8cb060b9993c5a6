"""The papers' form: a sentence with $T$ in place of the aspect, the aspect, and -1, 0 or 1."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from .records import Dropped, Label, LabelledText

_POLARITY = re.compile(r"([-+]?\d+(\.0)?|[^\W\d][\w -]{0,30})\.?")


def read_three_line(lines: list[tuple[int, str]], dropped: Dropped) -> Iterator[LabelledText]:
    return join_adjacent(_read_row(lines[i : i + 3]) for i in range(0, len(lines), 3))


def join_adjacent(rows: Iterable[LabelledText]) -> Iterator[LabelledText]:
    """Adjacent rows with the same sentence become one text, as in the papers' counts.

    A row that repeats an aspect starts another text, so that every row is scored.
    """
    for _, (current, *others) in groupby(rows, lambda row: row.text):
        for row in others:
            taken = {label.ranges[0] for label in current.labels}
            if taken.isdisjoint(label.ranges[0] for label in row.labels):
                current.labels += row.labels
            else:
                yield current
                current = row
        yield current


def _read_row(lines: list[tuple[int, str]]) -> LabelledText:
    place = f"line {lines[0][0]}"
    if len(lines) < 3:
        raise ValueError(f"{place}: the last record has fewer than three lines.")
    sentence, aspect, polarity = (line.strip() for _, line in lines)
    if "$T$" not in sentence:
        raise ValueError(f"{place}: the sentence has no $T$.")
    # Further mentions are $T$ too, or a mangled "$ t$". The label belongs to the first $T$.
    sentence = sentence.replace("$ t$", aspect).replace("$t$", aspect)
    start = sentence.index("$T$")
    if not _POLARITY.fullmatch(polarity):
        raise ValueError(f"line {lines[2][0]}: expected a polarity, found {polarity[:40]!r}.")
    label = Label(start, start + len(aspect), polarity)
    return LabelledText(sentence.replace("$T$", aspect), [label], place)
