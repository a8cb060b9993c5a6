"""Leaves out what the options say to leave out, and says how much that was."""

from collections.abc import Sequence

from ..text.spellings import spelling_keys
from .reviews import Mention
from .subjects import reviews_by
from .wording import counted, one_line

# A page without text shows only words that this many reviews use.
MIN_SHARED = 3


def confident(statements: list[Mention], least: float, notes: list[str]) -> list[Mention]:
    kept = [each for each in statements if each.confidence >= least]
    left_out = counted(len(statements) - len(kept), "statement")
    notes.append(f"The counts leave out {left_out} with a confidence under {100 * least:g}%.")
    return kept


def not_ignored(statements: list[Mention], names: Sequence[str], notes: list[str]) -> list[Mention]:
    """A name is a topic or an aspect, in any of its spellings."""
    used = {name for each in statements for name in (each.topic, each.aspect) if name}
    keys = spelling_keys({*used, *names})
    unwanted, present = {keys[name] for name in names}, {keys[name] for name in used}
    gone = {name for name in used if keys[name] in unwanted}
    kept = [each for each in statements if each.topic not in gone and each.aspect not in gone]
    if found := [repr(one_line(name)) for name in names if keys[name] in present]:
        left_out = counted(len(statements) - len(kept), "statement")
        notes.append(f"The counts leave out {left_out} about {', '.join(found)}.")
    if missing := [repr(one_line(name)) for name in names if keys[name] not in present]:
        notes.append(
            f"Nothing was left out for {', '.join(missing)}: no topic or aspect is so named."
        )
    return kept


def withhold_rare_words(statements: list[Mention], notes: list[str]) -> None:
    """A rare aspect or phrase is a quote, and may be somebody's name."""
    keys = spelling_keys({each.aspect for each in statements if each.aspect})
    aspects = reviews_by(statements, lambda each: [keys[each.aspect]] if each.aspect else [])
    phrases = reviews_by(statements, lambda each: each.phrases)
    for each in statements:
        if each.aspect and aspects[keys[each.aspect]] < MIN_SHARED:
            each.aspect = None
        each.phrases = tuple(phrase for phrase in each.phrases if phrases[phrase] >= MIN_SHARED)
    notes.append(
        "This report was made without the reviews' text. It names only the aspects and phrases "
        f"that at least {MIN_SHARED} reviews use; the others still count in topics and totals."
    )
