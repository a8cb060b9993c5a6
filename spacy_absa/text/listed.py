"""Finds the words that a user lists for topics in a statement, however they are inflected."""

import re
from functools import lru_cache

from .english import UNRELATED_ACTIONS
from .spellings import spelling_keys
from .topics import Topics

_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r" (?:of|in|at|on|for|with|from) ", re.IGNORECASE)
_ACTION = re.compile(r"...ings?$")
_BEFORE_VERB = re.compile(r"(?:\b(?:to|can|could|cannot|not|I|we|you)|n['’]t)\s+$", re.IGNORECASE)
_MAX_WORDS = 8


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    from simplemma import lemmatize

    lemma = lemmatize(word, lang="en").lower()
    return spelling_keys([lemma])[lemma]


def stems(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(text.lower())]


def _nouns(text: str) -> list[str]:
    """As `stems`, but a park is not parking, and a book is not a booking."""
    words = _WORD.findall(text.lower())
    return [word.removesuffix("s") if _ACTION.search(word) else stem(word) for word in words]


class ListedWords:
    def __init__(self, topics: Topics) -> None:
        # An example outranks another topic's name. Joined, "wi-fi" is "wifi".
        phrases = [(name, name) for name in topics]
        phrases += [(example, name) for name, examples in topics.items() for example in examples]
        self._exact = {phrase.casefold(): name for phrase, name in phrases}
        self._by_stems = {"".join(stems(phrase)): name for phrase, name in phrases}
        self._by_nouns = {"".join(_nouns(phrase)): name for phrase, name in phrases}
        self._by_nouns.pop("", None)
        self._longest = max(_MAX_WORDS, *(len(stems(phrase)) for phrase, _ in phrases))

    def false_friend(self, aspect: str | None, before: str) -> str | None:
        """The topic that only sounds like the aspect, as Parking does to a park.

        The text `before` the aspect may show that it is a verb, as in "nowhere to park".
        """
        if _BEFORE_VERB.search(before):
            return None
        return self._by_nouns.get(UNRELATED_ACTIONS.get(" ".join(_nouns(aspect or "")), ""))

    def topic_of(self, aspect: str | None, rest: str) -> str | None:
        """`rest` is the clause without any other aspect. The aspect's own words come first."""
        if aspect:
            # An English phrase names its thing last: "breakfast staff" are staff.
            head = _nouns(_QUALIFIER.split(aspect)[0])
            keys = ["".join(_nouns(aspect)), *("".join(head[i:]) for i in range(len(head)))]
            owners = [self._exact.get(aspect.casefold()), *map(self._by_nouns.get, keys)]
            if owner := next(filter(None, owners), None):
                return owner
        words, nouns, named = stems(rest), _nouns(rest), _nouns(aspect or "")
        for length in range(min(self._longest, len(words)), 0, -1):
            for start in range(len(words) - length + 1):
                if length == 1 and nouns[start] in named:
                    owner = self._by_nouns.get(nouns[start])
                else:
                    owner = self._by_stems.get("".join(words[start : start + length]))
                if owner:
                    return owner
        return None
