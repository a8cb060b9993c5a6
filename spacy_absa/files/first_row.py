"""Tells whether a row with no expected name is column names or data, from the rows below it."""

import re
from collections.abc import Sequence
from typing import Any

from .rows import is_blank, is_prose

NUMBER = re.compile(r"-?\d+([.,]\d+)?")
# A number, a price, a date or a time.
_FIGURE = re.compile(r"[-+$€£#]?\d[\d.,:/ TZ+%-]*([AP]M)?")
# What a survey asks. A reviewer asks questions too, but seldom these.
_PROMPT = re.compile(
    r"""(?ix) (?!.*\b(i|my|me)\b) (q?\d+\W+)?
    ( (please\ )?(tell\ us|let\ us|describe|explain|(share|rate|list|enter)\ (your|any|the|us))\b
    | (please|if)\b.*\b(comments?|feedback|specify|below|here|tell\ us)\b | .*\?\ (please\ give|\()
    | (what|which|how|any\w*|is\ there\ any\w*|(why\ )?(do|did|would)\ you)\b
      .*\b(think|(dis)?like|enjoy|feel|rate|score|improved?|suggest\w*|recommend|choose|tell
      |experience|(was|is|are)\ your)\b[^.!]*$ )"""
)
_TEXT_WORD = r"(comment|remark|note|feedback|review|opinion|verbatim|suggestion|reason|text)s?"
# "Fake reviews" and "Text is too small" are reviews, so a name on its own must be this plain.
_TEXT_NAME = re.compile(
    rf"""(?ix) \w+_\w+ | ((customer|client|guest|user|patient|student|employee|product|hotel|app
    |survey|nps|your|any|other|additional|general|overall|open|ended|free|full|raw)s?\W*)*
    ({_TEXT_WORD}|answers?|responses?|testimonials?|description)
    (\W*|\W+(for|on|about|of|from|and|or|{_TEXT_WORD}|\d+)\b[^.!]*)"""
)
_NAME_WORD = re.compile(rf"(?i)^(time|stars)\b|\b(id|name|date|rating|score|title|{_TEXT_WORD})\b")
# Words of a remark that a column's name seldom has.
_REMARK_WORD = re.compile(r"(?i)\b(i|my|is|are|was|were|very|too|but|not)\b|n['’]t\b")


def holds_data(top: Sequence[Any], below: Sequence[Sequence[Any]]) -> bool | None:
    """None where nothing shows which it is."""
    cells = {i: str(cell).strip() for i, cell in enumerate(top) if not is_blank(cell)}
    headings = [cell for cell in cells.values() if _is_heading(cell, alone=len(cells) == 1)]
    remarks = {i for i, cell in cells.items() if cell not in headings and _is_remark(cell)}
    sentences = [cell for cell in cells.values() if is_prose(cell) and cell not in headings]
    if len(remarks) == len(cells) or (sentences and any(map(NUMBER.fullmatch, cells.values()))):
        return True
    # Joined files repeat their header.
    others = [row for row in below[:50] if row != top]
    sure = likely = False
    for i, cell in cells.items():
        column = [str(row[i]).strip() for row in others if i < len(row) and not is_blank(row[i])]
        is_figure = bool(_FIGURE.fullmatch(cell))
        if column and all(bool(_FIGURE.fullmatch(value)) != is_figure for value in column):
            return False
        sure |= bool(column) and (is_figure or _is_id(cell, column))
        # A survey's "The staff were kind." has "Agree" below it.
        likely |= cell in column or (i in remarks and any(map(is_prose, column or [cell])))
    if sure or (not below and not headings) or (likely and all(map(is_prose, headings))):
        return True
    # A wider row of data would have a figure or a repeated value in it.
    return None if not headings and len(cells) <= 3 else False


def _is_heading(cell: str, alone: bool) -> bool:
    word = _NAME_WORD.match(cell) if is_prose(cell) else _NAME_WORD.search(cell)
    named = word and not alone and not _is_remark(cell)
    return len(cell) <= 500 and bool(named or _PROMPT.match(cell) or _TEXT_NAME.fullmatch(cell))


def _is_id(cell: str, column: list[str]) -> bool:
    """An address, or a code that has the letters or the length of all those below it."""
    stems = {re.sub(r"\d+", "", each) for each in [cell, *column]}
    alike = len(stems) == 1 or (len(cell) >= 8 and set(map(len, column)) == {len(cell)})
    is_code = alike and any(map(str.isdigit, cell))
    return " " not in cell and (is_code or "@" in cell[1:] or "://" in cell)


def _is_remark(cell: str) -> bool:
    worded_so = is_prose(cell) and (_REMARK_WORD.search(cell) or len(cell.split()) > 12)
    return cell[-1] in ".!…" or (cell[-1] not in "?:" and bool(worded_so))
