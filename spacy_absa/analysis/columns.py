"""Finds the columns that a user names, or else those that hold the reviews."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ..files.rows import Table, listed
from ..text import english
from ..text.cells import simplified
from ..text.english import SIDE_NAMES
from ..text.surveys import Side
from .candidate import USUAL, Candidate

_SAMPLE_ROWS = 1000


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
    """The columns of `table` to read, in its order: those `wanted`, or else the reviews."""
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


def _guess(table: Table, guess_sides: bool) -> tuple[list[str], list[str]]:
    """The columns that are plainly the reviews, and notes on those that were passed over."""
    sample = list(islice(table.rows(), _SAMPLE_ROWS))
    every = [Candidate(name, [row.values.get(name) for row in sample]) for name in table.columns]
    if table.doubtful_header and not _are_headings(every):
        place = max(range(len(every)), key=lambda i: every[i].words)
        raise ValueError(
            f"The first row, {listed(table.columns)}, could be a header or a review. If it is a "
            f"header, give `text_column={table.columns[place]!r}`. If it is a review, give "
            f"`text_column='column {place + 1}'`."
        )
    if len(every) == 1:
        return table.columns, []
    written = [c for c in every if c.words or c.is_empty]
    sided = _sided(written) if guess_sides else []
    free = [c for c in written if c not in sided and not c.is_ruled_out]
    if any(c.is_prose for c in free):
        free = [c for c in free if c.is_prose or not c.holds_records]
    free = _outermost(free)
    likely = [c for c in free if c.is_prose and c.is_named_as_text]
    beside = likely if len(likely) == 1 else []
    chosen = sided + beside if sided else _unsided(free, likely)
    if not chosen:
        raise ValueError(
            "Say which column holds the reviews with `text_column`. "
            f"The columns are {listed(table.columns)}."
        )
    names = [c.name for c in chosen]
    return names, _notes(table.columns, names, [c for c in free if c not in chosen])


def _notes(columns: list[str], names: list[str], left: list[Candidate]) -> list[str]:
    """On the columns `left`, where those called `names` are read."""
    notes = []
    titles = [c.name for c in left if c.is_title]
    worded = [c for c in left if c.words and not c.is_title and not c.holds_records]
    texts = [c.name for c in worded if c.is_prose or side_of(c.name)]
    for kind, others in (("titles", titles), ("text", texts)):
        if others:
            both = [name for name in columns if name in names or name in others[:20]]
            verb, them = ("holds", "it") if len(others) == 1 else ("hold", "them")
            notes.append(
                f"{listed(others)} {verb} {kind} too; `text_column={both!r}` reads {them} as well."
            )
    return notes


def _are_headings(columns: list[Candidate]) -> bool:
    """Whether a first row that could be data names the columns after all."""
    if len(columns) == 1:
        # "Good" and "Worst thing ever" are reviews.
        only = columns[0]
        worded_so = only.name.endswith("?") or len(only.heading.split()) <= 2
        return worded_so and only.heading not in ("good", "bad") and bool(side_of(only.name))
    if all(side_of(c.name) or re.fullmatch("[a-z]+", c.name) for c in columns):
        return True
    return any(c.is_unlike_its_cells or english.ANY_HEADING.fullmatch(c.heading) for c in columns)


def _sided(written: list[Candidate]) -> list[Candidate]:
    """The columns of answers to "What was good?" and "What was bad?"."""
    sided = [c for c in written if c.words and side_of(c.name) and not c.holds_records]
    has_reviews = any(c.is_prose and not c.is_ruled_out for c in written if c not in sided)
    if len({side_of(c.name) for c in sided}) > 1 or not has_reviews:
        return sided
    # Beside the reviews, a lone "Complaint" or "Likes" may hold a category or people's names.
    return [
        c
        for c in sided
        if c.is_question or c.heading in SIDE_NAMES or (c.words > 2.5 and not c.repeats)
    ]


def _outermost(columns: list[Candidate]) -> list[Candidate]:
    """A record's own text comes before one that lies inside it, such as "quoted.text"."""
    outer = [c for c in columns if len(c.path) == 1]
    if any(c.words and simplified(c.name) in USUAL - {"message"} for c in outer):
        return outer
    if any(c.holds_sentences for c in outer):
        return [c for c in columns if len(c.path) == 1 or simplified(c.path[0]) in USUAL]
    return columns


def _unsided(free: list[Candidate], likely: list[Candidate]) -> list[Candidate]:
    """The one column of reviews, or a survey's equal answers. Nothing, where that is unclear."""
    # Short or empty reviews under a usual name still count.
    others = [c for c in free if c.is_prose or c.is_named_as_text]
    chosen = likely or [c for c in others if not c.is_title] or others
    if not any(english.REVIEW_HEADING.search(c.last) for c in chosen):
        answers = _equal_answers(free)
        named = [c for c in chosen if simplified(c.last) in USUAL]
        named += [c for c in chosen if english.WRITER_HEADING.fullmatch(c.heading)]
        if len(answers) > 2:
            is_survey = all(c.is_question for c in answers if c not in named)
            return [c for c in free if c in answers + named] if is_survey or not named else []
        if len(answers) == 2 and not named and chosen[0].heading.endswith(" content"):
            return []
    if len(chosen) > 1 and not likely and len(fresh := [c for c in chosen if not c.repeats]) == 1:
        chosen = chosen if any(c.is_named_as_text for c in chosen) else fresh
    return [] if len(chosen) != 1 or (chosen[0].holds_replies and len(others) > 1) else chosen


def _equal_answers(free: list[Candidate]) -> list[Candidate]:
    """The columns whose cells read like people's own answers, whatever they are called."""
    written = [
        c
        for c in free
        if c.words > 2.5 and not c.is_title and not c.holds_replies
        if c.is_question or not english.CONTEXT_HEADING.search(c.heading)
    ]
    answers = [c for c in written if not c.repeats] or written
    return answers if 2 * sum(c.is_prose for c in answers) > len(answers) else []
