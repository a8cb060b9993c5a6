"""Names a group of statements: with one of our own gists, a clause of its own, or its subject."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..text.english import BARE_VERDICTS, MILD_WORDS
from ..text.listed import stems
from ..text.markup import strip_markup
from .gists import REQUEST, load_gists
from .wording import one_line

# A gist fits from this score on: its cosine with the group, less `_UNSAID` for each of its words.
_FITS, _FITS_LOOSELY = 0.7, 0.45
# For a word that no statement has, as in "cold pizza" for cold soup. It falls to nothing for a
# word that the share `_SAID` of them have.
_UNSAID, _SAID = 0.25, 0.4
# A clause fits if it loses no more than this.
_CLAUSE_FITS = 0.15
# The cosine from which two gists are one point. "Runs small" and "runs large" have nearly this.
_SYNONYMS = 0.92
# For each doubling of a gist's count, since a common wording is a plain one.
_COMMON = 0.015
_CANDIDATES = 40
_TYPICAL = 200
_SHORT = range(2, 9)
_WORD = re.compile(r"[^\W\d_]+")
_PLAIN = re.compile(r"[^\W_][\w '’&/-]*")


class Name(NamedTuple):
    text: str
    # Whether it is one of our gists, whole, and so may be shared. Any word may be a person's name.
    is_ours: bool
    # The statements' polarity, or `REQUEST`.
    kind: str

    @property
    def is_broad(self) -> bool:
        """Whether it has a subject and does not say what about it, as "poor staff"."""
        return len(_claims(self.text)) == 1 and not BARE_VERDICTS.isdisjoint(stems(self.text))


class Namer:
    def __init__(self, texts: Sequence[str]) -> None:
        """`texts` are all the statements, which show what words are names."""
        self._texts, self._gists = texts, load_gists()
        self._vectors = self._gists.meanings.vectors()
        self._places = {name: place for place, name in enumerate(self._gists.names)}

    def name(
        self, typical: Sequence[str], aspects: Sequence[str], centre: np.ndarray, kind: str
    ) -> Name | None:
        """For the statements `typical` of a `kind`, with their `aspects` and their mean vector.

        None if they have nothing in common that a name could say.
        """
        said = _Said(typical[:: len(typical) // _TYPICAL + 1])
        gist, score = self._best_gist(said, centre, kind)
        clauses = islice(self.short_clauses(typical), _CANDIDATES)
        clause = min(clauses, key=said.cost, default="")
        words = len(_claims(clause)) if said.cost(clause) <= _CLAUSE_FITS else 0
        if score >= _FITS and words < len(_claims(gist)) + 2:
            return Name(gist, True, kind)
        if words >= 2:
            return Name(clause, False, kind)
        if kind != REQUEST and (subject := self._subject(aspects, said)):
            form = "good {}" if kind == "positive" else "problems with {}"
            return Name(form.format(subject), False, kind)
        if clause and said.most() >= _SAID:
            return Name(clause, False, kind)
        return Name(gist, True, kind) if score >= _FITS_LOOSELY else None

    def says_the_same(self, one: Name, other: Name) -> bool:
        if one.text == other.text or one.kind != other.kind:
            return one.text == other.text
        if _claims(one.text) == _claims(other.text) != frozenset():
            return True
        first, second = self._places.get(one.text), self._places.get(other.text)
        both = first is not None and second is not None
        return both and self._vectors[first] @ self._vectors[second] >= _SYNONYMS

    def short_clauses(self, typical: Sequence[str]) -> Iterator[str]:
        """Those of the typical half that are a few plain words and name nobody."""
        for text in typical[: min(len(typical) // 2 + 1, _TYPICAL)]:
            clause = plain(text).strip(".,!?…;:- ")
            is_short = len(clause.split()) in _SHORT and _PLAIN.fullmatch(clause)
            if is_short and all(map(self._is_ordinary, _WORD.findall(clause))):
                yield re.sub(r"\bi\b", "I", clause.lower())

    def _best_gist(self, said: "_Said", centre: np.ndarray, kind: str) -> tuple[str, float]:
        names, kinds, counts, _ = self._gists
        cosines = np.where(kinds == kind, self._vectors @ centre, -1)
        scores = {
            names[i]: cosines[i] - said.cost(names[i]) + _COMMON * np.log2(counts[i])
            for i in np.argsort(-cosines, kind="stable")[:_CANDIDATES]
        }
        return max(scores.items(), key=lambda item: item[1])

    def _subject(self, aspects: Sequence[str], said: "_Said") -> str | None:
        """A word of the `aspects` that most of the statements have."""
        words = Counter(word for aspect in aspects for word in _WORD.findall(aspect.lower()))
        common = (word for word, _ in words.most_common(3) if _claims(word))
        return next((w for w in common if said.share(w) > 0.5 and self._is_ordinary(w)), None)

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


class _Said:
    """How many of some statements have each word."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = Counter(stem for text in texts for stem in set(stems(text)))
        self._shares = {stem: count / len(texts) for stem, count in counts.items()}

    def share(self, word: str) -> float:
        return self._shares.get("".join(stems(word)), 0)

    def most(self) -> float:
        return max((n for stem, n in self._shares.items() if stem not in MILD_WORDS), default=0)

    def cost(self, name: str) -> float:
        """What a name loses for the words that few of the statements have."""
        lacks = {stem: max(1 - self._shares.get(stem, 0) / _SAID, 0) for stem in stems(name)}
        return _UNSAID * sum(n / 3 if stem in MILD_WORDS else n for stem, n in lacks.items())


@lru_cache(maxsize=4096)
def _claims(name: str) -> frozenset[str]:
    return frozenset(stems(name)) - MILD_WORDS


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
