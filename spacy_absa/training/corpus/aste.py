"""ASTE lines: `tokens####[(aspect positions, opinion positions, 'POS'), ...]`.

DMASTE's form reads alike: a span there is [first, last], and [-1] is an implicit aspect.
"""

import ast
from collections.abc import Iterator
from itertools import accumulate

from .records import IMPLICIT, Dropped, Label, LabelledText, Range


def read_aste(lines: list[tuple[int, str]], dropped: Dropped) -> Iterator[LabelledText]:
    for number, line in lines:
        place = f"line {number}"
        try:
            yield _read_line(line, place, dropped)
        except (ValueError, SyntaxError, TypeError, LookupError):
            raise ValueError(f"{place}: not a sentence, ####, and triplets within it.") from None


def _read_line(line: str, place: str, dropped: Dropped) -> LabelledText:
    sentence, rest = line.rsplit("####[", 1)
    words = sentence.split()
    starts = [0, *accumulate(len(word) + 1 for word in words)]

    def characters(positions: list[int]) -> Range:
        if min(positions) < 0:
            raise IndexError(positions)
        return starts[positions[0]], starts[positions[-1] + 1] - 1

    opinions: dict[tuple[Range, str], list[Range]] = {}
    for aspect, opinion, polarity in ast.literal_eval("[" + rest.split("####")[0].strip()):
        if aspect == [-1]:
            dropped.skip(IMPLICIT, place)
            continue
        words_of_aspect = opinions.setdefault((characters(aspect), str(polarity)), [])
        if opinion != [-1]:
            words_of_aspect.append(characters(opinion))
    labels = [
        Label(*aspect, polarity, tuple(sorted(set(ranges))))
        for (aspect, polarity), ranges in opinions.items()
    ]
    return LabelledText(" ".join(words), labels, place)
