"""Gives groups of statements their names, example words and quotes."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..text import english
from ..text.markup import strip_markup
from ..text.spellings import spelling_keys, usual_spelling

if TYPE_CHECKING:
    from ..pipeline.topics import Quote

_EXAMPLES = 6
_QUOTES = 3
_PHRASE_WORDS = 4
# A listed word always wins, so it must seldom be used outside its topic.
_MIN_PURITY = 0.65
# An aspect names its group alone from this share of it, and with the next one from a lower share.
_ALONE, _PAIRED = 0.4, 0.12
_MOSTLY = 0.6
_NOT_IN_A_PHRASE = re.compile(r"[^\w\s'’&/-]|_")


@dataclass
class Member:
    quote: "Quote"
    polarity: str
    # The topic that the statement was given when it was judged.
    topic: str | None

    @cached_property
    def text(self) -> str:
        return _printable(strip_markup(self.quote.text))

    @cached_property
    def aspect(self) -> str:
        words = _phrase(strip_markup(self.quote.text[slice(*self.quote.aspect or (0, 0))]))
        return "" if words.lower() in english.NOT_A_SUBJECT else words


@dataclass
class Named:
    name: str
    members: list[Member]
    examples: list[str]
    quotes: list[str]


def name_groups(members: list[Member], vectors: np.ndarray, groups: np.ndarray) -> list[Named]:
    """The topics, largest first. Groups that would get the same name are one topic."""
    keys = spelling_keys(member.aspect for member in members)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for member in members:
        spellings[keys[member.aspect]][member.aspect] += 1
    usual = {aspect: usual_spelling(spellings[key]) for aspect, key in keys.items()}
    aspects = np.array([usual[member.aspect] for member in members], object)

    by_lead: dict[str, list[int]] = defaultdict(list)
    for group in np.unique(groups):
        own = np.flatnonzero(groups == group).tolist()
        if words := _name_words([members[i] for i in own], aspects[own]):
            by_lead[words[0].casefold()] += own

    padded = [f" {' '.join(english.words(member.text))} " for member in members]
    topics: list[Named] = []
    taken = set(by_lead)
    for lead, own in sorted(by_lead.items(), key=lambda item: -len(item[1])):
        inside = [members[i] for i in own]
        first, *rest = _name_words(inside, aspects[own], lead)
        name = f" {english.AND} ".join([first, *(w for w in rest if w.casefold() not in taken)])
        typical = np.array(own)[np.argsort(-vectors[own] @ vectors[own].mean(0), kind="stable")]
        examples = []
        for phrase in _phrases([members[i] for i in typical], aspects[own]):
            if phrase.casefold() not in taken - {lead} and _is_pure(phrase, own, padded):
                examples.append(phrase)
                taken.add(phrase.casefold())
            if len(examples) == _EXAMPLES:
                break
        quotes = _quotes([members[i] for i in typical])
        topics.append(Named(name[0].upper() + name[1:], inside, examples, quotes))
    return topics


def _name_words(members: list[Member], aspects: np.ndarray, lead: str | None = None) -> list[str]:
    """The one or two things that a group is about; none if it is about nothing in common."""
    common = Counter(filter(None, aspects)).most_common(2)
    shares = [count / len(members) for _, count in common]
    topic, count = Counter(_phrase(member.topic or "") for member in members).most_common(1)[0]
    if lead:
        names = [*filter(None, aspects), *(_phrase(member.topic or "") for member in members)]
        first = next(name for name in names if name.casefold() == lead)
        if first not in aspects or shares[0] >= _ALONE:
            return [first]
        return [first, *[word for word, _ in common if lead not in word.casefold()][:1]]
    if common and shares[0] >= _ALONE:
        return [common[0][0]]
    if topic and count >= _MOSTLY * len(members):
        return [topic]
    return [common[0][0]] if common and shares[0] >= _PAIRED else []


def _phrases(typical: list[Member], aspects: np.ndarray) -> list[str]:
    """Aspects and short unnamed statements, such as "keeps crashing", the commonest first."""
    unnamed = (_phrase(member.text).lower() for member in typical if not member.aspect)
    short = (text for text in unnamed if 2 <= len(text.split()) <= _PHRASE_WORDS)
    counts = Counter(filter(None, aspects)) + Counter(short)
    different = {phrase.casefold(): phrase for phrase, _ in counts.most_common(8 * _EXAMPLES)}
    return list(different.values())


def _is_pure(phrase: str, own: list[int], padded: list[str]) -> bool:
    words = f" {' '.join(english.words(phrase))} "
    inside = sum(words in padded[i] for i in own)
    return bool(words.strip()) and inside >= _MIN_PURITY * sum(words in text for text in padded) > 0


def _quotes(typical: list[Member]) -> list[str]:
    """From the group's typical half, spread out so that they do not all say the same."""
    texts = list({m.text.casefold(): m.text for m in typical if len(m.text) <= 90}.values())
    return texts[:: max(1, len(texts) // (2 * _QUOTES))][:_QUOTES]


def _printable(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _phrase(text: str) -> str:
    """Words that a topics file reads back as they are."""
    return " ".join(_NOT_IN_A_PHRASE.sub(" ", _printable(text)).split()).strip("'’&/- ")
