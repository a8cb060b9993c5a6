"""Where sentences start, in a list of tokens or in a plain string."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .markup import clean

_SENTENCE_END = re.compile(r"\.|[!?。！？।؟]+")
_SHORT_QUESTION = 5
# Near enough to spaCy's tokens for finding sentences, where spaCy is not loaded.
_TOKEN = re.compile(
    r"""
    (?:(?<!\S)["'“‘(\[]{1,3})? (?: (?:Mrs?|Ms|Dr|St|vs|e\.g|i\.e)\. | \w+(?:\.\w+)* )
    | \.\.+ | [!?]+ | \n\s* | \S
    """,
    re.VERBOSE,
)


def sentence_starts(words: Sequence[str], bullets: bool = False) -> Iterator[int]:
    """The index of the first word of each sentence after the first.

    With `bullets`, signs that open a line, such as + or 👎, start its sentence.
    """
    start, line, ended, new_line = 0, 0, False, False
    for i, word in enumerate(words):
        # Closing quotes and emoji stay with the sentence that they follow.
        if word[0].isalnum() or any(map(str.isalnum, word)):
            if bullets and new_line and line < i:
                yield (start := line)
            # A line that goes on in lower case was only wrapped.
            elif ended or (new_line and not word[0].islower()):
                start = i
                yield i
            ended = new_line = False
        elif "\n" in word:
            line, new_line = i + 1, True
            ended = ended or word.count("\n") > 1
        elif _SENTENCE_END.fullmatch(word):
            # "And the service? Dreadful." has its verdict in the answer.
            ended = ended or word != "?" or i - start > _SHORT_QUESTION


class Sentences:
    """The sentences of a text that may hold markup. Offsets count the text as given."""

    def __init__(self, text: str) -> None:
        cleaned = clean(text)
        tokens = list(_TOKEN.finditer(cleaned.text))
        words = [token[0] for token in tokens]
        cuts = [0, *sentence_starts(words, bullets=True), len(words)]
        self._starts: list[int] = []
        self._ends: list[int] = []
        for first, last in pairwise(cuts):
            if own := [token for token in tokens[first:last] if not token[0].isspace()]:
                start, end = cleaned.original_range(own[0].start(), own[-1].end())
                self._starts.append(start)
                self._ends.append(end)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self._starts, self._ends, strict=True)

    def around(self, start: int, end: int) -> tuple[int, int]:
        """A range, widened to the sentences that it touches."""
        first = bisect_right(self._starts, start) - 1
        last = bisect_right(self._starts, end - 1) - 1
        return (
            start if first < 0 else self._starts[first],
            end if last < 0 else max(end, self._ends[last]),
        )
