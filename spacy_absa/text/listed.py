"""Finds the words that a user lists for topics in a statement, however they are inflected."""

import re
from functools import lru_cache

from .spellings import spelling_keys
from .topics import Topics

_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r" (?:of|in|at|on|for|with|from) ", re.IGNORECASE)
_MAX_WORDS = 8


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    from simplemma import lemmatize

    lemma = lemmatize(word, lang="en").lower()
    return spelling_keys([lemma])[lemma]


def stems(text: str) -> list[str]:
    return [_stem(word) for word in _WORD.findall(text.lower())]


class ListedWords:
    def __init__(self, topics: Topics) -> None:
        # An example outranks another topic's name. Joined, "wi-fi" is "wifi".
        phrases = [(name, name) for name in topics]
        phrases += [(example, name) for name, examples in topics.items() for example in examples]
        self._exact = {phrase.casefold(): name for phrase, name in phrases}
        self._owners = {"".join(stems(phrase)): name for phrase, name in phrases}
        self._owners.pop("", None)
        self._longest = max(_MAX_WORDS, *(len(stems(phrase)) for phrase, _ in phrases))

    def topic_of(self, aspect: str | None, rest: str) -> str | None:
        """`rest` is the clause without any other aspect. The aspect's own words come first."""
        if aspect:
            # An English phrase names its thing last: "breakfast staff" are staff.
            head = stems(_QUALIFIER.split(aspect)[0])
            keys = ["".join(stems(aspect)), *("".join(head[i:]) for i in range(len(head)))]
            owners = [self._exact.get(aspect.casefold()), *map(self._owners.get, keys)]
            if owner := next(filter(None, owners), None):
                return owner
        words = stems(rest)
        for length in range(min(self._longest, len(words)), 0, -1):
            for start in range(len(words) - length + 1):
                if owner := self._owners.get("".join(words[start : start + length])):
                    return owner
        return None
