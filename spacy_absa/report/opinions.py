"""The words that reviewers usually give a verdict in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..text.markup import strip_markup
from .rows import Reviews, reviews_of
from .saved import Mention, Range, one_line

_NEGATED = re.compile(
    r"(?:\bnot|\bnever|n['’]t|\b(?:is|was|were|did|does|do)nt)"
    r"(?: +(?:an?|at all|as|so|that|too|very|really|even|much|quite))* +$",
    re.I,
)
_MAX_WORDS = 40


def usual_words(
    mentions: Iterable[Mention], texts: Sequence[str], most: int
) -> list[tuple[str, Reviews]]:
    """The commonest opinion words, each with the reviews that use it."""
    users = defaultdict(list)
    for mention in mentions:
        for span in mention.opinions:
            users[_words(texts[mention.review], span)].append(mention)
    found = [(words, reviews_of(each)) for words, each in users.items() if words]
    return sorted(found, key=lambda pair: (-len(pair[1]), pair[0]))[:most]


def _words(text: str, span: Range) -> str:
    start, end = span
    words = one_line(strip_markup(text[start:end]).lower(), _MAX_WORDS)
    # A model may mark only "good" in "was not good", which would puzzle among complaints.
    negated = _NEGATED.search(text, max(start - 25, 0), start)
    return f"not {words}" if negated else words
