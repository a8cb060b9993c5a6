"""Gathers statements into what the summary counts: points, topics, aspects and everything."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..text.english import OVERALL
from ..text.spellings import spelling_keys, usual_spelling
from .reviews import Mention
from .wording import one_line

NEGATIVE, POSITIVE = "negative", "positive"
NO_TOPIC = "(no topic)"

# "rest" is the complaints that belong to no problem or request.
Kind = Literal["all", "problem", "request", "rest", "strength", "topic", "aspect"]


@dataclass(eq=False)
class Subject:
    """A review counts once for each label that it gives a subject."""

    name: str
    kind: Kind
    statements: list[Mention]
    # An aspect's other spellings, or else its aspects, the commonest first.
    includes: list[str] = field(default_factory=list)
    # Where most of a problem, a request or a strength lies.
    topic: str | None = None
    total: int = field(init=False)
    counts: Counter[str] = field(init=False)

    def __post_init__(self) -> None:
        verdicts = {(each.review, each.label) for each in self.statements}
        self.total = len({review for review, _ in verdicts})
        self.counts = Counter(label for _, label in verdicts)

    @property
    def is_specific(self) -> bool:
        """Verdicts on the whole, such as "never again", name nothing to fix. Nor do remainders."""
        general = self.kind == "topic" and self.name.casefold() in (OVERALL.casefold(), NO_TOPIC)
        return not general and self.kind not in ("all", "rest")

    def reached(self, label: str | None, reviews: int) -> np.ndarray:
        """For each review, the highest level at which it gives this label, or any; else -1."""
        chosen = [each for each in self.statements if label in (None, each.label)]
        levels = np.full(reviews, -1, np.int8)
        where = np.array([each.review for each in chosen], int)
        np.maximum.at(levels, where, np.array([each.level for each in chosen], np.int8))
        return levels

    def usual_phrases(self, label: str) -> list[str]:
        chosen = (each for each in self.statements if each.label == label)
        users = reviews_by(chosen, lambda each: each.phrases)
        return sorted(users, key=lambda phrase: (-users[phrase], phrase))


def reviews_by(
    statements: Iterable[Mention], keys: Callable[[Mention], Iterable[str]]
) -> Counter[str]:
    """How many reviews have each key."""
    pairs = {(key, each.review) for each in statements for key in keys(each)}
    return Counter(key for key, _ in pairs)


def aspect_subjects(statements: Sequence[Mention]) -> list[Subject]:
    """The most reviewed first. Each statement's aspect takes the name of its subject."""
    keys = spelling_keys({each.aspect for each in statements if each.aspect})
    by_key = defaultdict(list)
    for statement in statements:
        if statement.aspect:
            by_key[keys[statement.aspect]].append(statement)
    return by_size(map(_aspect, by_key.values()))


def _aspect(statements: list[Mention]) -> Subject:
    spellings = Counter(str(each.aspect) for each in statements)
    name = usual_spelling(spellings)
    for statement in statements:
        statement.aspect = name
    others = dict.fromkeys(spelling.lower() for spelling, _ in spellings.most_common())
    return Subject(name, "aspect", statements, [other for other in others if other != name.lower()])


def topic_subjects(statements: Sequence[Mention], listed: Iterable[str]) -> list[Subject]:
    """The most reviewed first. A `listed` topic is there even if nobody speaks of it."""
    by_name: dict[str, list[Mention]] = {one_line(name, 200): [] for name in listed}
    if not by_name and not any(each.topic for each in statements):
        return []
    names = {topic: one_line(topic or NO_TOPIC, 200) for topic in {s.topic for s in statements}}
    for statement in statements:
        by_name.setdefault(names[statement.topic], []).append(statement)
    return by_size(Subject(name, "topic", own, aspects_of(own)) for name, own in by_name.items())


def aspects_of(statements: list[Mention]) -> list[str]:
    users = reviews_by(statements, lambda each: [each.aspect] if each.aspect else [])
    return sorted(users, key=lambda aspect: (-users[aspect], aspect))


def by_size(subjects: Iterable[Subject]) -> list[Subject]:
    return sorted(subjects, key=lambda subject: (-subject.total, subject.name))
