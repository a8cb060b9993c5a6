"""Tokenised texts with an aspect, an opinion and a polarity at a time: ASTE, ACOS and MEMD."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from .records import Label, LabelledText, Range
from .usual_names import Record

ACOS_QUAD = r"\t(-?\d+),(-?\d+) ([^\t]+) ([012]) (-?\d+),(-?\d+)"
_ACOS_POLARITIES = ("negative", "neutral", "positive")


class _Quad(NamedTuple):
    """The ranges count tokens. None is an aspect or an opinion that the text does not state."""

    aspect: Range | None
    opinion: Range | None
    polarity: str
    category: str | None = None


def read_aste(lines: list[tuple[int, str]]) -> Iterator[LabelledText]:
    """`tokens####[(aspect positions, opinion positions, 'POS'), ...]`

    DMASTE's form reads alike: a span there is [first, last], and [-1] is an implicit aspect.
    """

    def tokens(positions: list[int]) -> Range | None:
        return None if positions == [-1] else (positions[0], positions[-1] + 1)

    def parse(line: str) -> tuple[str, list[_Quad]]:
        sentence, rest = line.rsplit("####[", 1)
        triplets = ast.literal_eval("[" + rest.split("####")[0].strip())
        return sentence, [_Quad(tokens(a), tokens(o), str(polarity)) for a, o, polarity in triplets]

    return _read(_placed(lines), parse, "a sentence, ####, and triplets within it")


def read_acos(lines: list[tuple[int, str]]) -> Iterator[LabelledText]:
    """`tokens<tab>1,2 LAPTOP#PRICE 0 12,14<tab>...`"""

    def parse(line: str) -> tuple[str, list[_Quad]]:
        sentence, *fields = line.rstrip().split("\t")
        quads = []
        for field in fields:
            if not (match := re.fullmatch(ACOS_QUAD, f"\t{field}")):
                raise ValueError(field)
            aspect, opinion = _stated(*match.group(1, 2)), _stated(*match.group(5, 6))
            quads.append(_Quad(aspect, opinion, _ACOS_POLARITIES[int(match[4])], match[3]))
        return sentence, quads

    return _read(_placed(lines), parse, "a sentence and, after tabs, quadruples within it")


def read_memd(records: list[Record]) -> Iterator[LabelledText]:
    def parse(record: dict[str, Any]) -> tuple[str, list[_Quad]]:
        return record["raw_words"], [
            _Quad(
                _stated(quad["aspect"]["from"], quad["aspect"]["to"]),
                _stated(quad["opinion"]["from"], quad["opinion"]["to"]),
                str(quad["sentiment"]),
                str(quad["category"]),
            )
            for quad in record["quadruples"]
        ]

    return _read(records, parse, '"raw_words" and "quadruples" within them')


def _placed(lines: list[tuple[int, str]]) -> list[tuple[str, str]]:
    return [(f"line {number}", line) for number, line in lines]


def _stated(start: Any, end: Any) -> Range | None:
    """ACOS has an empty range where the annotator missed the words."""
    return None if int(start) == -1 or start == end else (int(start), int(end))


def _read(
    items: Iterable[tuple[str, Any]], parse: Callable[[Any], tuple[str, list[_Quad]]], shape: str
) -> Iterator[LabelledText]:
    for place, item in items:
        try:
            yield _labelled(*parse(item), place)
        except (ValueError, SyntaxError, TypeError, LookupError, AttributeError):
            raise ValueError(f"{place}: not {shape}.") from None


def _labelled(sentence: str, quads: list[_Quad], place: str) -> LabelledText:
    words = sentence.split()
    text, starts = " ".join(words), [0, *accumulate(len(word) + 1 for word in words)]

    def characters(tokens: Range) -> Range:
        if tokens[0] < 0 or tokens[1] < 1:
            raise IndexError(tokens)
        return starts[tokens[0]], starts[tokens[1]] - 1

    labels, unnamed = [], []
    for quad in quads:
        if quad.aspect is None:
            own = (characters(quad.opinion),) if quad.opinion else ()
            where = own[0] if own else (0, len(text))
            unnamed.append(Label(*where, quad.polarity, own, topic=quad.category))
        else:
            alike = (q for q in quads if (q.aspect, q.polarity) == (quad.aspect, quad.polarity))
            aspect, found = characters(quad.aspect), {q.opinion for q in alike if q.opinion}
            opinions = tuple(sorted(map(characters, found)))
            labels.append(Label(*aspect, quad.polarity, opinions, topic=quad.category))
    return LabelledText(text, list(dict.fromkeys(labels)), place, unnamed=unnamed or None)
