"""Picks real sentences to show, with the aspect and its opinion words marked."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ..text.markup import clean
from .saved import Mention, Range

PLAIN, ASPECT, OPINION = range(3)
# Characters kept on each side of the marked words, and at most between them.
_CONTEXT, _REACH = 110, 120
_SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bMrs)(?<!\b[MD]r)(?<!\bRs)[.!?]+[\"'”’)]*\s+|\n\s*")
# Text under this length, such as "Good food.", adds nothing to the opinion words.
_TELLING = 40
# How many of a group's best mentions are read.
_CANDIDATES = 25


class Quote(NamedTuple):
    mention: Mention
    # Runs of text, each PLAIN, ASPECT or OPINION. The page never needs an offset.
    runs: list[tuple[str, int]]


def best_quotes(
    mentions: Sequence[Mention],
    texts: Sequence[str],
    days: Sequence[date | None],
    groups: Sequence[int],
) -> Iterator[Quote]:
    """Confident and recent quotes first, from each group in turn, and none twice."""

    def merit(mention: Mention) -> tuple[int, bool, bool, date]:
        telling = len(texts[mention.review]) >= _TELLING
        return mention.level, bool(mention.opinions), telling, days[mention.review] or date.min

    by_group = defaultdict(list)
    for mention in sorted(mentions, key=merit, reverse=True):
        by_group[groups[mention.review]].append(mention)
    largest_first = sorted(by_group.values(), key=len, reverse=True)
    for turn in zip_longest(*(_distinct(each, texts) for each in largest_first)):
        yield from filter(None, turn)


def _distinct(mentions: list[Mention], texts: Sequence[str]) -> Iterator[Quote]:
    reviews, sentences, short = set(), set(), []
    for mention in mentions[:_CANDIDATES]:
        runs = excerpt(texts[mention.review], mention.span, mention.opinions)
        sentence = "".join(run for run, _ in runs).casefold()
        if mention.review in reviews or sentence in sentences:
            continue
        reviews.add(mention.review)
        sentences.add(sentence)
        if len(sentence) < _TELLING:
            short.append(Quote(mention, runs))
        else:
            yield Quote(mention, runs)
    yield from short


def excerpt(original: str, aspect: Range, opinions: Sequence[Range]) -> list[tuple[str, int]]:
    """The aspect's sentence without HTML. An ellipsis shows where a long one is cut."""
    cleaned = clean(original)
    text = cleaned.text

    def moved(span: Range) -> Range:
        return bisect_left(cleaned.starts, span[0]), bisect_left(cleaned.starts, span[1])

    start, end = moved(aspect)
    end = min(end, start + _REACH)
    near = [(a, b) for a, b in map(moved, opinions) if start - _REACH <= a and b <= end + _REACH]
    marked = [(start, end), *near]
    left, before = _left_edge(text, min(a for a, _ in marked))
    right, after = _right_edge(text, max(b for _, b in marked))

    runs = []
    for a, b in pairwise(sorted({left, right, *(edge for span in marked for edge in span)})):
        in_opinion = any(first <= a < last for first, last in near)
        kind = ASPECT if start <= a < end else OPINION if in_opinion else PLAIN
        run = re.sub(r"\s+", " ", text[a:b])
        run = run.lstrip() if a == left else run
        runs.append((run.rstrip() if b == right else run, kind))
    return [run for run in [(before, PLAIN), *runs, (after, PLAIN)] if run[0]]


def _left_edge(text: str, position: int) -> tuple[int, str]:
    limit = max(position - _CONTEXT, 0)
    if ends := list(_SENTENCE_END.finditer(text, limit, position)):
        return ends[-1].end(), ""
    return (max(text.find(" ", limit, position), limit), "…") if limit else (0, "")


def _right_edge(text: str, position: int) -> tuple[int, str]:
    limit = position + _CONTEXT
    if end := _SENTENCE_END.search(text, position, limit):
        return end.end(), ""
    if limit >= len(text):
        return len(text), ""
    return max(text.rfind(" ", position, limit), position), "…"
