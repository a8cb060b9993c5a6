"""What a column's heading and its first cells say about whether it holds the reviews."""

import re
from functools import cached_property
from statistics import fmean

from ..text import english
from ..text.cells import simplified
from ..text.english import TEXT_NAMES

_PROSE_WORDS = 4
USUAL = frozenset(map(simplified, TEXT_NAMES))
# As in "review.text". Apple's feed puts each value under one more key.
_DOTTED = re.compile(r"(?<=\w)\.(?=[^\W\d])")
_VALUE_KEY = re.compile(r"\.(label|value)$")


class Candidate:
    def __init__(self, name: str, values: list[object]) -> None:
        self.name = name
        self.path = _DOTTED.split(_VALUE_KEY.sub("", name))
        self.heading = " ".join(english.heading_words(" ".join(self.path)))
        self.last = " ".join(english.heading_words(self.path[-1]))
        self.texts = [v[:200].strip() for v in values if isinstance(v, str) and v.strip()]
        self.is_empty = not any(value is not None and value != "" for value in values)
        self.words = fmean([_count_words(text) for text in self.texts] or [0])
        self.is_prose = self.words >= _PROSE_WORDS

    @property
    def is_question(self) -> bool:
        start = self.heading.partition(" ")[0]
        return start in english.QUESTION_START or self.name.rstrip().endswith("?")

    @property
    def is_title(self) -> bool:
        return bool(self.words and english.TITLE_HEADING.fullmatch(self.last))

    @property
    def is_named_as_text(self) -> bool:
        if english.FALSE_TEXT_HEADING.search(self.heading):
            return False
        if english.INSIDER_HEADING.search(self.heading):
            return False
        return simplified(self.name) in USUAL or bool(english.TEXT_HEADING.search(self.heading))

    @property
    def is_ruled_out(self) -> bool:
        """Replies of the owner's, names and IDs are never taken for reviews."""
        if self.is_question:
            return False
        if english.REPLY_HEADING.search(self.heading):
            return True
        if self.is_named_as_text or self.is_title:
            return False
        if len(self.heading.split()) <= 3 and english.LABEL_HEADING.search(self.heading):
            return True
        return self.holds_replies or _most([_is_name(text) for text in self.texts])

    @property
    def holds_sentences(self) -> bool:
        return self.is_prose and _most([text[-1] in ".!?" for text in self.texts])

    @property
    def holds_replies(self) -> bool:
        starts = (" ".join(english.words(text)) for text in self.texts)
        return _most([bool(english.REPLY_START.match(start)) for start in starts])

    @cached_property
    def holds_records(self) -> bool:
        """Counts ("12 likes"), statuses ("Resolved") or a yes or no, which no one wrote."""
        cells = [" ".join(english.words(text)) for text in self.texts]
        counts = [re.sub(r"\d[\d ]*[km]?\b|s\b", "", c) for c in cells if re.search(r"\d", c)]
        wordings = {each.strip() for each in counts} - {""}
        if 2 * len(counts) > len(cells) and len(wordings) <= 1 + len(counts) // 10:
            return not _most([text[-1] in ".!" for text in self.texts])
        statuses = [bool(english.STATUS.fullmatch(cell)) for cell in cells]
        known = [status or c in english.CHOICES for status, c in zip(statuses, cells, strict=True)]
        # Most answers to "Anything to improve?" may be "No", so that alone shows nothing.
        return bool(cells) and (all(known) or 2 * sum(statuses) > len(cells))

    @property
    def is_unlike_its_cells(self) -> bool:
        if self.holds_records:
            return not Candidate(self.name, [self.name, *self.texts[:1]]).holds_records
        return self.repeats and self.name not in self.texts

    @property
    def repeats(self) -> bool:
        """As a category or a product's description does."""
        return len(self.texts) >= 10 and 3 * len(set(self.texts)) <= len(self.texts)


def _count_words(text: str) -> int:
    """An ID or a web address is no word."""
    return sum(
        any(map(str.isalpha, word)) and not any(map(str.isdigit, word)) and "://" not in word
        for word in text.split()
    )


def _is_name(text: str) -> bool:
    """As in "Dr Ann van Dijk" or "Blue Travel Mug, Large"."""
    words = [word for word in text.split() if word[0].isalpha()]
    capitals = sum(word[0].isupper() for word in words)
    return not text.isupper() and text[-1] not in ".!" and 4 * capitals >= 3 * len(words) > 0


def _most(flags: list[bool]) -> bool:
    return 3 * sum(flags) > 2 * len(flags)
