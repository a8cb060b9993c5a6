"""The user's own topics, and which aspects belong to each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..files.text import read_text
from ..text.spellings import spelling_keys
from .saved import one_line

# An aspect joins a topic when it is this similar to it.
MIN_SIMILARITY = 0.3

# One vector of length 1 for each phrase.
Embed = Callable[[Sequence[str]], np.ndarray]


@dataclass(frozen=True)
class Topic:
    name: str
    # The name is the first.
    examples: list[str]


def read_topics(path: Path) -> list[Topic]:
    """One topic a line, as in `Service: staff, waiter`. A name given twice is one topic."""
    topics: dict[str, Topic] = {}
    owners: dict[str, str] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (line := line.strip()) or line.startswith("#"):
            continue
        name, colon, rest = line.replace("：", ":").partition(":")
        name = one_line(name.strip("\"' "))
        if not name or not colon:
            raise ValueError(
                f"{path}, line {number}: write a topic's name, a colon and a few example words, "
                "as in 'Service: staff, waiter'."
            )
        topic = topics.setdefault(name.casefold(), Topic(name, [name]))
        for example in filter(None, (word.strip("\"'[] ") for word in re.split(r"[,;\t]", rest))):
            if (owner := owners.setdefault(example.casefold(), topic.name)) != topic.name:
                raise ValueError(
                    f"{path}, line {number}: {example!r} is already an example of {owner!r}."
                )
            topic.examples.append(example)
    if not topics:
        raise ValueError(f"{path} has no topics. Write one a line, as in 'Service: staff, waiter'.")
    return list(topics.values())


@dataclass(frozen=True)
class TopicMatcher:
    topics: list[Topic]
    embed: Embed

    def match(self, aspects: Sequence[str]) -> list[str | None]:
        """Each aspect's topic: by its words where they are an example, and else by meaning."""
        if not aspects:
            return []
        pairs = zip(self._by_words(aspects), self._by_meaning(aspects), strict=True)
        return [by_words or by_meaning for by_words, by_meaning in pairs]

    def _by_words(self, aspects: Sequence[str]) -> list[str | None]:
        """An English phrase names its thing last: "breakfast staff" are staff."""
        endings = [_endings(aspect) for aspect in aspects]
        # An example outranks another topic's name.
        examples = [(topic.name, topic.name) for topic in self.topics]
        examples += [(word, topic.name) for topic in self.topics for word in topic.examples[1:]]
        keys = spelling_keys({*dict(examples), *(ending for each in endings for ending in each)})
        owners = {keys[word]: name for word, name in examples}
        return [next(filter(None, (owners.get(keys[e]) for e in each)), None) for each in endings]

    def _by_meaning(self, aspects: Sequence[str]) -> list[str | None]:
        vectors = self.embed(aspects)
        scores = np.stack([_similarity(vectors, self.embed(t.examples)) for t in self.topics], 1)
        return [
            self.topics[best].name if score >= MIN_SIMILARITY else None
            for best, score in zip(scores.argmax(1), scores.max(1), strict=True)
        ]


def _endings(aspect: str) -> list[str]:
    words = re.split(r" (?:of|in|at|on|for|with|from) ", aspect)[0].split()
    return [aspect, *(" ".join(words[start:]) for start in range(len(words)))]


def _similarity(vectors: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """Half to the nearest example, and half to what the examples have in common."""
    centre = examples.mean(0)
    centre /= max(float(np.linalg.norm(centre)), 1e-9)
    return ((vectors @ examples.T).max(1) + vectors @ centre) / 2
