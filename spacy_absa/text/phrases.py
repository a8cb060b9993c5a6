"""Where a quote may start and end. `words` are a sentence's tokens, in lower case."""

import re
from collections.abc import Sequence, Set
from itertools import pairwise

from . import english

Range = tuple[int, int]

_STOPS = re.compile(r"[\s.,;:!…。！，]+")
_PUNCTUATION = re.compile(r"""[\s.,;:!?…。！，'"“”‘’/_*–—-]+|[()\[\]]""")
# In log odds, as a tagger's scores are.
BETWEEN_WORDS, AFTER_AN_OPEN_END = 3.0, 9.0


def break_costs(words: Sequence[str]) -> list[float]:
    """For each of `words`, how much speaks against a clause that starts or ends just before it."""
    costs = [0.0] * len(words)
    for i, (before, after) in enumerate(pairwise(words), 1):
        if before[-1].isalnum() and after[-1].isalnum() and before not in english.LINKS:
            if before in english.OPEN_ENDS:
                costs[i] = AFTER_AN_OPEN_END
            elif after not in english.LINKS:
                costs[i] = BETWEEN_WORDS
    return costs


def says_something(words: Sequence[str]) -> bool:
    """Whether `words` are more than punctuation and words such as "the" and "I"."""
    return any(w not in english.FUNCTION_WORDS and not _PUNCTUATION.fullmatch(w) for w in words)


def trimmed(words: Sequence[str], part: Range, starts: Set[str], ends: Set[str]) -> Range:
    """A `part` of `words`, less any of `starts` and `ends` at its edges. One word always stays."""
    start, end = part
    while end - start > 1 and (words[start] in starts or words[start].isspace()):
        start += 1
    while end - start > 1 and (words[end - 1] in ends or words[end - 1].isspace()):
        end -= 1
    return start, end


def quotable(words: Sequence[str], part: Range, keep: Range) -> Range:
    """A `part` of `words`, less the white space and the stops at its edges, but with `keep`."""
    start, end = part
    while start < keep[0] and _STOPS.fullmatch(words[start]):
        start += 1
    while end > keep[1] and _STOPS.fullmatch(words[end - 1]):
        end -= 1
    return start, end
