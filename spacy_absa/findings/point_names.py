"""Names a group of statements: with one of our own gists, or else with a clause of its own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..text.listed import stems
from ..text.markup import strip_markup
from .gists import load_gists
from .wording import one_line

# A gist fits from this score on. It is its cosine with the group, less what the next line takes.
_FITS = 0.6
# For a word that none of the statements has, as in "cold pizza" for cold soup.
_UNSAID = 0.15
# A word is said enough when this share of the statements has it.
_SAID = 0.15
# For each doubling of a gist's count, since a common wording is a plain one.
_COMMON = 0.015
_CANDIDATES = 40
_TYPICAL = 200
_SHORT = range(2, 9)
_WORD = re.compile(r"[^\W\d_]+")
_PLAIN = re.compile(r"[^\W_][\w '’&/-]*")


class Name(NamedTuple):
    text: str
    # Whether it is a gist, and so holds no reviewer's words.
    is_ours: bool


class Namer:
    def __init__(self, texts: Sequence[str]) -> None:
        """`texts` are all the statements, which show what words are names."""
        self._texts, self._gists = texts, load_gists()
        self._vectors = self._gists.meanings.vectors()

    def name(self, typical: Sequence[str], centre: np.ndarray, kind: str) -> Name:
        """For the statements `typical` of a `kind`, whose mean vector is `centre`."""
        gist, score = self._best_gist(typical, centre, kind)
        clause = None if score >= _FITS else next(self.short_clauses(typical), None)
        return Name(clause, False) if clause else Name(gist, True)

    def short_clauses(self, typical: Sequence[str]) -> Iterator[str]:
        """Those of the typical half that are a few plain words and name nobody."""
        for text in typical[: min(len(typical) // 2 + 1, _TYPICAL)]:
            clause = plain(text).strip(".,!?…;:- ")
            is_short = len(clause.split()) in _SHORT and _PLAIN.fullmatch(clause)
            if is_short and all(map(self._is_ordinary, _WORD.findall(clause))):
                yield re.sub(r"\bi\b", "I", clause.lower())

    def _best_gist(
        self, typical: Sequence[str], centre: np.ndarray, kind: str
    ) -> tuple[str, float]:
        gists = self._gists
        spread = typical[:: len(typical) // _TYPICAL + 1]
        said = Counter(stem for text in spread for stem in set(stems(text)))
        cosines = np.where(gists.kinds == kind, self._vectors @ centre, -1)

        def score(i: int) -> float:
            shares = [said[stem] / len(spread) for stem in stems(gists.names[i]) if len(stem) > 2]
            unsaid = sum(max(1 - share / _SAID, 0) for share in shares)
            return cosines[i] - _UNSAID * unsaid + _COMMON * np.log2(gists.counts[i])

        best = max(np.argsort(-cosines, kind="stable")[:_CANDIDATES], key=score)
        return gists.names[best], score(best)

    def _is_ordinary(self, word: str) -> bool:
        """Whether it is a word of our gists, or one that reviewers seldom give a capital."""
        lower = word.lower()
        small, capital = self._spellings[lower], self._spellings[lower.title()]
        return len(lower) < 3 or lower in self._our_words or small >= max(2, 2 * capital)

    @cached_property
    def _our_words(self) -> set[str]:
        return set(_WORD.findall(" ".join(self._gists.names)))

    @cached_property
    def _spellings(self) -> Counter[str]:
        """A first word's capital says nothing."""
        return Counter(word for text in self._texts for word in _WORD.findall(text)[1:])


def plain(text: str) -> str:
    return one_line(strip_markup(text), len(text) + 1)


def different(texts: Iterable[str], count: int) -> tuple[str, ...]:
    """The first `count` that differ in their words."""
    kept: dict[tuple[str, ...], str] = {}
    for text in texts:
        kept.setdefault(tuple(_WORD.findall(text.lower())), text)
        if len(kept) == count:
            break
    return tuple(kept.values())
