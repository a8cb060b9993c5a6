"""A text that remembers, through any number of edits, where each character came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Cleaned:
    text: str
    # For each character of `text`, the range of the original that it stands for.
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Cleaned":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def original_range(self, start: int, end: int) -> tuple[int, int]:
        """Where a range of `text`, which must not be empty, lies in the original."""
        return self.starts[start], self.ends[end - 1]

    def cleaned_range(self, start: int, end: int) -> tuple[int, int]:
        """What is left of a range of the original."""
        if self.starts == range(len(self.text)) and 0 <= start <= end <= len(self.text):
            return start, end  # Most texts need no edit, and a range is slow to search.
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> "Cleaned":
        """As `re.sub`. An empty match, which inserts, must not stand at the text's end."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        position = 0
        for match in pattern.finditer(self.text):
            if (new := replace(match)) == match[0]:
                continue
            start, end = match.span()
            first = self.starts[start]
            parts += [self.text[position:start], new]
            starts += self.starts[position:start]
            starts += [first] * len(new)
            ends += self.ends[position:start]
            ends += [self.ends[end - 1] if match[0] else first] * len(new)
            position = end
        if not parts:
            return self
        return Cleaned(
            "".join(parts) + self.text[position:],
            [*starts, *self.starts[position:]],
            [*ends, *self.ends[position:]],
        )
