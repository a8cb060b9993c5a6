"""Finds where in a text an aspect stands, from its words, its offsets or its ordinal."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .records import BAD_OFFSETS, Corpus, Label, LabelledText, Range

# A letter or digit of a script that puts a space after each word.
_SPACED = re.compile(r"[^\W_\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\uff66-\uff9f]")
# Spreadsheets curl quotes as one types.
_ALIKE = {char: f"[{group}]" for group in ("'‘’", '"“”') for char in group}


@dataclass
class Mention:
    """An aspect as a file gives it, with its words, its offsets or both.

    With neither, it is a verdict that names no aspect.
    """

    words: str
    polarity: str
    place: str
    offsets: Range | None = None
    ordinal: int | None = None  # the number of earlier occurrences, as SetFit counts
    opinions: "list[Mention] | None" = None
    clause: "Mention | None" = None
    topic: str | None = None
    request: bool = False

    @property
    def named(self) -> bool:
        return bool(self.words or self.offsets)


class _Unplaced(Exception):
    """Its argument is the reason."""


def place_mentions(
    text: str, mentions: Sequence[Mention], place: str, corpus: Corpus, *, utf16: bool = False
) -> LabelledText:
    """`utf16` is for a tool that usually counts as JavaScript does, with two for an emoji."""
    readings = _readings(text, mentions, utf16)
    named, labels = [mention for mention in mentions if mention.named], []
    for mention in named:
        own = f"{mention.place} ({mention.words[:40]!r})" if mention.words else mention.place
        try:
            found = _at_offsets(text, mention, readings)
            if found is None:
                found = _by_words(text, mention)
                if mention.offsets:
                    corpus.relocated.append(own)
        except _Unplaced as reason:
            corpus.dropped.add(str(reason), own)
            continue
        if not mention.words and not _is_whole(text, _trimmed(text, found)):
            corpus.inside_words.append(f"{own} ({text[found[0] : found[1]][:40]!r})")
        opinions = _opinions(text, mention, found, readings)
        clause = _clause(text, mention, found, readings)
        labels.append(_label(mention, found, opinions, clause))
    unnamed = [_unnamed(text, each, readings, corpus) for each in mentions if not each.named]
    categories = [(mention.topic, mention.polarity) for mention in mentions if mention.topic]
    return LabelledText(text, labels, place, len(labels) == len(named), unnamed or None, categories)


def _label(
    mention: Mention, found: Range, opinions: tuple[Range, ...] | None, clause: Range | None
) -> Label:
    own: dict[str, Any] = {"place": mention.place, "clause": clause, "topic": mention.topic}
    return Label(*found, mention.polarity, opinions, request=mention.request, **own)


def _unnamed(text: str, mention: Mention, readings: list[Sequence[int]], corpus: Corpus) -> Label:
    """It lies in its clause, or else about its opinion words, or else anywhere in the text."""
    clause = _clause(text, mention, None, readings)
    if mention.clause and not clause:
        corpus.unplaced.append(f"{mention.place} ({mention.clause.words[:40]!r})")
    opinions = _opinions(text, mention, clause or (0, len(text)), readings)
    around = (opinions[0][0], opinions[-1][1]) if opinions else (0, len(text))
    return _label(mention, clause or around, opinions, clause)


def _clause(
    text: str, mention: Mention, aspect: Range | None, readings: list[Sequence[int]]
) -> Range | None:
    """Unknown, unless it is in the text and holds the aspect."""
    if (clause := mention.clause) is None:
        return None
    try:
        at_offsets = _at_offsets(text, clause, readings)
    except _Unplaced:
        return None
    found = [_trimmed(text, at_offsets)] if at_offsets else occurrences(text, clause.words)
    holding = (r for r in found if aspect is None or r[0] <= aspect[0] and aspect[1] <= r[1])
    return next(holding, None)


def occurrences(text: str, words: str) -> list[Range]:
    """Where `words` stand as whole words, in any case and with any spacing."""
    forms = {unicodedata.normalize(form, words) for form in ("NFC", "NFD")}
    pattern = "|".join(
        r"\s+".join("".join(_ALIKE.get(c, re.escape(c)) for c in word) for word in form.split())
        for form in sorted(forms, key=len, reverse=True)
    )
    ranges = (match.span(1) for match in re.finditer(f"(?=({pattern}))", text, re.IGNORECASE))
    return [found for found in ranges if _is_whole(text, found)]


def nearest(ranges: Iterable[Range], aspect: Range) -> Range:
    return min(ranges, key=lambda found: max(found[0] - aspect[1], aspect[0] - found[1]))


def _is_whole(text: str, found: Range) -> bool:
    words = text[found[0] : found[1]]
    cuts_word = any(
        0 < edge < len(text) and _SPACED.match(text, edge - 1) and _SPACED.match(text, edge)
        for edge in found
    )
    return bool(words) and words == words.strip() and not cuts_word


def _trimmed(text: str, found: Range) -> Range:
    words = text[found[0] : found[1]]
    return found[1] - len(words.lstrip()), found[0] + len(words.rstrip())


def _readings(text: str, mentions: Sequence[Mention], utf16: bool) -> list[Sequence[int]]:
    """The ways in which offsets may count, likeliest first. Each maps an offset to a character."""
    plain = range(len(text) + 1)
    if "\r\n" not in text and max(text, default="") <= "\uffff":
        return [plain]
    units = [i for i in plain for _ in range(1 + (text[i : i + 1] > "\uffff"))]
    readings: list[Sequence[int]] = [units, plain] if utf16 else [plain, units]
    # A browser shows a Windows line end as one character.
    readings += [[i for i in each if text[i - 1 : i + 1] != "\r\n"] for each in readings]

    def whole_words(reading: Sequence[int]) -> int:
        ranges = (_read(reading, mention.offsets) for mention in mentions)
        return sum(_is_whole(text, _trimmed(text, found)) for found in ranges if found)

    return sorted(readings, key=whole_words, reverse=True)


def _read(reading: Sequence[int], offsets: Range | None) -> Range | None:
    if offsets is None or not 0 <= offsets[0] < offsets[1] < len(reading):
        return None
    return reading[offsets[0]], reading[offsets[1]]


def _at_offsets(text: str, mention: Mention, readings: list[Sequence[int]]) -> Range | None:
    ranges = [_read(reading, mention.offsets) for reading in readings]
    if words := mention.words.lower().split():
        return next((r for r in ranges if r and text[r[0] : r[1]].lower().split() == words), None)
    best = ranges[0]
    if best is None:
        raise _Unplaced(BAD_OFFSETS)
    # With no words to check them by, offsets that can be read in two ways must give whole words.
    if len(set(ranges)) > 1 and not _is_whole(text, _trimmed(text, best)):
        raise _Unplaced("offsets after an emoji or a line break do not give whole words")
    return best


def _by_words(text: str, mention: Mention) -> Range:
    words = mention.words.strip()
    found = occurrences(text, words)
    if mention.ordinal is not None:
        return _by_ordinal(text, words, mention.ordinal, found)
    if not found:
        raise _Unplaced("the aspect is not in its text")
    if len(found) > 1 and mention.offsets:
        # The words were corrected and the offsets were not.
        start, end = mention.offsets
        found = [(a, b) for a, b in found if a < end and start < b]
    elif len(found) > 1 and words != words.lower():
        found = [(a, b) for a, b in found if text[a:b] == words]
    if len(found) != 1:
        raise _Unplaced("the aspect occurs more than once; give its start and end, or an ordinal")
    return found[0]


def _by_ordinal(text: str, words: str, ordinal: int, whole: list[Range]) -> Range:
    """SetFit also counts the "tea" in "steak". A count that ends there must mean whole words."""
    anywhere = [match.span(1) for match in re.finditer(f"(?=({re.escape(words)}))", text)]
    choices = [ranges[ordinal] for ranges in (anywhere, whole) if 0 <= ordinal < len(ranges)]
    if choices:
        return next((found for found in choices if found in whole), choices[0])
    if anywhere or whole:
        raise _Unplaced("the aspect has no occurrence with that ordinal; the first is 0")
    raise _Unplaced("the aspect is not in its text")


def _opinions(
    text: str, mention: Mention, aspect: Range, readings: list[Sequence[int]]
) -> tuple[Range, ...] | None:
    """Unknown, unless every one is in the text."""
    if mention.opinions is None:
        return None
    try:
        ranges = {
            _at_offsets(text, opinion, readings) or _near(text, opinion.words, aspect)
            for opinion in mention.opinions
        }
    except _Unplaced:
        return None
    return tuple(sorted(ranges))


def _near(text: str, words: str, aspect: Range) -> Range:
    if found := occurrences(text, words):
        return nearest(found, aspect)
    raise _Unplaced
