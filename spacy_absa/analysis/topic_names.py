"""Gives groups of statements their names, example words and quotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..pipeline.topics import Quote, finding_vectors
from ..text import english
from ..text.markup import strip_markup
from ..text.spellings import spelling_keys, usual_spelling

_EXAMPLES = 6
_QUOTES = 3
_PHRASE_WORDS = 4
# A listed word always wins, so it must seldom be used outside its topic.
_MIN_PURITY = 0.65
# A group is named after an aspect that has `_ALONE` of it, or else after a topic that has
# `_MOSTLY`, or else after an aspect that has `_LEADING`.
_ALONE, _MOSTLY, _LEADING = 0.4, 0.5, 0.15
# "Waiters" is this like "staff", and "music" is far less like "ambience".
_ALIKE = 0.48
_NOT_IN_A_PHRASE = re.compile(r"[^\w\s'’&/-]|_")


@dataclass
class Member:
    quote: Quote
    polarity: str
    # The topic that the statement was given when it was judged.
    topic: str | None
    is_foreign: bool = False

    @cached_property
    def text(self) -> str:
        return _printable(strip_markup(self.quote.text))

    @cached_property
    def topic_name(self) -> str:
        return _phrase(self.topic or "")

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
    """The topics, largest first. Groups that would get the same name, or nearly, are one."""
    keys = spelling_keys(member.aspect for member in members)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for member in members:
        spellings[keys[member.aspect]][member.aspect] += 1
    usual = {aspect: usual_spelling(spellings[key]) for aspect, key in keys.items()}
    aspects = np.array([usual[member.aspect] for member in members], object)

    general = _general_aspects(members, aspects)
    by_subject: dict[str, list[int]] = defaultdict(list)
    for group in np.unique(groups):
        own = np.flatnonzero(groups == group).tolist()
        if subject := _subject([members[i] for i in own], aspects[own]):
            by_subject[general.get(subject, subject)] += own
    by_subject = _join_alike(by_subject, aspects, set(general.values()))

    padded = [f" {' '.join(english.words(member.text))} " for member in members]
    topics = []
    taken = set(map(str.casefold, by_subject))
    for subject, own in sorted(by_subject.items(), key=lambda item: -len(item[1])):
        aspect, share = _commonest(aspects[own])
        name = aspect if share >= _ALONE and general.get(aspect) == subject else subject
        order = np.argsort(-vectors[own] @ vectors[own].mean(0), kind="stable")
        typical = [members[own[i]] for i in order]
        examples: list[str] = []
        # Verdicts on the whole have no aspect, so any in their group is a stray.
        for phrase in _phrases(typical, aspects[own] if subject != english.OVERALL else []):
            # "Lunch buffet" adds nothing to "buffet".
            covered = {each.casefold() for each in (name, *examples)}
            if phrase.casefold() in taken or covered & set(phrase.casefold().split()):
                continue
            if len(examples) < _EXAMPLES and _is_pure(phrase, own, padded):
                examples.append(phrase)
                taken.add(phrase.casefold())
        named = Named(name[0].upper() + name[1:], typical, examples, _quotes(typical))
        topics.append(named)
    return topics


def _join_alike(
    groups: dict[str, list[int]], aspects: np.ndarray, topics: set[str]
) -> dict[str, list[int]]:
    """A group joins a larger one whose name or commonest aspect means nearly its own name."""
    subjects = sorted(groups, key=lambda subject: -len(groups[subject]))
    leading = [_commonest(aspects[groups[subject]])[0] or subject for subject in subjects]
    names, leads = np.split(finding_vectors([Quote(each) for each in subjects + leading]), 2)
    similarity = np.maximum(names @ names.T, names @ leads.T)
    kept: dict[int, list[int]] = {}
    for i, subject in enumerate(subjects):
        home = max(kept, key=similarity[i].__getitem__, default=i)
        if similarity[i, home] < _ALIKE or {subject, subjects[home]} <= topics:
            home = i
        kept.setdefault(home, []).extend(groups[subject])
    return {subjects[i]: own for i, own in kept.items()}


def _general_aspects(members: list[Member], aspects: np.ndarray) -> dict[str, str]:
    """Aspects that are only another name for their topic, as "ambience" is for Atmosphere.

    Such an aspect is its topic's commonest, or a word of its name.
    """
    by_aspect: dict[str, list[str]] = defaultdict(list)
    by_topic: dict[str, list[str]] = defaultdict(list)
    for member, aspect in zip(members, aspects, strict=True):
        by_aspect[aspect].append(member.topic_name)
        by_topic[member.topic_name].append(aspect)
    commonest = {topic: _commonest(own)[0] for topic, own in by_topic.items()}
    general = {}
    for aspect, own in by_aspect.items():
        if aspect and (topic := _commonest(own)[0]):
            keys = spelling_keys([aspect, *topic.split()])
            if aspect == commonest[topic] or keys[aspect] in map(keys.get, topic.split()):
                general[aspect] = topic
    return general


def _subject(members: list[Member], aspects: np.ndarray) -> str:
    """What a group is about; nothing if its statements have no aspect or topic in common."""
    aspect, aspect_share = _commonest(aspects)
    topic, topic_share = _commonest([member.topic_name for member in members])
    if aspect_share < _ALONE and topic_share >= _MOSTLY:
        return topic
    return aspect if aspect_share >= _LEADING else ""


def _commonest(names: Collection[str]) -> tuple[str, float]:
    [(name, count)] = Counter(filter(None, names)).most_common(1) or [("", 0)]
    return name, count / len(names)


def _phrases(typical: list[Member], aspects: Iterable[str]) -> list[str]:
    """Aspects and short unnamed statements, such as "keeps crashing", the commonest first."""
    unnamed = (_phrase(member.text).lower() for member in typical if not member.aspect)
    short = (text for text in unnamed if 2 <= len(text.split()) <= _PHRASE_WORDS)
    counts = Counter(filter(None, aspects)) + Counter(short)
    # What only one person wrote is often a slip.
    return [phrase for phrase, count in counts.most_common(8 * _EXAMPLES) if count > 1]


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
