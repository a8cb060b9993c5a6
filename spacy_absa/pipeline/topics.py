"""Places statements under the user's own topics: by a listed word, or else by meaning."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import spacy
from spacy.language import Language
from spacy.util import minibatch
from thinc.api import Model

from ..ml.batch import Sentence
from ..ml.bundle import MULTILINGUAL, build_bundled
from ..ml.meanings import TOPICS_SHARE, Meanings, read_clauses
from ..text.cleaning import clean_review
from ..text.listed import ListedWords
from ..text.quotes import Quote
from ..text.topics import Topics
from .inputs import from_cleaned

# A statement joins its nearest topic when it is this similar to it.
MIN_SIMILARITY = 0.39
_BATCH = 2000


@cache
def vector_model(multilingual: bool) -> Model:
    """The model that reads saved statements again."""
    return build_bundled(int8=True, lr_scale=1.0, name=MULTILINGUAL if multilingual else None)


@cache
def _english() -> Language:
    return spacy.blank("en")


def read_quotes(quotes: Sequence[Quote], model: Model | None = None) -> Meanings:
    """What each of one or more quotes is about, by default from the bundled model."""
    places = {quote: place for place, quote in enumerate(dict.fromkeys(quotes))}
    parts = []
    for some in minibatch(places, _BATCH):
        with _english().memory_zone():
            parts.append(read_clauses(model or vector_model(False), [*map(_sentence, some)]).rows)
    return Meanings(np.concatenate(parts)[[places[quote] for quote in quotes]])


def _sentence(quote: Quote) -> Sentence:
    if not (cleaned := clean_review(quote.text)).text:
        return _sentence(Quote("?"))
    text = from_cleaned(quote.text, cleaned, _english().make_doc(cleaned.text), reads_text=True)
    text.aspects = [quote.aspect] if quote.aspect and text.token_range(*quote.aspect) else []
    sentences = text.sentences()
    sentence = next((each for each in sentences if each.aspects), sentences[0])
    sentence.aspects = sentence.aspects or [(0, len(sentence))]
    return sentence


class TopicPlacer:
    def __init__(self, topics: Topics, model: Model | None = None) -> None:
        self._names, self._model, self._listed = list(topics), model, ListedWords(topics)
        phrases = [[name, *examples] for name, examples in topics.items()]
        self._firsts = np.cumsum([0, *map(len, phrases)])[:-1]
        meanings = read_quotes([Quote(text) for own in phrases for text in own], model)
        self.size, self._examples = meanings.rows.shape[1], meanings.vectors(TOPICS_SHARE)
        centres = np.add.reduceat(self._examples, self._firsts)
        self._centres = centres / np.linalg.norm(centres, axis=1, keepdims=True)

    def place(self, quotes: Sequence[Quote], meanings: Meanings | None = None) -> list[str | None]:
        """Without their `meanings`, the model reads the quotes that have no listed word."""
        topics = [self._by_words(quote) for quote in quotes]
        if rest := [i for i, topic in enumerate(topics) if topic is None]:
            own = (
                meanings[rest] if meanings else read_quotes([quotes[i] for i in rest], self._model)
            )
            for i, topic in zip(rest, self._by_meaning(own), strict=True):
                topics[i] = topic
        return topics

    def _by_words(self, quote: Quote) -> str | None:
        rest = quote.text
        for start, end in quote.others:
            rest = rest[:start] + " " * (end - start) + rest[end:]
        aspect = quote.aspect and clean_review(quote.text[slice(*quote.aspect)]).text
        return self._listed.topic_of(aspect, clean_review(rest).text)

    def _by_meaning(self, meanings: Meanings) -> Iterator[str | None]:
        for first in range(0, len(meanings), _BATCH):
            some = meanings[first : first + _BATCH].vectors(TOPICS_SHARE)
            # Half to the nearest example, and half to what the examples have in common.
            nearest = np.maximum.reduceat(some @ self._examples.T, self._firsts, axis=1)
            scores = (nearest + some @ self._centres.T) / 2
            for best, score in zip(scores.argmax(1), scores.max(1), strict=True):
                yield self._names[best] if score >= MIN_SIMILARITY else None
