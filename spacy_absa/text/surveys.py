"""What is particular to the answers of a survey."""

from typing import Literal

from . import english

# What a question asks for, such as "positive" under the heading Pros.
Side = Literal["positive", "negative"]

_LONGEST_PLACEHOLDER = 60


def is_placeholder(text: str) -> bool:
    """Whether the whole of `text` stands for an answer left blank, as "Did not answer" does."""
    short = len(text) <= _LONGEST_PLACEHOLDER
    return short and bool(english.BLANK_ANSWER.fullmatch(" ".join(english.words(text))))
