"""What the statements of one group have in common, word by word."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..text.english import MILD_WORDS
from ..text.terms import negated, terms, unmarked

# Statements share a word if so many of them have it.
SHARED = 0.3
_ENOUGH = 100


class Words(NamedTuple):
    """Those of one statement. It may have no aspect, and no opinion words."""

    text: str
    aspect: str = ""
    opinions: str = ""


@lru_cache(maxsize=4096)
def claims(text: str) -> frozenset[str]:
    """Its terms that say more than which side it takes."""
    return unmarked(terms(text)) - MILD_WORDS


class SharedWords:
    def __init__(self, statements: Sequence[Words]) -> None:
        some = statements[:: len(statements) // _ENOUGH + 1]
        self._count = len(some)
        self._said = Counter(term for each in some for term in claims(each.text))
        self._named = Counter(term for each in some for term in claims(each.aspect))
        self._judged = Counter(
            term for each in some for term in claims(each.opinions) | negated(terms(each.text))
        )

    def share(self, term: str) -> float:
        """Of the statements, those that have it."""
        return self._said[term] / self._count

    def shared(self, least: float = SHARED) -> frozenset[str]:
        return frozenset(t for t, n in self._said.items() if n > 1 and self.share(t) >= least)

    def is_subject(self, term: str) -> bool:
        """Whether it is what the statements judge, and not what they say of that."""
        return self._named[term] > 0.4 * self._said[term]

    def only_a_subject(self) -> bool:
        """As with "the bag had a hole", "the bag is hard to open" and "too few bags"."""
        return bool(shared := self.shared()) and all(map(self.is_subject, shared))

    def is_verdict(self, term: str) -> bool:
        """Whether several of them say of their subject that it is so, or is not so."""
        return self._said[term] > 2 and self._judged[term] > 0.4 * self._said[term]
