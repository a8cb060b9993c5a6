"""Names and numbers as a reader sees them."""

import re
from dataclasses import dataclass, field

MAX_NAME = 80
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_JOINT = re.compile(r"(?<=\w)[_.]+(?=[^\W\d])|_+|(?<=[a-z])(?=[A-Z])")


@dataclass
class Remarks:
    """What was guessed or left out."""

    # What a reader must know before trusting the figures.
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # For whoever makes the report. These stay off the page.
    asides: list[str] = field(default_factory=list)

    def add(self, remark: str, grave: bool) -> None:
        (self.warnings if grave else self.notes).append(remark)


def one_line(text: str, limit: int = MAX_NAME) -> str:
    """A name that is safe in a terminal and fits a table."""
    line = " ".join(_CONTROL.sub(" ", text).split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def as_words(column: str) -> str:
    """`branch_name` and `BranchName` are "branch name". A heading with spaces is words already."""
    if " " in column.strip():
        return one_line(column)
    words = _JOINT.sub(" ", column).split() or [column]
    plain = (word if word.isupper() and len(word) <= 4 else word.lower() for word in words)
    return one_line(" ".join("ID" if word == "id" else word for word in plain))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
