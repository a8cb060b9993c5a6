"""Scores statements as quotes: typical, sure, of a readable length, and plainly on their side."""

from collections import Counter
from math import nan

from .ratings import Ratings
from .reviews import Mention
from .subjects import NEGATIVE

# In characters.
_READABLE = range(25, 140)


def reward_typical(members: list[Mention]) -> None:
    """`members` are those of one point, the most typical first."""
    for place, each in enumerate(members):
        each.merit += round(6 * (1 - place / len(members)) ** 3)


def score_quotes(statements: list[Mention], ratings: Ratings | None) -> None:
    """Add to each statement's merit. A misjudged one seldom agrees with its review's stars."""
    verdicts = {(each.review, each.span, each.label) for each in statements}
    sides = Counter((review, span) for review, span, _ in verdicts)
    stars = (ratings.values / ratings.top).tolist() if ratings else None
    for each in statements:
        one_sided = sides[each.review, each.span] == 1
        sure = (each.confidence >= 0.75) + (each.confidence >= 0.9)
        own = stars[each.review] if stars else nan
        agrees = own <= 0.6 if each.label == NEGATIVE else own >= 0.8
        readable = each.span[1] - each.span[0] in _READABLE
        each.merit += 8 * one_sided + 3 * sure + 3 * agrees + 3 * readable
