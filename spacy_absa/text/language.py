"""A rough test for text that an English model cannot read."""

import re

_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f]")
_ENGLISH = """
    the and is are was were it its this that with for not but very of to my we they you have had
    be at on so too all good great bad nice will would
"""
# Common words of other languages in Latin letters, less those that English reviews use too.
_FOREIGN = """
    el los las una muy pero que y es está por para con del lo de en la le les est et très pas une
    des du je nous mais avec il di che non molto è sono per ma um uma muito não foi com bom der das
    und ist nicht sehr ein eine mit ich wir aber zu auch het een niet zeer heel van och att är inte
    og ikke det nie się jest bardzo ve bir çok bu yang dan tidak ini sangat hai nahi bahut tha
"""
_ENGLISH_WORDS = frozenset(_ENGLISH.split())
_FOREIGN_WORDS = frozenset(_FOREIGN.split())


def looks_foreign(text: str) -> bool:
    start = text[:200].lower()
    words = _WORD.findall(start)
    if not start.isascii() and 2 * len(_NOT_LATIN.findall(start)) > sum(map(len, words)):
        return True
    foreign = len(_FOREIGN_WORDS.intersection(words))
    return foreign > max(1, len(_ENGLISH_WORDS.intersection(words)))
