"""Gathers statements into the rows of the summary: topics, aspects, and one for everything."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..text.english import OVERALL
from ..text.spellings import spelling_keys, usual_spelling
from .reviews import Mention
from .significance import rank_score
from .wording import one_line

NO_TOPIC = "(no topic)"
# Among this many reviews or more, a phrase that one of them uses is not usual.
_FEW = 30


@dataclass(eq=False)
class Subject:
    """A review counts once for each label that it gives a row."""

    name: str
    kind: Literal["all", "topic", "aspect"]
    statements: list[Mention]
    # An aspect's other spellings, or a topic's aspects, the commonest first.
    includes: list[str] = field(default_factory=list)
    total: int = field(init=False)
    counts: Counter[str] = field(init=False)

    def __post_init__(self) -> None:
        verdicts = {(each.review, each.label) for each in self.statements}
        self.total = len({review for review, _ in verdicts})
        self.counts = Counter(label for _, label in verdicts)

    @property
    def is_general(self) -> bool:
        """Verdicts on the whole, such as "never again", name nothing to fix."""
        return self.kind == "topic" and self.name.casefold() == OVERALL.casefold()

    def reached(self, label: str | None, reviews: int) -> np.ndarray:
        """For each review, the highest level at which it gives this label, or any; else -1."""
        chosen = [each for each in self.statements if label in (None, each.label)]
        levels = np.full(reviews, -1, np.int8)
        where = np.array([each.review for each in chosen], int)
        np.maximum.at(levels, where, np.array([each.level for each in chosen], np.int8))
        return levels

    def usual_phrases(self, label: str) -> list[str]:
        users = self._phrase_users(label)
        return sorted(users, key=lambda phrase: (-users[phrase], phrase))

    def telling_phrases(self, label: str, uses: Counter[str]) -> list[str]:
        """Common here, and with few of their `uses` elsewhere: "bland" comes before "bad"."""
        users = self._phrase_users(label)
        usual = [phrase for phrase, n in users.items() if n > 1 or self.counts[label] < _FEW]
        return sorted(usual, key=lambda p: (-users[p] * (users[p] / uses[p]) ** 3, -users[p], p))

    def _phrase_users(self, label: str) -> Counter[str]:
        chosen = (each for each in self.statements if each.label == label)
        return reviews_by(chosen, lambda each: each.phrases)


def reviews_by(
    statements: Iterable[Mention], keys: Callable[[Mention], Iterable[str]]
) -> Counter[str]:
    """How many reviews have each key."""
    pairs = {(key, each.review) for each in statements for key in keys(each)}
    return Counter(key for key, _ in pairs)


def aspect_rows(statements: Sequence[Mention]) -> list[Subject]:
    """The most reviewed first. Each statement's aspect takes the name of its row."""
    keys = spelling_keys({each.aspect for each in statements if each.aspect})
    by_key = defaultdict(list)
    for statement in statements:
        if statement.aspect:
            by_key[keys[statement.aspect]].append(statement)
    return _by_size(map(_aspect_row, by_key.values()))


def _aspect_row(statements: list[Mention]) -> Subject:
    spellings = Counter(str(each.aspect) for each in statements)
    name = usual_spelling(spellings)
    for statement in statements:
        statement.aspect = name
    others = dict.fromkeys(spelling.lower() for spelling, _ in spellings.most_common())
    return Subject(name, "aspect", statements, [other for other in others if other != name.lower()])


def topic_rows(statements: Sequence[Mention], listed: Iterable[str]) -> list[Subject]:
    """The most reviewed first. A `listed` topic has a row even if nobody speaks of it."""
    by_name: dict[str, list[Mention]] = {one_line(name, 200): [] for name in listed}
    if not by_name and not any(each.topic for each in statements):
        return []
    names = {topic: one_line(topic or NO_TOPIC, 200) for topic in {s.topic for s in statements}}
    for statement in statements:
        by_name.setdefault(names[statement.topic], []).append(statement)
    return _by_size(_topic_row(name, own) for name, own in by_name.items())


def _topic_row(name: str, statements: list[Mention]) -> Subject:
    users = reviews_by(statements, lambda each: [each.aspect] if each.aspect else [])
    aspects = sorted(users, key=lambda aspect: (-users[aspect], aspect))
    return Subject(name, "topic", statements, aspects)


def _by_size(rows: Iterable[Subject]) -> list[Subject]:
    return sorted(rows, key=lambda row: (-row.total, row.name))


def ranked(rows: Iterable[Subject], label: str) -> list[Subject]:
    """The general topic comes last."""
    found = (row for row in rows if row.counts[label])
    return sorted(
        found, key=lambda row: (row.is_general, -rank_score(row.counts[label], row.total))
    )
