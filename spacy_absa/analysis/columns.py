"""Finds the columns that a user names, or else those that hold the reviews."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from ..files.rows import Table, listed, simplified
from ..text import english
from ..text.english import TEXT_NAMES
from .answers import Side

_SAMPLE_ROWS = 1000
_PROSE_WORDS = 4
_USUAL = frozenset(map(simplified, TEXT_NAMES))


class TextColumn(NamedTuple):
    name: str
    # What the column's question asks for, if it asks for one side.
    side: Side | None = None


@dataclass(frozen=True)
class Wanted:
    """The columns that the user named."""

    texts: Sequence[str] = ()
    complaints: Sequence[str] = ()
    praise: Sequence[str] = ()
    guess_sides: bool = True

    @property
    def names(self) -> list[str]:
        return [*self.texts, *self.complaints, *self.praise]


@dataclass
class Choice:
    columns: list[TextColumn]
    notes: list[str] = field(default_factory=list)


def find_column(columns: Sequence[str], name: str, keyword: str) -> str:
    """The column called `name`. Case and spacing need not match where that leaves one choice."""
    if name in columns:
        return name
    alike = [column for column in columns if simplified(column) == simplified(name)]
    if len(alike) != 1:
        raise ValueError(f"{keyword}: there is no column {name!r}, only {listed(columns)}.")
    return alike[0]


def side_of(heading: str) -> Side | None:
    """The side that a plain heading asks for, such as "Cons" or "What did you like?"."""
    words = " ".join(english.heading_words(heading)[:40])
    bad, good = english.COMPLAINTS_HEADING.fullmatch(words), english.PRAISE_HEADING.fullmatch(words)
    if bool(bad) == bool(good) or english.EITHER_SIDE.search(words):
        return None
    return "negative" if bad else "positive"


def choose_columns(table: Table, wanted: Wanted) -> Choice:
    """The columns to read, in the table's order."""
    given = _given_sides(table.columns, wanted)
    texts = [find_column(table.columns, name, "`text_column`") for name in wanted.texts]
    choice = Choice([])
    if not wanted.names:
        texts, choice.notes = _guess(table, wanted.guess_sides)
    guessed = {name: side_of(name) for name in texts if wanted.guess_sides and name not in given}
    sides = {**dict.fromkeys(texts), **guessed, **given}
    choice.columns = [TextColumn(name, sides[name]) for name in table.columns if name in sides]
    kinds = {"negative": "complaints", "positive": "praise"}
    if told := [f"{name!r} as {kinds[side]}" for name, side in guessed.items() if side]:
        note = f"Going by the headings, bare answers are read in {' and in '.join(told)}"
        choice.notes.insert(0, f"{note}; `guess_sides=False` turns this off.")
    return choice


def _given_sides(columns: Sequence[str], wanted: Wanted) -> dict[str, Side]:
    bad = {find_column(columns, name, "`complaints_column`") for name in wanted.complaints}
    good = {find_column(columns, name, "`praise_column`") for name in wanted.praise}
    if both := sorted(bad & good):
        raise ValueError(f"{both[0]!r} cannot be both `complaints_column` and `praise_column`.")
    return {name: "negative" if name in bad else "positive" for name in bad | good}


class _Candidate:
    """What a column's heading and its first values say about it."""

    def __init__(self, name: str, values: list[object]) -> None:
        self.name = name
        self.heading = " ".join(english.heading_words(name))
        self.texts = [v[:200] for v in values if isinstance(v, str) and v.strip()]
        self.is_empty = not any(value is not None and value != "" for value in values)
        self.words = fmean([_count_words(text) for text in self.texts] or [0])

    @property
    def is_named_as_text(self) -> bool:
        if english.FALSE_TEXT_HEADING.search(self.heading):
            return False
        if english.INSIDER_HEADING.search(self.heading):
            return False
        return simplified(self.name) in _USUAL or bool(english.TEXT_HEADING.search(self.heading))

    @property
    def is_ruled_out(self) -> bool:
        """Replies of the owner's, names and IDs are never taken for reviews."""
        words = self.heading.split()
        if words and (words[0] in english.QUESTION_START or self.name.rstrip().endswith("?")):
            return False
        if english.REPLY_HEADING.search(self.heading):
            return True
        if self.is_named_as_text or english.TITLE_HEADING.fullmatch(self.heading):
            return False
        if len(words) <= 3 and english.LABEL_HEADING.search(self.heading):
            return True
        return self.holds_replies or _most([_is_name(text) for text in self.texts])

    @property
    def holds_replies(self) -> bool:
        starts = (" ".join(english.words(text)) for text in self.texts)
        return _most([bool(english.REPLY_START.match(start)) for start in starts])

    @property
    def holds_answers(self) -> bool:
        """A column called Likes may count them, and one called Liked may say yes or no."""
        return bool(self.words) and not {t.strip().lower() for t in self.texts} <= english.CHOICES


def _guess(table: Table, guess_sides: bool) -> tuple[list[str], list[str]]:
    """The columns that are plainly the reviews, and notes on those that were passed over."""
    if len(table.columns) == 1:
        return table.columns, []
    sample = list(islice(table.rows(), _SAMPLE_ROWS))
    every = [_Candidate(name, [row.values.get(name) for row in sample]) for name in table.columns]
    sided = [c for c in every if guess_sides and c.holds_answers and side_of(c.name)]
    written = [c for c in every if c.words or c.is_empty]
    free = [c for c in written if c not in sided and not c.is_ruled_out]
    titles = {c for c in free if c.words and english.TITLE_HEADING.fullmatch(c.heading)}
    prose = {c for c in free if c.words >= _PROSE_WORDS}
    named = {c for c in free if c.is_named_as_text}
    likely = list(named & prose)
    if sided:
        chosen = sided + (likely if len(likely) == 1 else [])
    else:
        # Short or empty reviews under a usual name still count.
        others = [c for c in free if c in named or c in prose]
        chosen = likely or [c for c in others if c not in titles] or others
        if len(chosen) != 1 or (chosen[0].holds_replies and len(others) > 1):
            raise ValueError(
                "Say which column holds the reviews with `text_column`. "
                f"The columns are {listed(table.columns)}."
            )
    names = [c.name for c in chosen]
    notes = []
    for other in [c for c in free if c not in chosen and (c in titles or c in prose)][:3]:
        both = [name for name in table.columns if name in names or name == other.name]
        kind = "titles" if other in titles else "text"
        notes.append(f"{other.name!r} holds {kind} too; `text_column={both!r}` reads it as well.")
    return names, notes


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
