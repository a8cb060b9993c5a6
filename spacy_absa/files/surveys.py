"""Reads the headers of Qualtrics and SurveyMonkey exports, which take up several rows."""

import re
from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import Any

from .rows import is_blank, is_expected, simplified

_QUALTRICS_LABELS = ("Response ID", "Response Type", "Start Date", "End Date", "Recorded Date")
_QUALTRICS_CODE = re.compile(r"(Q|QID|V)\d+([_.#]\w+)*")
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
_OPEN_ENDED = "Open-Ended Response"
_PLAIN_ANSWERS = ("", "Response", _OPEN_ENDED)


def survey_header(
    rows: Sequence[Sequence[Any]], expected: Collection[str]
) -> tuple[str, list[str], int] | None:
    """The tool, the columns' names and the header's height, if `rows` start with such a header."""
    if len(rows) < 2:
        return None
    texts = [["" if is_blank(cell) else str(cell).strip() for cell in row] for row in rows]
    pairs = list(zip_longest(texts[0], texts[1], fillvalue=""))
    third = texts[2] if len(texts) > 2 else []
    # Someone has deleted either the codes or the questions.
    if any(map(_IMPORT_ID.match, texts[1])):
        return "Qualtrics", [" ".join(name.split()) for name in texts[0]], 2
    # A title above the header is narrower than it.
    if 2 * sum(bool(upper) for upper, _ in pairs) > sum(bool(lower) for _, lower in pairs):
        has_import_ids = any(map(_IMPORT_ID.match, third))
        if has_import_ids or _is_qualtrics(pairs, third):
            names = [_qualtrics_name(code, question, expected) for code, question in pairs]
            return "Qualtrics", names, 3 if has_import_ids else 2
    if _is_surveymonkey(pairs):
        return "SurveyMonkey", _surveymonkey_names(pairs, expected), 2
    return None


def _is_qualtrics(pairs: list[tuple[str, str]], third: list[str]) -> bool:
    """Its workbooks and its older exports have no row of import IDs."""
    # Joined files repeat their header.
    if all(code == label for code, label in pairs):
        return False
    if any(code and (not label or _is_figure(label)) for code, label in pairs):
        return False
    if any(
        simplified(code) == simplified(label) and is_expected(label, _QUALTRICS_LABELS)
        for code, label in pairs
    ):
        return True
    coded = [label for code, label in pairs if _QUALTRICS_CODE.fullmatch(code)]
    return any(
        label.endswith("?") or is_expected(label, _QUALTRICS_LABELS) for label in coded
    ) and any(map(_is_figure, third))


def _is_figure(cell: str) -> bool:
    return not any(map(str.isalpha, cell)) and any(map(str.isdigit, cell))


def _qualtrics_name(code: str, question: str, expected: Collection[str]) -> str:
    # A column that is asked for by its code keeps it.
    keep = not question or simplified(code) == simplified(question) or is_expected(code, expected)
    return code if keep else " ".join(question.split())


def _is_surveymonkey(pairs: list[tuple[str, str]]) -> bool:
    first, below_first = pairs[0]
    unnamed = any(lower and not upper for upper, lower in pairs)
    if any(upper and lower == _OPEN_ENDED for upper, lower in pairs):
        return unnamed or below_first in _PLAIN_ANSWERS
    if below_first or not first:
        return False
    lowers = [lower for _, lower in pairs]
    return is_expected(first, ["Respondent ID"]) and (unnamed or "Response" in lowers)


def _surveymonkey_names(pairs: list[tuple[str, str]], expected: Collection[str]) -> list[str]:
    """A question with several parts stands above the first of them only."""
    names, question = [], ""
    for upper, part in pairs:
        question = upper or question
        if part in _PLAIN_ANSWERS or is_expected(upper, expected):
            names.append(upper or (question if part else ""))
        else:
            names.append(f"{question} - {part}")
    return names
