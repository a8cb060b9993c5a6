"""Reads answers to "what was good?" and "what was bad?" the way that the question leans."""

import re
from typing import Literal

from ..text import english
from ..text.sentences import Sentences
from .schema import Findings, Statement

Side = Literal["positive", "negative"]

# The model has no probability for a verdict that the question gave. See `benchmarks.surveys`.
QUESTION_CONFIDENCE = 0.8
# An answer of up to this many words, with no verb, only names a thing.
_BARE_WORDS = 6
_FIRST_PART = re.compile(r"\W*+[\w\s'’/]*")
_PUNCTUATION = re.compile(r"[\s!-/:-@\[-`{-~–—…]*")


def is_non_answer(text: str, side: Side | None) -> bool:
    """With no question, "No complaints" is praise, so only the plainest blanks count."""
    words = english.words(text)
    if english.BLANK_ANSWER.fullmatch(" ".join(words)):
        return True
    if side is None or not words:
        return bool(side and _PUNCTUATION.fullmatch(text))
    if side == "positive" and not english.FAULTS.isdisjoint(words):
        return False
    words = english.FILLER_PHRASE.sub("", " ".join(words)).split()
    # "Could be better" is an answer.
    return english.FILLER.issuperset(words) and not english.NO.isdisjoint(words[:3])


def take_side(text: str, findings: Findings, side: Side) -> list[Statement]:
    """Change `findings` to fit the question. Gives the statements that were added."""
    opening = _FIRST_PART.match(text)
    assert opening
    # As in "Nothing, the staff were lovely", after which the answer speaks for itself.
    declined = is_non_answer(opening[0], side)
    if declined or english.words(opening[0])[:1] == ["nothing"]:
        _drop_before(findings, opening.end() if declined else 0)
        return []
    if side == "negative" and english.CONTENTED.search(" ".join(english.words(text))):
        return []
    statements = findings["statements"]
    objects = any(_goes_against(each, side) for each in statements)
    agrees = any(each["polarity"] == side for each in statements)
    for statement in statements:
        if _follows_question(statement, side, objects, agrees):
            _set_side(statement, findings, side)
    if objects:
        return []
    added = _unjudged(text, statements, side)
    statements += added
    statements.sort(key=lambda each: each["start"])
    return added


def _goes_against(statement: Statement, side: Side) -> bool:
    """Whether a statement has a verdict of its own, and not the one that was asked for."""
    if statement["polarity"] != _other(side):
        return False
    words = english.words(statement["text"])
    if side == "negative" and _asks(words):
        return False
    return _judges(words, _other(side)) or not _is_bare(words)


def _follows_question(statement: Statement, side: Side, objects: bool, agrees: bool) -> bool:
    words = english.words(statement["text"])
    if statement["polarity"] == _other(side):
        # In a list that is plainly praise, "quick response" is praise too.
        return not _goes_against(statement, side) and (not objects or _asks(words))
    if statement["polarity"] != "neutral" or objects or english.MIDDLING.intersection(words):
        return False
    # Beside a verdict, a mention in a full sentence is only its setting.
    return _is_bare(words) or not agrees


def _unjudged(text: str, statements: list[Statement], side: Side) -> list[Statement]:
    """A statement for each bare sentence that has none, or else one for the whole answer."""
    sentences = Sentences(text)
    judged = {sentences.around(each["start"], each["start"] + 1)[0] for each in statements}
    judged |= {sentences.around(each["end"] - 1, each["end"])[0] for each in statements}
    free = [
        (start, start + len(text[start:end].rstrip(" .,;")))
        for start, end in sentences
        if start not in judged
        and any(map(str.isalpha, text[start:end]))
        and not is_non_answer(text[start:end], side)
    ]
    words = {place: english.words(text[slice(*place)]) for place in free}
    if any(_judges(own, _other(side)) and not _asks(own) for own in words.values()):
        return []
    chosen = [place for place in free if _is_bare(words[place])]
    return [
        {
            "text": text[start:end],
            "start": start,
            "end": end,
            "aspect": None,
            "polarity": side,
            "confidence": QUESTION_CONFIDENCE,
            "scores": _scores(side),
            "opinions": [],
            "topic": None,
        }
        for start, end in chosen or ([] if statements else free[:1])
    ]


def _other(side: Side) -> Side:
    return "positive" if side == "negative" else "negative"


def _is_bare(words: list[str]) -> bool:
    return len(words) <= _BARE_WORDS and english.VERBS.isdisjoint(words)


def _asks(words: list[str]) -> bool:
    """Whether the words ask for something, which "could not be better" does not."""
    joined = " ".join(words)
    if not (request := english.REQUEST.search(joined)) or english.NEGATIONS.intersection(words):
        return False
    # "Lovely people, there when you need them" has given its verdict by then.
    return english.PRAISING.isdisjoint(joined[: request.start()].split())


def _judges(words: list[str], side: Side) -> bool:
    """Whether a word plainly takes this side. After "no" or "not", it takes the other."""
    negated = not english.NEGATIONS.isdisjoint(words)
    plain = english.PRAISING if (side == "positive") != negated else english.BLAMING
    return not plain.isdisjoint(words)


def _scores(side: Side) -> dict[str, float]:
    rest = round((1 - QUESTION_CONFIDENCE) / 2, 6)
    return {"negative": rest, "neutral": rest, "positive": rest, side: QUESTION_CONFIDENCE}


def _set_side(statement: Statement, findings: Findings, side: Side) -> None:
    named = statement["aspect"]
    own = [a for a in findings["aspects"] if named and a["start"] == named["start"]]
    for verdict in (statement, *own):
        verdict["polarity"], verdict["confidence"] = side, QUESTION_CONFIDENCE
        verdict["scores"] = _scores(side)


def _drop_before(findings: Findings, end: int) -> None:
    findings["statements"] = [each for each in findings["statements"] if each["end"] > end]
    kept = {named["start"] for each in findings["statements"] if (named := each["aspect"])}
    findings["aspects"] = [each for each in findings["aspects"] if each["start"] in kept]
