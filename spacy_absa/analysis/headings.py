"""Which headings promise a review's date or its stars. A lower rank is a plainer promise."""

import re
from collections.abc import Callable, Sequence

from ..text.english import heading_words

# Feeds wrap each value, as in "im:rating.label".
_WRAPPER = re.compile(r"\.(label|value|seconds|\$date)$")
_AFFIX = re.compile(r"^im |(?<=rating) (value|published)$")
_OWN = "review(er)?|user|customer|guest|your|my"

_DATE_NAME = re.compile(
    r"(unix|utc)?"
    r"(review(ed)?|feedback|response|post(ed)?|creat(ed?|ion)|publish(ed)?|submi(tted|ssion))?"
    r"(date|time|datetime|timestamp|month|at|on)?"
    r"(posted|published|created|submitted|ofreview|date)?(utc)?"
)
_WRITTEN = re.compile(r"\b(publish|post|creat|submi|review|record|complet|writ)\w*")
_DATE_WORD = re.compile(
    r"\b(dated?|datetime|timestamp|updated|modified|(\w+ed|\w+ion) (at|on|time))\b|^when "
)
_OTHER_DATE = re.compile(
    r"birth|\bborn|repl(y|ie)|expir|join|member|regist|export|scrape|crawl|fetch|release|launch"
    r"|\b(owner|developer|author|consumer|user|account|profile)\b"
)

_RATING_NAME = re.compile(
    rf"(?P<own>{_OWN}|overall)?(ratings?(score)?|stars?(ratings?)?|(?P<score>score))"
    r"|overall|nps(score)?|csat(score)?|fivestarrating"
)
_RATING_WORD = re.compile(
    r"\b(rat(e|ings?)|stars?|score|nps|csat|recommend|satisf\w+|scale|out of (5|10))\b"
    r"|^how (was|were|happy|good|likely|did we)\b"
)
_OTHER_RATING = re.compile(
    r"\b(counts?|total|num|no of|number of|many|average|avg|mean|aggregate\w*|helpful\w*|votes?"
    r"|sentiment|confidence|trust|best|worst|max|min|id)\b"
)


def date_columns(columns: Sequence[str]) -> dict[str, int]:
    """Those of `columns` whose names say that they date the review, each with its rank."""
    return _ranked(columns, _date_rank)


def rating_columns(columns: Sequence[str]) -> dict[str, int]:
    """Those of `columns` whose names say that they rate, each with its rank."""
    return _ranked(columns, _rating_rank)


def _ranked(columns: Sequence[str], rank: Callable[[str, str], int | None]) -> dict[str, int]:
    found = {}
    for column in columns:
        # In "dates.publishedDate", the last name says most.
        names = [column] if re.search(r"\.( |$)", column) else _WRAPPER.sub("", column).split(".")
        words = [" ".join(heading_words(name)) for name in names]
        last = _AFFIX.sub("", words[-1])
        if last and (own := rank(" ".join(words), last.replace(" ", ""))) is not None:
            found[column] = own
    return dict(sorted(found.items(), key=lambda item: item[1]))


def _date_rank(words: str, last: str) -> int | None:
    if _OTHER_DATE.search(words):
        return None
    if _DATE_NAME.fullmatch(last):
        return int("date" not in last)
    return (2 if _WRITTEN.search(words) else 3) if _DATE_WORD.search(words) else None


def _rating_rank(words: str, last: str) -> int | None:
    """Rank 4 is a rating of something, which may be only a part, such as the food."""
    if _OTHER_RATING.search(words):
        return None
    if match := _RATING_NAME.fullmatch(last):
        # A "score" may be something else.
        return 0 if match["own"] else 2 if match["score"] else 1
    if not _RATING_WORD.search(words):
        return None
    return 3 if re.search(r"\b(overall|recommend|nps)\b", words) else 4
