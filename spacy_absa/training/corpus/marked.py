"""The marked form of docs/labelling.md: `The [service|-|dreadful] was dreadful.`"""

import re
from collections.abc import Iterator

from .locate import nearest
from .records import Dropped, Label, LabelledText, Range

MARK = re.compile(r"([\[{])([^\[\]{}|]+)\|([-+0])(?:\|([^\[\]{}|]*))?[\]}]")
_POLARITIES = {"+": "positive", "-": "negative", "0": "neutral"}


def read_marked(lines: list[tuple[int, str]], dropped: Dropped) -> Iterator[LabelledText]:
    rows = [(f"line {n}", line.strip()) for n, line in lines if not line.lstrip().startswith("#")]
    # In a file that marks no opinion at all they are unknown, not absent.
    has_opinions = any(mark[4] for _, line in rows for mark in MARK.finditer(line))
    for place, line in rows:
        text = MARK.sub(lambda mark: mark[2], line)
        if re.search(r"[\[{][^\]}]*\||\|[^\[{]*[\]}]", text):
            raise ValueError(
                f"{place}: a mark is not of the form [aspect|+], [aspect|-] or [aspect|0]."
            )
        labels, removed = [], 0
        for mark in MARK.finditer(line):
            start = mark.start() - removed
            aspect = start, start + len(mark[2])
            removed += len(mark[0]) - len(mark[2])
            named = filter(None, map(str.strip, (mark[4] or "").split(";")))
            opinions = tuple(sorted({_nearest(words, text, aspect, place) for words in named}))
            known = opinions if has_opinions else None
            labels.append(Label(*aspect, _POLARITIES[mark[3]], known, findable=mark[1] == "["))
        yield LabelledText(text, labels, place)


def _nearest(words: str, text: str, aspect: Range, place: str) -> Range:
    pattern = r"(?<!\w)" * words[0].isalnum() + re.escape(words) + r"(?!\w)" * words[-1].isalnum()
    ranges = [match.span() for match in re.finditer(pattern, text)]
    if not ranges:
        raise ValueError(f"{place}: the opinion {words!r} is not in the text.")
    return nearest(ranges, aspect)
