"""Reads the headers of Qualtrics and SurveyMonkey exports, which take up several rows."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import Any

from ..text.cells import has_words, is_expected, simplified

_QUALTRICS_LABELS = ("Response ID", "Response Type", "Start Date", "End Date", "Recorded Date")
_QUALTRICS_CODE = re.compile(r"(Q|QID|V)\d+([_.#]\w+)*")
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_PLAIN_ANSWERS = ("", "Response", "Open-Ended Response")


def survey_header(
    rows: Sequence[Sequence[Any]], expected: Collection[str]
) -> tuple[str, list[str], int] | None:
    """The tool, the columns' names and the header's height, if `rows` start with such a header."""
    texts = [["" if cell is None else " ".join(str(cell).split()) for cell in row] for row in rows]
    first, second, third = [*texts, [], []][:3]
    pairs = list(zip_longest(first, second, fillvalue=""))
    # Someone has deleted either the codes or the questions.
    if any(map(_IMPORT_ID.match, second)):
        return "Qualtrics", first, 2
    # A title above the header is narrower than it.
    is_wide = 2 * sum(map(bool, first)) > sum(map(bool, second))
    has_ids = any(map(_IMPORT_ID.match, third))
    if is_wide and (has_ids or _is_qualtrics(pairs, third)):
        # A column that is asked for by its code keeps it.
        names = [q if q and not is_expected(code, [q, *expected]) else code for code, q in pairs]
        return "Qualtrics", names, 3 if has_ids else 2
    if not _is_surveymonkey(pairs):
        return None
    # A question with several parts stands above the first of them only.
    names, question = [], ""
    for upper, part in pairs:
        question = upper or question
        is_whole = part in _PLAIN_ANSWERS or is_expected(upper, expected)
        names.append(upper or (part and question) if is_whole else f"{question} - {part}")
    return "SurveyMonkey", names, 2


def _is_qualtrics(pairs: list[tuple[str, str]], third: list[str]) -> bool:
    """Its workbooks and its older exports have no row of import IDs."""
    if any(code and not has_words(label) for code, label in pairs):
        return False
    has_figure = any(cell and not has_words(cell) for cell in third)
    for code, label in pairs:
        own, coded = is_expected(label, _QUALTRICS_LABELS), _QUALTRICS_CODE.fullmatch(code)
        respelled = code != label and simplified(code) == simplified(label)
        if (own and respelled) or (coded and has_figure and (own or label.endswith("?"))):
            return True
    return False


def _is_surveymonkey(pairs: list[tuple[str, str]]) -> bool:
    first, below_first = pairs[0]
    unnamed = any(lower and not upper for upper, lower in pairs)
    if any(upper and lower == "Open-Ended Response" for upper, lower in pairs):
        return unnamed or below_first in _PLAIN_ANSWERS
    marked = unnamed or any(lower == "Response" for _, lower in pairs)
    return marked and not below_first and is_expected(first, ["Respondent ID"])
