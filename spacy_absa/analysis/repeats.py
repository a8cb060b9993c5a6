"""Tells which rows are the same review: by an ID, or else by being the same in every field."""

import re
from calendar import month_abbr
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from ..files.values import as_text
from ..text.cells import simplified
from .columns import find_column
from .schema import Record

_REVIEW_IDS = ("reviewid", "responseid", "commentid", "feedbackid", "recommendationid")
# A column with one of these names may number products or people instead.
_OTHER_IDS = ("id", "uuid", "guid", "uniqueid", "recordid", "submissionid", "ticketid")
_PERSON = re.compile(
    r"author|reviewer|respondent|email|(user|customer|profile)(name|id)|^(user|name)$"
)
# Each of these may number its reviews from the same start.
_SOURCE = re.compile(
    r"(branch|store|shop|site|location|outlet|hotel|restaurant|property|source|platform|survey)"
    r"(name|id|code)?"
)
# Two sources do not come upon one such ID by chance.
_UNIQUE = re.compile(r"\d{9,}|.{16,}")
# So many clashes are no coincidence of edits. It takes more to doubt a column that the user named.
_CLASHES, _CLASHES_IF_NAMED = 3, 10
# Many people write the same text of up to this many words.
_SHORT_WORDS = 5

_NUMBER = re.compile(r"-?\d{1,15}([.,]\d+)?")
_STARS = re.compile(r"\d\d?(\.\d+)?|true|false")
_ROUNDED_BY_EXCEL = re.compile(r"\d([.,]\d+)?e\+\d+")
_MONTHS = {name.lower(): str(number) for number, name in enumerate(month_abbr) if name}
_MONTH = re.compile(rf"\b({'|'.join(_MONTHS)})[a-z]*")
_DATE = re.compile(r"(\d{1,4})[-/., ]+(\d\d?)[-/., ]+(\d{1,4})(?:[ t]+(\d\d?):(\d\d).*)?")

_simplified = lru_cache(maxsize=1024)(simplified)


@dataclass(eq=False)
class Entry:
    """A row of an export, or of results."""

    # Counts the exports. Within one, two short texts that look alike are two reviews.
    part: int
    row: int
    # By column, with single spaces.
    texts: dict[str | None, str]
    fields: dict[str, Any]
    # By column, as in a record.
    earlier_texts: dict[str | None, str]

    @classmethod
    def of(cls, answers: Sequence[Record], part: int) -> "Entry":
        texts = {each.get("column"): " ".join(each["text"].split()) for each in answers}
        earlier = {a.get("column"): marks for a in answers if (marks := a.get("earlier_texts"))}
        return cls(part, answers[0]["row"], texts, answers[0]["fields"], earlier)

    @cached_property
    def values(self) -> dict[str, str]:
        """The fields that are not blank, in a form that a spreadsheet does not change."""
        values = {_simplified(name) or name: _steady(value) for name, value in self.fields.items()}
        return {name: value for name, value in values.items() if value}

    def id(self, column: str, sources: Sequence[str] = ()) -> str:
        """Its value in `column`, followed by those in the columns `sources`."""
        own = self._value(column)
        return "\n".join([own, *map(self._value, sources)]) if own and sources else own

    def _value(self, column: str) -> str:
        return next(
            (_steady(v) for name, v in self.fields.items() if _simplified(name) == column), ""
        )

    def says_the_same(self, other: "Entry") -> bool:
        """Only the columns that both have count."""
        if shared := self.texts.keys() & other.texts.keys():
            return all(self.texts[column] == other.texts[column] for column in shared)
        return not set(self.texts.values()).isdisjoint(other.texts.values())

    def changes_in(self, newer: "Entry") -> dict[str, Any]:
        """The fields of `newer` that this lacks, or has another value for."""
        if newer is self:
            return {}
        return {
            name: value
            for name, value in newer.fields.items()
            if (steady := _steady(value))
            and not _same(self.values.get(_simplified(name) or name, ""), steady)
        }

    def lacks_from(self, older: "Entry") -> dict[str, Any]:
        """The fields of `older` that this has no value for."""
        changes = self.changes_in(older)
        return {n: v for n, v in changes.items() if (_simplified(n) or n) not in self.values}


@dataclass
class Matched:
    # The rows of each review, from the oldest to the newest.
    copies: list[list[Entry]] = field(default_factory=list)
    # How they were told apart, to follow a sentence's "going by".
    basis: str = "all their fields"


def match(entries: Sequence[Entry], id_column: str | None = None, start: int = 0) -> Matched:
    """Gather the `entries`, given from the oldest to the newest, that are one review.

    `id_column` names the field that tells reviews apart. Without it, a usual name is looked for.
    To save time, entries before `start` are left out unless a later one has their text or ID.
    """
    columns = list(dict.fromkeys(name for entry in entries for name in entry.fields))
    name, sources, counters = _choose_id(entries, columns, id_column)
    within = "".join(f" within each {source!r}" for source in sources)
    matched = Matched(basis=f"the column {name!r}{within}") if name else Matched()
    by_id: dict[str, list[Entry]] = {}
    lookalikes = _Lookalikes(counters)
    sources = list(map(_simplified, sources))
    keys = [entry.id(_simplified(name), sources) if name else "" for entry in entries]
    ids = set(filter(None, keys[start:]))
    texts = {text for entry in entries[start:] for text in _distinct_texts(entry)}
    for entry, key in zip(entries, keys, strict=True):
        if key not in ids and texts.isdisjoint(_distinct_texts(entry)):
            continue
        copies = by_id.get(key) or lookalikes.find(entry)
        if copies:
            copies.append(entry)
        else:
            matched.copies.append(copies := [entry])
            lookalikes.add(copies)
        if key:
            by_id[key] = copies
    return matched


def _choose_id(
    entries: Sequence[Entry], columns: list[str], named: str | None
) -> tuple[str | None, list[str], set[str]]:
    """The column of IDs, those within which it is unique, and those that only count lines."""
    counters: set[str] = set()
    usual = [c for name in (*_REVIEW_IDS, *_OTHER_IDS) for c in columns if _simplified(c) == name]
    for column in [find_column(columns, named, "`id_column`")] if named else usual:
        pairs = _sharing_an_id(entries, name := _simplified(column))
        if sources := [each for each in columns if _numbers_apart(_simplified(each), pairs)]:
            pairs = _sharing_an_id(entries, name, list(map(_simplified, sources)))
        clashes = [(one, other) for one, other in pairs if not one.says_the_same(other)]
        clashing = [other.id(name) for _, other in clashes]
        in_one_export = sum(one.part == other.part for one, other in clashes)
        reused = _reused_ids(pairs, name)
        if named and (in_one_export > 2 + len(entries) / 5 or reused >= _CLASHES_IF_NAMED):
            raise ValueError(
                f"`id_column`: {column!r} does not tell reviews apart, since {len(clashes):,} "
                "have the same value as another with another text. If they are from two sources, "
                "give each source its own IDs or its own results."
            )
        is_reused = reused >= _CLASHES
        if not named and _counts_lines(entries, pairs, name):
            counters.add(name)
            continue
        if named or (2 * len(clashes) <= len(pairs) and not is_reused):
            return column, sources, counters
        if len(clashing) > 1 and not {"0", "1"}.isdisjoint(clashing):
            counters.add(name)
        elif not is_reused and (
            name in _REVIEW_IDS
            or (in_one_export <= len(entries) / 50 and sum(map(str.isdigit, clashing)) < 5)
        ):
            return column, sources, counters
    return None, [], counters


def _sharing_an_id(
    entries: Iterable[Entry], column: str, sources: Sequence[str] = ()
) -> list[tuple[Entry, Entry]]:
    """Each entry whose ID has come before, after the last one that had it."""
    pairs = []
    last: dict[str, Entry] = {}
    for entry in entries:
        if key := entry.id(column, sources):
            pairs += [(last[key], entry)] if key in last else []
            last[key] = entry
    return pairs


def _counts_lines(entries: Sequence[Entry], pairs: list[tuple[Entry, Entry]], column: str) -> bool:
    """Whether each export numbers its rows from the start, however few of the numbers clash."""
    clashes = [pair for pair in pairs if not (_is_same_writer(*pair) or _is_reworded(*pair))]
    if not clashes:
        return False
    ids: dict[int, list[str]] = {}
    first_with: dict[str, Entry] = {}
    for entry in entries:
        ids.setdefault(entry.part, []).append(entry.id(column))
        first_with.setdefault(_distinct_texts(entry)[0], entry)
    from_start = {part: own for part, own in ids.items() if own[0] in ("0", "1")}
    by_line = {
        part
        for part, own in from_start.items()
        if own == [str(number) for number, _ in enumerate(own, int(own[0]))]
    }

    def has_moved(entry: Entry) -> bool:
        first = first_with[text := _distinct_texts(entry)[0]]
        is_long = len(text.split()) > _SHORT_WORDS
        return is_long and first.part != entry.part and first.id(column) != entry.id(column)

    # Results that several such exports were added to are one part, with no review in it twice.
    joined = {pair for pair in pairs if pair[0].part == pair[1].part and pair[0].part in from_start}
    if joined and joined <= set(clashes):
        return True
    later = [other for _, other in clashes if other.part in by_line]
    if len(clashes) == len(pairs) and any(entry.id(column) in ("0", "1") for entry in later):
        return True
    return any(map(has_moved, later))


def _is_reworded(one: Entry, other: Entry) -> bool:
    """Whether the two texts have most of their words in common."""
    first, second = (set(_distinct_texts(each)[0].lower().split()) for each in (one, other))
    return 2 * len(first & second) > len(first | second)


def _numbers_apart(column: str, pairs: list[tuple[Entry, Entry]]) -> bool:
    """Whether `column` names sources, and an ID that two of them share is mostly two texts."""
    agreeing = [
        one.says_the_same(other)
        for one, other in (pairs if _SOURCE.fullmatch(column) else ())
        if "" != one.id(column) != other.id(column) != ""
    ]
    return 2 * sum(agreeing) < len(agreeing)


def _reused_ids(pairs: list[tuple[Entry, Entry]], column: str) -> int:
    """How many IDs an export gives to other reviews, where it does so with nearly all it shares."""
    shared = Counter(other.part for _, other in pairs)
    reused = Counter(
        other.part
        for one, other in pairs
        if not (_UNIQUE.fullmatch(other.id(column)) or _is_same_writer(one, other))
    )
    return max((count for part, count in reused.items() if count > 0.75 * shared[part]), default=0)


def _is_same_writer(one: Entry, other: Entry) -> bool:
    """Whether the text is the same or was added to, or the person or the time of day is."""
    first, second = sorted((_distinct_texts(each)[0] for each in (one, other)), key=len)
    return (
        one.says_the_same(other)
        or (len(first.split()) > _SHORT_WORDS and first in second)
        or any(
            _is_personal(name, value) and _same(value, other.values.get(name, ""))
            for name, value in one.values.items()
        )
    )


@dataclass
class _Shelf:
    """The reviews with one text, sorted for a newcomer that has certain fields."""

    size: int = 0
    # By the fields that they share with it, and then by those fields' values.
    reviews: dict[tuple[str, ...], dict[tuple[Any, ...], deque[list[Entry]]]] = field(
        default_factory=dict
    )


class _Lookalikes:
    """Finds the earlier review with the same text, and the same value in each field both have."""

    def __init__(self, ignored: set[str]) -> None:
        self._ignored, self._part = ignored, -1
        self._by_text: dict[str, list[list[Entry]]] = {}
        self._shelves: dict[tuple[str, tuple[str, ...]], _Shelf] = {}

    def add(self, copies: list[Entry]) -> None:
        for text in _distinct_texts(copies[0]):
            self._by_text.setdefault(text, []).append(copies)

    def find(self, entry: Entry) -> list[Entry] | None:
        if entry.part != self._part:
            self._part, self._shelves = entry.part, {}
        for text in filter(self._by_text.__contains__, _distinct_texts(entry)):
            shelf = self._shelf(text, tuple(sorted(entry.values.keys() - self._ignored)))
            for shared in sorted(shelf.reviews, key=len, reverse=True):
                alike = shelf.reviews[shared].get(_key(entry, shared), deque())
                if found := _first_repeated(entry, alike, shared):
                    return found
        return None

    def _shelf(self, text: str, names: tuple[str, ...]) -> _Shelf:
        shelf = self._shelves.setdefault((text, names), _Shelf())
        for copies in self._by_text[text][shelf.size :]:
            shared = tuple(name for name in names if name in copies[0].values)
            by_values = shelf.reviews.setdefault(shared, {})
            by_values.setdefault(_key(copies[0], shared), deque()).append(copies)
            shelf.size += 1
        return shelf


def _first_repeated(
    entry: Entry, alike: deque[list[Entry]], shared: tuple[str, ...]
) -> list[Entry] | None:
    is_short = sum(len(text.split()) for text in entry.texts.values()) <= _SHORT_WORDS
    if is_short and all(_STARS.fullmatch(entry.values[name]) for name in shared):
        return None
    # A day or a branch has room for many who write "Good". Another export lists as many again.
    is_common = is_short and not any(_is_personal(name, entry.values[name]) for name in shared)
    while is_common and alike and alike[0][-1].part == entry.part:
        alike.popleft()
    for copies in alike:
        if (
            not (is_common and copies[-1].part == entry.part)
            and copies[0].says_the_same(entry)
            and all(_same(copies[0].values[name], entry.values[name]) for name in shared)
        ):
            return copies
    return None


def _distinct_texts(entry: Entry) -> list[str]:
    """The longest first, since it is the least likely to be another person's too."""
    return sorted(filter(None, set(entry.texts.values())), key=len, reverse=True) or [""]


def _is_personal(name: str, value: str) -> bool:
    """Whether a field holds a person or a time of day."""
    date = _date(value)
    return bool(_PERSON.search(name) or (date and any(date[3:])))


def _steady(value: Any) -> str:
    text = " ".join(as_text(value).split())
    if _NUMBER.fullmatch(text):
        return f"{float(text.replace(',', '.')):.15g}"
    if text.lower() in ("true", "false"):
        return text.lower()
    return "" if _ROUNDED_BY_EXCEL.fullmatch(text.lower()) and "E" in text else text


@lru_cache(maxsize=4096)
def _date(value: str) -> tuple[int, ...] | None:
    """A date's three numbers as they are written, its hour on a clock face, and its minute."""
    if len(value) > 40:
        return None
    if not (date := _DATE.fullmatch(_MONTH.sub(lambda month: _MONTHS[month[1]], value.lower()))):
        return None
    *day, hour, minute = (int(number or 0) for number in date.groups())
    return (*(number % 100 for number in day), hour % 12, minute)


def _key(entry: Entry, names: tuple[str, ...]) -> tuple[Any, ...]:
    return tuple(_rough(entry.values[name]) for name in names)


def _rough(value: str) -> Any:
    """A spreadsheet writes a date again in its own order, and without the seconds."""
    return (*sorted(date[:3]), *date[3:]) if (date := _date(value)) else value


def _same(one: str, other: str) -> bool:
    if one == other or _rough(one) != _rough(other):
        return one == other
    # Two dates in one notation were not rewritten, so they differ.
    return re.sub(r"\d", "0", one) != re.sub(r"\d", "0", other) and not _swapped(one, other)


def _swapped(one: str, other: str) -> bool:
    """As 1/12/2025 and 12/1/2025."""
    first, second = (re.fullmatch(r"(\d\d?)\D(\d\d?)\D\d+\b.*", each) for each in (one, other))
    return bool(first and second and int(first[1]) != int(second[1]))
