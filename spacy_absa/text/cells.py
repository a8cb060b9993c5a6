"""What one cell says: nothing, a sentence, a remark, a column's name, or a yes or a no."""

import re
from collections.abc import Collection
from functools import lru_cache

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
# Excel saves a truth value to CSV in its own language.
_TRUE = {"true", "yes", "y", "x", "1", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"}
_FALSE = {"false", "no", "n", "", "0", "falsch", "faux", "falso", "onwaar"}


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def has_words(value: object) -> bool:
    return isinstance(value, str) and any(map(str.isalpha, value))


def is_prose(value: object) -> bool:
    return isinstance(value, str) and len(value[:200].split()) > 3


@lru_cache(maxsize=1000)
def simplified(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def is_expected(name: object, expected: Collection[str]) -> bool:
    # Any cell may be asked about, and simplifying a huge one is slow.
    return bool(simple := simplified(str(name)[:1000])) and simple in map(simplified, expected)


def is_heading(cell: str, alone: bool) -> bool:
    word = _NAME_WORD.match(cell) if is_prose(cell) else _NAME_WORD.search(cell)
    named = word and not alone and not is_remark(cell)
    return len(cell) <= 500 and bool(named or _PROMPT.match(cell) or _TEXT_NAME.fullmatch(cell))


def is_remark(cell: str) -> bool:
    worded_so = is_prose(cell) and (_REMARK_WORD.search(cell) or len(cell.split()) > 12)
    return cell[-1] in ".!…" or (cell[-1] not in "?:" and bool(worded_so))


def as_truth(cell: str) -> bool | None:
    """Whether `cell` says yes. An empty one says no, and None is for one that says neither."""
    # A column with gaps comes from pandas as 1.0.
    word = cell.strip().lower().removesuffix(".0")
    return word in _TRUE if word in _TRUE | _FALSE else None
