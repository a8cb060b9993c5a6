"""Names a group of statements: with one of our own gists, a clause of its own, or its subject."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..ml.usual_points import REQUEST
from ..text.english import DEPENDENT_STARTS, LINKS, NEGATIONS, OPEN_ENDS, words
from ..text.markup import strip_markup
from .gists import load_gists
from .shared_words import SHARED, SharedWords, Words, claims
from .wording import one_line

# A gist fits from this score on: its cosine with the group, less `_UNSAID` for each of its words.
_FITS, _FITS_LOOSELY = 0.7, 0.55
# For a word that no statement has, as in "cold pizza" for cold soup. It falls to nothing for a
# word that the share `_SAID` of them have.
_UNSAID, _SAID = 0.25, 0.4
# The cosine from which two gists are one point. "Runs small" and "runs large" have nearly this.
_SYNONYMS = 0.92
# For each doubling of a gist's count, since a common wording is a plain one.
_COMMON = 0.015
# A problem has at least this share of the uses of its subject. That rules out "app" or "place".
_OWN_SUBJECT = 0.3
# So many complaints that share one word and no verdict are a ragbag.
_MANY = 15
_CANDIDATES = 40
_TYPICAL = 60
_SHORT = range(2, 9)
_WORD = re.compile(r"[^\W\d_]+")
_PLAIN = re.compile(r"[^\W_][\w '’&/-]*")
_BREAK = re.compile(rf"[,;:!?()…]|\.(?!\w)| - |\b(?:{'|'.join(sorted(LINKS))})\b", re.IGNORECASE)
_OPENER = re.compile(r"^(?:the|an?|my|our|their|this|(?:I|it)(?= \S+ \S)) ")


class _Bar(NamedTuple):
    """What a clause needs to be a name."""

    # Of the statements, those that must have its verdict.
    share: float
    # The most that it may lose for words that few of them have.
    cost: float


# A clause that clears the first may beat a gist. One that clears the second beats a mere subject.
_CLOSE, _LOOSE = _Bar(_SAID, 0.18), _Bar(0.18, 0.3)


class Name(NamedTuple):
    text: str
    # Whether it is one of our gists, whole, and so may be shared. Any word may be a person's name.
    is_ours: bool
    # The statements' polarity, or `REQUEST`.
    kind: str


class Namer:
    def __init__(self, texts: Sequence[str]) -> None:
        """`texts` are all the statements, which show what words are names."""
        self._texts, self._gists = texts, load_gists()
        self._vectors = self._gists.meanings.vectors()
        self._places = {name: place for place, name in enumerate(self._gists.names)}

    def names(self, typical: Sequence[Words], centre: np.ndarray, kind: str) -> Iterator[Name]:
        """For the statements `typical` of a `kind`, with their mean vector. The best comes first.

        There are none if they have nothing in common that a name could say.
        """
        said = SharedWords(typical)
        gist, score = self._best_gist(said, centre, kind)
        clause = self._best_clause(said, typical, _CLOSE)
        more = len(claims(clause) & said.shared()) - len(claims(gist))
        if score >= _FITS and (not clause or more < 1 + (len(claims(gist)) > 1)):
            yield Name(gist, True, kind)
        if clause:
            yield Name(clause, False, kind)
        if kind != "positive" and (clause := self._best_clause(said, typical, _LOOSE)):
            yield Name(clause, False, kind)
        if kind != REQUEST and (subject := self._subject(typical, said)):
            uses = min(self._spellings[w] + self._spellings[w.title()] for w in subject.split())
            if kind == "positive":
                yield Name(f"good {subject}", False, kind)
            elif len(typical) >= _OWN_SUBJECT * uses and (" " in subject or len(typical) < _MANY):
                yield Name(f"problems with {subject}", False, kind)
        elif score >= _FITS_LOOSELY:
            yield Name(gist, True, kind)

    def says_the_same(self, one: Name, other: Name) -> bool:
        if one.text == other.text or one.kind != other.kind:
            return one.text == other.text
        first, second = self._places.get(one.text), self._places.get(other.text)
        both = first is not None and second is not None
        return both and self._vectors[first] @ self._vectors[second] >= _SYNONYMS

    def short_clauses(self, typical: Sequence[str]) -> Iterator[str]:
        """Those of the typical half that are a few plain words and name nobody."""
        return self._fit_to_show(map(plain, typical[: min(len(typical) // 2 + 1, _TYPICAL)]))

    def _fit_to_show(self, texts: Iterable[str]) -> Iterator[str]:
        for text in texts:
            clause = text.strip(".,!?…;:- ")
            is_short = len(clause.split()) in _SHORT and _PLAIN.fullmatch(clause)
            if is_short and all(map(self._is_ordinary, _WORD.findall(clause))):
                yield re.sub(r"\bi\b", "I", clause.lower())

    def _best_clause(self, said: SharedWords, typical: Sequence[Words], bar: _Bar) -> str:
        """The one that says most of what the statements share, and little else. It may be empty."""
        parts = (part for each in typical[:_TYPICAL] for part in _verdicts(each))
        common = said.shared(min(bar.share, SHARED))
        scores = {
            clause: sum(map(said.share, sorted(own))) / 2 - cost - len(clause) / 1000
            for clause in self._fit_to_show(parts)
            if len(own := claims(clause) & common) >= 2
            and max(map(said.share, own)) > 0.5
            and any(said.is_verdict(term) and said.share(term) >= bar.share for term in own)
            and (cost := _cost(clause, said)) <= bar.cost
        }
        return _OPENER.sub("", max(scores, key=scores.__getitem__, default=""))

    def _best_gist(self, said: SharedWords, centre: np.ndarray, kind: str) -> tuple[str, float]:
        names, kinds, counts, _ = self._gists
        cosines = np.where(kinds == kind, self._vectors @ centre, -1)
        scores = {
            names[i]: cosines[i] - _cost(names[i], said) + _COMMON * np.log2(counts[i])
            for i in np.argsort(-cosines, kind="stable")[:_CANDIDATES]
        }
        return max(scores.items(), key=lambda item: item[1])

    def _subject(self, typical: Sequence[Words], said: SharedWords) -> str | None:
        """The commonest aspect, or else word of one, that most of the statements have."""
        wholes = [" ".join(_WORD.findall(each.aspect.lower())) for each in typical]
        counts = Counter([*wholes, *(word for whole in wholes for word in whole.split())])
        common = sorted(dict(counts.most_common(6)), key=lambda text: -len(claims(text)))
        for text in filter(claims, common):
            is_shared = all(said.share(term) > 0.5 for term in claims(text))
            if is_shared and all(map(self._is_ordinary, text.split())):
                return _OPENER.sub("", text)
        return None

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


def _cost(name: str, said: SharedWords) -> float:
    """What a name loses for the words that few of the statements have."""
    return _UNSAID * sum(max(1 - said.share(term) / _SAID, 0) for term in sorted(claims(name)))


def _verdicts(statement: Words) -> Iterator[str]:
    """Its parts that can stand alone: they hold its verdict, and are not cut off at either end."""
    parts = _BREAK.split(plain(statement.text))
    for part in filter(None, map(str.strip, parts)):
        own = words(part)
        is_verdict = not {*words(statement.opinions), *NEGATIONS}.isdisjoint(own)
        is_whole = own and own[0] not in DEPENDENT_STARTS and own[-1] not in OPEN_ENDS
        if is_whole and (is_verdict or len(parts) == 1 and len(own) > 3 and own[0] != "i"):
            yield part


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
