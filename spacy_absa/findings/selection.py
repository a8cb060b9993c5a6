"""Leaves out what the options say to leave out, and says how much that was."""

from collections.abc import Sequence

from ..text.spellings import spelling_keys
from .reviews import Mention
from .subjects import Subject
from .wording import Remarks, counted, one_line


def confident(statements: list[Mention], least: float, remarks: Remarks) -> list[Mention]:
    kept = [each for each in statements if each.confidence >= least]
    left_out = counted(len(statements) - len(kept), "statement")
    remarks.notes.append(
        f"The counts leave out {left_out} with a confidence under {100 * least:g}%."
    )
    return kept


def not_ignored(
    statements: list[Mention], points: list[Subject], names: Sequence[str], remarks: Remarks
) -> list[Mention]:
    """A name is that of one of the `points`, a topic or an aspect, in any of its spellings."""
    used = {name for each in statements for name in (each.topic, each.aspect) if name}
    used |= {point.name for point in points}
    keys = spelling_keys({*used, *names})
    unwanted, present = {keys[name] for name in names}, {keys[name] for name in used}
    gone = {name for name in used if keys[name] in unwanted}
    members = {id(each) for point in points if point.name in gone for each in point.statements}
    kept = [
        each
        for each in statements
        if each.topic not in gone and each.aspect not in gone and id(each) not in members
    ]
    # A name may be ignored because it is private, so the page does not give it.
    if found := [repr(one_line(name)) for name in names if keys[name] in present]:
        left_out = counted(len(statements) - len(kept), "statement")
        remarks.notes.append(f"The counts leave out {left_out}, by choice.")
        remarks.asides.append(f"Ignored {', '.join(found)}.")
    if missing := [repr(one_line(name)) for name in names if keys[name] not in present]:
        remarks.asides.append(
            f"Nothing was left out for {', '.join(missing)}: nothing here is so named."
        )
    return kept
