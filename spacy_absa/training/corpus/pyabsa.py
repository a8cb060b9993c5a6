"""PyABSA's `.atepc` and `.inference` files. Its `.apc` and ASTE files are the papers' forms."""

import re
from collections.abc import Iterator
from itertools import groupby

from .records import Dropped, Label, LabelledText, Range
from .three_line import join_adjacent

# PyABSA takes a byte-order mark for a word, which leaves a line with tags and no word.
TAGGED_TOKEN = re.compile(r"\s*(\S*)\s+(O|B-ASP|I-ASP)\s+(\S.*?)\s*")
TAGGED_ASPECT = re.compile(r"\[(?:B-)?ASP\](.*?)\[(?:E-)?ASP\]")
_LABELS = re.compile(r"\$LABEL\$|!sent!")


def read_atepc(lines: list[tuple[int, str]], dropped: Dropped) -> Iterator[LabelledText]:
    """A token a line. A sentence comes once for each aspect, and only that one has a polarity."""
    blocks = groupby(enumerate(lines), lambda pair: pair[1][0] - pair[0])
    sentences = [_tokens([line for _, line in block]) for _, block in blocks]
    # Versions differ in what stands for "no polarity", and the words outside aspects show it.
    padding = {"-100", "-999"}
    padding |= {mark for _, tokens in sentences for _, tag, mark in tokens if tag == "O"}
    for text, copies in groupby(sentences, lambda each: " ".join(token[0] for token in each[1])):
        labels: list[Label] = []
        group = list(copies)
        for place, tokens in group:
            labels += [Label(*found, mark, place=place) for found, mark in _aspects(tokens)]
        judged = [label for label in labels if label.polarity not in padding]
        unjudged = {label.ranges[0] for label in labels} - {label.ranges[0] for label in judged}
        judged += [Label(*found, "") for found in sorted(unjudged)]
        yield LabelledText(text, judged, group[0][0])


def _tokens(lines: list[tuple[int, str]]) -> tuple[str, list[tuple[str, ...]]]:
    tokens: list[tuple[str, ...]] = []
    for number, line in lines:
        if not (match := TAGGED_TOKEN.fullmatch(line)):
            raise ValueError(f"line {number}: expected a word, O, B-ASP or I-ASP, and a polarity.")
        if word := match[1].strip("\ufeff"):
            tokens.append((word, match[2], match[3]))
    return f"line {lines[0][0]}", tokens


def _aspects(tokens: list[tuple[str, ...]]) -> list[tuple[Range, str]]:
    aspects: list[tuple[Range, str]] = []
    start, previous = 0, "O"
    for word, tag, mark in tokens:
        end = start + len(word)
        if tag == "I-ASP" and previous != "O":
            (first, _), polarity = aspects.pop()
            aspects.append(((first, end), polarity))
        elif tag != "O":
            aspects.append(((start, end), mark))
        start, previous = end + 1, tag
    return aspects


def read_inference(lines: list[tuple[int, str]], dropped: Dropped) -> Iterator[LabelledText]:
    """`The [B-ASP]food[E-ASP] was good. $LABEL$ Positive`"""
    return join_adjacent(_read_line(line, f"line {number}") for number, line in lines)


def _read_line(line: str, place: str) -> LabelledText:
    sentence, *rest = (part.strip() for part in _LABELS.split(line, maxsplit=1))
    polarities = rest[0].split(",") if rest else []
    parts = TAGGED_ASPECT.split(sentence)
    starts = [len("".join(parts[:i])) for i in range(len(parts))]
    ranges = list(zip(starts[1::2], starts[2::2], strict=True))
    if len(polarities) == 1:
        # Further mentions in a `$T$` row are tagged too, and the label belongs to the first.
        ranges = ranges[:1] if len(set(parts[1::2])) == 1 else ranges
    if len(polarities) != len(ranges):
        raise ValueError(f"{place}: expected $LABEL$ and then one polarity for each tagged aspect.")
    labels = [Label(*found, name) for found, name in zip(ranges, polarities, strict=True)]
    return LabelledText("".join(parts), labels, place)
