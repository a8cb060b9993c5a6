"""Keeps a spreadsheet from running the text in a CSV cell as a formula."""

import re

# Text that already has apostrophes gains one more, so that the guard can always be undone.
_FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"-\d+([.,]\d+)?")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(cell: str) -> str:
    """The text that `guard` was given, in which an aspect's offsets count."""
    return cell[1:] if guard(cell[1:]) == cell else cell
