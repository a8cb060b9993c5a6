"""The verdict of a review as a whole, from its statements."""

from collections.abc import Iterable, Mapping
from typing import Any

# People soften what they dislike, so a complaint outweighs a word of praise. A request does not.
_WEIGHTS = {"positive": 1.0, "negative": -1.25}
_REQUEST_WEIGHT = -0.4
# A review is evenly mixed where its balance is within this share of all its verdicts.
_EVEN = 0.12


def overall_polarity(statements: Iterable[Mapping[str, Any]]) -> str | None:
    """Positive, negative or neutral, from one text's statement records. None if it has none.

    A clause counts once, however many aspects share it.
    """
    clauses = {(s["start"], s["polarity"]): bool(s.get("request")) for s in statements}
    if not clauses:
        return None
    weights = [
        _REQUEST_WEIGHT if request else _WEIGHTS.get(polarity, 0)
        for (_, polarity), request in clauses.items()
    ]
    if abs(sum(weights)) <= _EVEN * sum(map(abs, weights)):
        return "neutral"
    return "positive" if sum(weights) > 0 else "negative"
