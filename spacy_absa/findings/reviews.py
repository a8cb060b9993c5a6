"""Takes from the records what a report needs: the reviews without markup, and their statements."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from ..analysis import schema
from ..text.edits import Cleaned
from ..text.markup import clean, strip_markup
from ..text.topics import Topics
from .saved_meanings import SavedMeanings
from .wording import one_line

Range = tuple[int, int]

_NEGATED = re.compile(
    r"(?:\bnot|\bnever|n['’]t|\b(?:is|was|were|did|does|do)nt)"
    r"(?: +(?:an?|at all|as|so|that|too|very|really|even|much|quite))* +$",
    re.I,
)
_MAX_PHRASE = 40
_SENTENCE = re.compile(r"\w[^.!?\n]*")
_LONG_SENTENCE = 100
# An object with more keys than this is a look-up table, and not fields.
_MAX_FIELDS = 50


@dataclass(slots=True)
class Mention:
    """What the report keeps of a statement."""

    review: int
    label: str
    confidence: float
    topic: str | None
    aspect: str | None
    phrases: tuple[str, ...]
    # Both count characters of the review's text. With no aspect, the second is empty.
    span: Range
    aspect_span: Range
    # The last step of the page's confidence filter that it reaches.
    level: int = 0
    # How well it serves as a quote.
    merit: int = 0


@dataclass
class Reviews:
    """The answers in one row of a survey are one review, so that a person counts once."""

    texts: list[str] = field(default_factory=list)
    # Each review's row in the input.
    rows: list[int] = field(default_factory=list)
    fields: list[dict[str, Any]] = field(default_factory=list)
    # By review, where each answer starts in its text, and its column.
    questions: dict[int, list[tuple[int, str]]] = field(default_factory=dict)
    statements: list[Mention] = field(default_factory=list)
    # By the index of its record, where a text's statements start among `statements`.
    first_statement: dict[int, int] = field(default_factory=dict)
    blank: int = 0
    broken: int = 0
    # Texts in a language that their model does not read, by its code.
    foreign: Counter[str] = field(default_factory=Counter)

    def __len__(self) -> int:
        return len(self.texts)

    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for fields in self.fields for name in fields))

    def column(self, name: str) -> list[Any]:
        return [fields.get(name) for fields in self.fields]

    def lengths(self) -> np.ndarray:
        """How much each review says, in sentences or clauses: its chances to complain."""
        clauses = Counter(review for review, _ in {(s.review, s.span) for s in self.statements})
        return np.array(
            [
                max(len(_SENTENCE.findall(text)), len(text) // _LONG_SENTENCE, clauses[review], 1)
                for review, text in enumerate(self.texts)
            ]
        )

    def quote(self, statement: Mention) -> str:
        return self.texts[statement.review][slice(*statement.span)]


def read_reviews(records: Iterable[schema.Record], topics: Topics | None = None) -> Reviews:
    """With `topics`, the statements are placed under those, and not under their saved ones."""
    reviews, saved = Reviews(), SavedMeanings()
    indices = count()
    for answers in schema.by_review(records):
        numbered = {next(indices): answer for answer in answers}
        reviews.broken += any(answer.get("warning") for answer in answers)
        if not (answers := [answer for answer in answers if answer["text"].strip()]):
            reviews.blank += 1
            continue
        reviews.foreign.update(each["language"] for each in answers if schema.is_flagged(each))
        if not (answers := [answer for answer in answers if not schema.is_flagged(answer)]):
            continue
        _add(reviews, {index: each for index, each in numbered.items() if each in answers})
        for answer in answers if topics else ():
            saved.add(answer, range(len(answer["statements"])))
    if not reviews and reviews.foreign:
        raise ValueError(
            "None of these reviews is in English, and their model reads nothing else, so there "
            "is nothing to report. Analyze them with a model for their language."
        )
    if not reviews:
        raise ValueError("The results hold no reviews with text, so there is nothing to report.")
    if topics:
        for statement, topic in zip(reviews.statements, saved.placed(topics), strict=True):
            statement.topic = topic
    return reviews


def _add(reviews: Reviews, answers: dict[int, schema.Record]) -> None:
    review, text = len(reviews), ""
    for index, answer in answers.items():
        reviews.first_statement[index] = len(reviews.statements)
        text += "\n" if text else ""
        if "column" in answer:
            reviews.questions.setdefault(review, []).append((len(text), answer["column"]))
        cleaned = clean(answer["text"])
        reviews.statements += [
            _statement(each, review, cleaned, len(text)) for each in answer["statements"]
        ]
        text += cleaned.text
    reviews.texts.append(text)
    reviews.rows.append(answer["row"])
    reviews.fields.append(dict(_flat(answer["fields"])))


def _flat(fields: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A value within an object is a column too, such as `dates.publishedDate`."""
    for name, value in fields.items():
        if isinstance(value, dict) and 0 < len(value) <= _MAX_FIELDS:
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield sys.intern(f"{prefix}{name}"), value


def _statement(saved: schema.Statement, review: int, cleaned: Cleaned, offset: int) -> Mention:
    def moved(words: schema.Words) -> Range:
        return cleaned.cleaned_range(words["start"], words["end"])

    start, end = moved(saved)
    aspect, topic = saved["aspect"], saved["topic"]
    first, last = moved(aspect) if aspect else (start, start)
    # A short statement such as "Never again" is its own phrase.
    whole = [(start, end)] if not aspect and end - start <= _MAX_PHRASE else []
    phrases = (_phrase(cleaned.text, span) for span in [*map(moved, saved["opinions"])] or whole)
    return Mention(
        review,
        sys.intern(saved["polarity"].lower()),
        saved["confidence"] or 0.0,
        sys.intern(topic) if topic else None,
        sys.intern(one_line(strip_markup(aspect["text"]))) or None if aspect else None,
        tuple(filter(None, phrases)),
        (offset + start, offset + end),
        (offset + first, offset + last),
    )


def _phrase(text: str, span: Range) -> str:
    start, end = span
    words = text[start:end].lower()
    words = one_line(words.strip(" .,;!") or words, _MAX_PHRASE)
    # A model may mark only "good" in "was not good", which would puzzle among complaints.
    negated = words and _NEGATED.search(text, max(start - 25, 0), start)
    return sys.intern(f"not {words}" if negated else words)
