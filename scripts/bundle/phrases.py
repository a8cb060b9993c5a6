"""Bare words and phrases, such as users give for their topics. They teach no verdict."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language

from spacy_absa.ml.batch import Gold, Sentence, Target
from spacy_absa.nn.tagging import UNKNOWN
from spacy_absa.pipeline.sentences import to_sentences
from spacy_absa.training.corpus.records import LabelledText

from ..fetch import fetch
from .meanings import Meanings
from .pool import real_sentences
from .reviews import rows_of
from .standoff import TOPICS

COMMON_WORDS = 7000
MOST_CHARACTERS = 120
# OpineDB's attributes that lie within one of our topics.
_HOTEL_TOPICS = {
    "food": "food",
    "general": "overall",
    "location": "location",
    "room -> bed": "comfort",
    "room -> cleanliness": "clean",
    "room -> quietness": "noise",
    "room -> size": "size",
    "safety": "safety",
    "staff": "staff",
    "value": "price",
}


class Phrase(NamedTuple):
    text: str
    topics: dict[str, float]
    meaning: np.ndarray

    def to_sentence(self, nlp: Language) -> Sentence:
        doc = nlp.make_doc(self.text)
        whole, unknown = (0, len(doc)), [UNKNOWN] * len(doc)
        (sentence,) = to_sentences(doc, [whole])
        target = Target(whole, whole, [], unknown, self.topics, self.meaning, {})
        sentence.gold = Gold(unknown, unknown, unknown, [target], [])
        return sentence


def phrases(texts: list[LabelledText], meanings: Meanings) -> list[Phrase]:
    """The commonest words, and the texts' aspects, opinions and gists with their topics."""
    words = Counter(
        word for real in real_sentences().values() for word in re.findall(r"[a-z]{3,}", real.text)
    )
    topics: dict[str, Counter] = defaultdict(Counter)
    topics.update((w, Counter()) for w, _ in words.most_common(COMMON_WORDS) if w not in STOP_WORDS)
    for text in texts:
        for label in text.labels:
            topics[text.text[label.start : label.end].lower()][label.topic] += 1
        for label in text.statements:
            if label.gist:
                topics[label.gist][label.topic] += 1
        for label in text.unnamed or ():
            for start, end in label.opinions or ():
                topics[text.text[start:end].lower()][label.topic] += 1
    for line in fetch("opinedb/attributes_train.txt").read_text("utf-8").splitlines()[::4]:
        phrase, attribute = line.split("\t")
        if attribute in _HOTEL_TOPICS:
            topics[phrase.lower()][TOPICS[_HOTEL_TOPICS[attribute]]] += 1
    topics.update((name.lower(), Counter([name])) for name in TOPICS.values())
    vectors = meanings.of_phrases(list(topics))
    return [
        Phrase(phrase, {topic: n / counts.total() for topic, n in counts.items()}, vector)
        for (phrase, counts), vector in zip(topics.items(), vectors, strict=True)
    ]


def rewordings(meanings: Meanings) -> list[Phrase]:
    """Messages that people sorted under a narrow heading, each with that heading's vector."""
    banking = rows_of("banking77/train.csv")[::4]
    pairs = [(row["text"], row["category"].replace("_", " ")) for row in banking]
    judged = rows_of("app_search/judgements.csv")
    pairs += [(row["text"], row["query"]) for row in judged if row["relevant"] == "Y"]
    pairs = [(" ".join(text.split()), name) for text, name in pairs if len(text) <= MOST_CHARACTERS]
    vectors = meanings.of_phrases([name for _, name in pairs])
    return [Phrase(text, {}, vector) for (text, _), vector in zip(pairs, vectors, strict=True)]
