"""What Prodigy's `db-out` writes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...files.values import as_text
from .locate import Mention, place_mentions
from .records import Corpus, LabelledText
from .spans import aspects_among, expecting, text_of, to_mentions
from .usual_names import Record

# These ask yes or no about one suggestion, which says nothing of the rest of the text.
_BINARY_VIEWS = ("ner", "spans", "classification")


def read_prodigy(records: list[Record], text_column: str, corpus: Corpus) -> Iterator[LabelledText]:
    """The accepted tasks. Those that share a text become one."""
    by_text: dict[str, tuple[str, list[Mention]]] = {}
    marked_whole, in_doubt = set(), set()
    for place, task in records:
        with expecting(f'a Prodigy task with "{text_column}" and "spans"', place):
            text, answer = text_of(task, text_column), task.get("answer", "accept")
            is_question = "options" in task or "accept" in task
            if answer != "accept":
                corpus.dropped.skip(f"answered {answer}", place)
                if is_question:
                    in_doubt.add(text)
                continue
            mentions = _mentions(task, place, is_question)
        by_text.setdefault(text, (place, []))[1].extend(mentions)
        if task.get("_view_id") not in _BINARY_VIEWS and (mentions or not is_question):
            marked_whole.add(text)
    for text, (place, mentions) in by_text.items():
        labelled = place_mentions(text, mentions, place, corpus)
        labelled.complete &= text in marked_whole and text not in in_doubt
        yield labelled


def _mentions(task: dict[str, Any], place: str, is_question: bool) -> list[Mention]:
    spans = [
        (mention.offsets, mention)
        for span in task.get("spans") or ()
        if span.get("answer", "accept") == "accept"
        for mention in to_mentions(span, place)
    ]
    relations = [
        (_key(arrow["head_span"]), _key(arrow["child_span"]), arrow.get("label"))
        for arrow in task.get("relations") or ()
    ]
    aspects = aspects_among(spans, relations)
    # A choice is about the highlighted span, unless spans were being marked beside it.
    asked = task.get("_view_id") in ("choice", "classification") and len(aspects) == 1
    choices = task.get("accept") if is_question else [task.get("label")]
    return [
        replace(aspect, polarity=as_text(label))
        for aspect in aspects
        for label in ((choices or [""]) if asked or not aspect.polarity else [aspect.polarity])
    ]


def _key(span: dict[str, Any]) -> tuple[int, int]:
    return span["start"], span["end"]
