"""The words that carry a short text's point, and which texts have which phrases' words."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from .english import DEGREES, FUNCTION_WORDS, LINKS, NEGATIONS
from .listed import stem

_TOKEN = re.compile(r"[^\W_]+|[,.;!]")
# How many terms a negation reaches. It ends with its clause.
_REACH, _ENDS = 3, LINKS | set(",.;!")
_NEGATED = "-"
# So many other terms may stand among those of a phrase.
_GAPS = 2
# The term of each word that has no stem of its own. "Ordered this but got that" needs its link.
_SMALL_WORDS = (
    dict.fromkeys(FUNCTION_WORDS | _ENDS, "")
    | dict.fromkeys(DEGREES, "too")
    | {"but": "but"}
    | NEGATIONS
)


def terms(text: str) -> frozenset[str]:
    """Its stems, less function words. A negated one is marked: "not fresh" does not say fresh."""
    return frozenset(_in_order(text))


@lru_cache(maxsize=4096)
def _in_order(text: str) -> tuple[str, ...]:
    found, reach = [], 0
    for word in _TOKEN.findall(text.lower().replace("'", "").replace("’", "")):
        if (term := _SMALL_WORDS.get(word)) is None:
            term, reach = (_NEGATED + stem(word), reach - 1) if reach else (stem(word), 0)
        elif word in NEGATIONS:
            reach = _REACH
        elif word in _ENDS:
            reach = 0
        if term:
            found.append(term)
    return tuple(found)


def unmarked(own: frozenset[str]) -> frozenset[str]:
    """The same terms, whether negated or not."""
    return frozenset(term.removeprefix(_NEGATED) for term in own)


def negated(own: frozenset[str]) -> frozenset[str]:
    return frozenset(term[1:] for term in own if term[0] == _NEGATED)


class Phrases:
    """Finds the phrases that a text says, or denies. Each is given as its terms."""

    def __init__(self, phrases: Sequence[frozenset[str]]) -> None:
        uses = Counter(term for own in phrases for term in own)
        self._by_rarest, self._by_term = defaultdict(list), defaultdict(list)
        for place, own in enumerate(phrases):
            self._by_rarest[min(own, key=uses.__getitem__, default="")].append((place, own))
            for term in own:
                self._by_term[term].append(place)

    def said_in(self, text: str) -> list[int]:
        """The places of those whose terms are all in `text`, close together."""
        said, ordered = terms(text), _in_order(text)
        return [
            place
            for term in said
            for place, own in self._by_rarest.get(term, ())
            if own <= said
            and any(own.issubset(ordered[i : i + len(own) + _GAPS]) for i in range(len(ordered)))
        ]

    def denied_in(self, text: str) -> list[int]:
        """The places of those with a term that `text` only says is not so."""
        said = terms(text)
        return [place for term in negated(said) - said for place in self._by_term.get(term, ())]


class Coverage:
    """Measures how much of each phrase a text has, whether it negates that or not."""

    def __init__(self, phrases: Sequence[str], weight: Callable[[str], float]) -> None:
        """`weight` says how much a term counts."""
        self._count = len(phrases)
        self._shares = defaultdict(list)
        for place, phrase in enumerate(phrases):
            weights = {term: weight(term) for term in sorted(unmarked(terms(phrase)))}
            for term, own in weights.items():
                self._shares[term].append((place, own / sum(weights.values())))

    def of(self, texts: Sequence[str]) -> np.ndarray:
        """From 0 to 1, with a row for each text and a column for each phrase."""
        covered = np.zeros((len(texts), self._count), np.float32)
        for row, text in zip(covered, texts, strict=True):
            for term in sorted(unmarked(terms(text))):
                for place, share in self._shares.get(term, ()):
                    row[place] += share
        return covered
