"""Places statements under the user's own topics: by a listed word, or else by meaning."""

from collections.abc import Sequence

import numpy as np
from thinc.api import Model

from ..ml.batch import NO_TOPIC
from ..ml.meanings import Meanings, unit
from ..ml.model import topics_of
from ..ml.usual_points import usual_points
from ..nn.marks import SIDES
from ..text.cleaning import clean_review
from ..text.listed import ListedWords
from ..text.quotes import Quote
from ..text.terms import Coverage
from ..text.topics import Topics, phrases_of
from .alone import read_quotes, read_sides, vector_model

# How similar a statement must be to a broad topic, such as "Parking", and to a narrow one, such as
# "Stuck on the loading screen". Chosen on the dev sets of benchmarks/topics.py and problems.py.
MIN_BROAD, MIN_NARROW = 0.36, 0.52
# For a broad topic, so much of a vector's squared length goes to the model's own topics.
_TOPICS_SHARE = 0.45
# A statement is no part of a broad topic if it is this much nearer to a subject that the user left
# out, as "great location" is nearer to location than to parking.
_RIVALS_LEAD = 0.25
# For a narrow topic, a statement gains so much by having its words. It loses so much of its cosine
# with the nearest usual point, since the plainest statements are near to many topics.
_WORDS, _CROWDING = 0.3, 0.3
# A vector hardly tells "tasty food" from "bad food", so the wrong side costs a narrow topic this.
_WRONG_SIDE = 0.2
# A phrase is a complaint, or praise, from these chances on. A mere subject often sounds good.
_SURE_SIDES = (0.6, 0.9)
_BATCH = 2000


class TopicPlacer:
    def __init__(self, topics: Topics, model: Model | None = None) -> None:
        """`model` must be the one that gives the statements' meanings."""
        self._model = model = model or vector_model(False)
        self._names, self._listed = list(topics), ListedWords(topics)
        by_topic = [phrases_of(name, examples) for name, examples in topics.items()]
        phrases = [Quote(text) for texts in by_topic for text in texts]
        self._firsts = np.cumsum([0, *map(len, by_topic)])[:-1]
        self._phrases = read_quotes(phrases, model)
        texts, self._usual = [phrase.text for phrase in phrases], usual_points()
        self._drawn = self._usual.fit(texts, self._phrases.vectors()).vectors
        self._coverage = Coverage(texts, self._usual.weight)
        # How many bytes the meanings of this model have.
        self.size = self._phrases.rows.shape[1]
        subjects = (name.split(" and ") for name in topics_of(model) if name != NO_TOPIC)
        rivals = [Quote(each) for own in subjects for each in own] or phrases
        self._rivals = read_quotes(rivals, model).vectors(_TOPICS_SHARE)
        sides = read_sides(phrases, model) >= _SURE_SIDES
        is_long = np.array([len(phrase.text.split()) > 1 for phrase in phrases])
        self._is_narrow = _narrow(sides[:, 0] | sides[:, 1], is_long, self._firsts)
        votes = np.add.reduceat(sides[:, 0].astype(int) - sides[:, 1], self._firsts)
        self._wrong_sides = np.where(votes > 0, SIDES[1], np.where(votes < 0, SIDES[0], "none"))

    def place(self, quotes: Sequence[Quote], meanings: Meanings | None = None) -> list[str | None]:
        """Without their `meanings`, the model reads the quotes that have no listed word."""
        topics = [self._by_words(quote) for quote in quotes]
        rest = [i for i, topic in enumerate(topics) if topic is None]
        for first in range(0, len(rest), _BATCH):
            some = rest[first : first + _BATCH]
            own = [quotes[i] for i in some]
            read = meanings[some] if meanings else read_quotes(own, self._model)
            for i, place in zip(some, self._by_meaning(own, read), strict=True):
                if place >= 0 and self._names[place] != self._false_friend(quotes[i]):
                    topics[i] = self._names[place]
        return topics

    def _false_friend(self, quote: Quote) -> str | None:
        start = quote.aspect[0] if quote.aspect else 0
        return self._listed.false_friend(_aspect(quote), quote.text[:start])

    def _by_words(self, quote: Quote) -> str | None:
        rest = quote.text
        for start, end in quote.others:
            rest = rest[:start] + " " * (end - start) + rest[end:]
        return self._listed.topic_of(_aspect(quote), clean_review(rest).text)

    def _by_meaning(self, quotes: Sequence[Quote], meanings: Meanings) -> np.ndarray:
        """The index of each one's topic, or -1. A narrow topic comes before a broad one."""
        narrow = self._by_point(quotes, meanings) if self._is_narrow.any() else np.array(-1)
        return np.where(narrow >= 0, narrow, self._by_subject(meanings))

    def _by_point(self, quotes: Sequence[Quote], meanings: Meanings) -> np.ndarray:
        texts = [quote.text for quote in quotes]
        fits = self._usual.fit(texts, meanings.vectors())
        wrong = np.array([[quote.polarity] for quote in quotes]) == self._wrong_sides
        scores = self._scores(fits.vectors, self._drawn)[0] - _WRONG_SIDE * wrong
        scores += _WORDS * np.maximum.reduceat(self._coverage.of(texts), self._firsts, axis=1)
        scores -= _CROWDING * fits.nearest[:, None]
        return _best(scores, self._is_narrow & (scores >= MIN_NARROW))

    def _by_subject(self, meanings: Meanings) -> np.ndarray:
        vectors = meanings.vectors(_TOPICS_SHARE)
        scores, nearest = self._scores(vectors, self._phrases.vectors(_TOPICS_SHARE))
        rivals = (vectors @ self._rivals.T).max(1, keepdims=True)
        fits = ~self._is_narrow & (scores >= MIN_BROAD) & (nearest >= rivals - _RIVALS_LEAD)
        return _best(scores, fits)

    def _scores(self, vectors: np.ndarray, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Half goes to a topic's nearest phrase, which is also given, and half to their centre."""
        nearest = np.maximum.reduceat(vectors @ phrases.T, self._firsts, axis=1)
        return (nearest + vectors @ unit(np.add.reduceat(phrases, self._firsts)).T) / 2, nearest


def _aspect(quote: Quote) -> str | None:
    return quote.aspect and clean_review(quote.text[slice(*quote.aspect)]).text


def _narrow(is_verdict: np.ndarray, is_long: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Whether each topic is one point: its name, or most examples, are verdicts of several words.

    The flags are those of every phrase. Each topic's start at its name, at one of `firsts`.
    """
    is_point = is_verdict & is_long
    shares = np.add.reduceat(is_point.astype(int), firsts) / np.diff([*firsts, len(is_point)])
    narrow = is_point[firsts] | (shares > 0.6)
    # In a list of points, "Dark mode" and "Overpriced" are points too.
    return narrow | ((is_verdict | is_long)[firsts] & (narrow.mean() > 0.5))


def _best(scores: np.ndarray, fits: np.ndarray) -> np.ndarray:
    return np.where(fits.any(1), np.where(fits, scores, -np.inf).argmax(1), -1)
