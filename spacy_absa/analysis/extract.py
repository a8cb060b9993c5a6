"""From raw texts to their aspects and statements, as plain JSON."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..text.cleaning import check_length, clean_review
from .answers import Side, is_non_answer, take_side
from .schema import Findings, Statement, Words

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# At four bytes each, this many fit the longest aspect that the pipe takes.
_TOPIC_CHARACTERS = 120


def extract(
    nlp: "Language", texts: Sequence[str], sides: Sequence[Side | None] | None = None
) -> list[Findings]:
    """What each text says. `sides` has the side of the question that each answers, if any.

    The model sees no HTML, and offsets point into the texts as given. The words of a batch are
    forgotten afterwards, so threads must not share `nlp`.
    """
    for text in texts:
        check_length(text)
    sides = sides or [None] * len(texts)
    cleaned = [clean_review(text) for text in texts]
    read = [
        "" if is_non_answer(each.text, side) else each.text
        for each, side in zip(cleaned, sides, strict=True)
    ]
    with nlp.memory_zone():
        found = [_findings(doc) for doc in nlp.pipe(read)]
        added = [
            statement
            for text, findings, side in zip(read, found, sides, strict=True)
            if side
            for statement in take_side(text, findings, side)
        ]
        _give_topics(nlp, added)
    for text, each, findings in zip(texts, cleaned, found, strict=True):
        for words in _all_words(findings):
            start, end = each.original_range(words["start"], words["end"])
            words["text"], words["start"], words["end"] = text[start:end], start, end
    return found


def _findings(doc: "Doc") -> Findings:
    return {
        "aspects": [aspect.to_dict() for aspect in doc._.aspect_polarities],
        "statements": [statement.to_dict() for statement in doc._.statements],
    }


def _give_topics(nlp: "Language", statements: list[Statement]) -> None:
    """The pipe places words in which it found nothing, once they are given as an aspect."""
    from ..pipeline.stored import SPANS_KEY

    docs = [nlp.make_doc(statement["text"][:_TOPIC_CHARACTERS]) for statement in statements]
    for doc in docs:
        doc.spans[SPANS_KEY] = [doc[:]]
    for statement, doc in zip(statements, nlp.pipe(docs), strict=True):
        statement["topic"] = next((each.topic for each in doc._.statements), None)


def _all_words(findings: Findings) -> Iterator[Words]:
    for aspect in findings["aspects"]:
        yield from (aspect, *aspect["opinions"])
    for statement in findings["statements"]:
        yield from (statement, *statement["opinions"])
        if statement["aspect"]:
            yield statement["aspect"]
