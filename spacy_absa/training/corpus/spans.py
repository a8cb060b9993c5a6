"""Spans as annotation tools and `analyze` write them in JSON, and relations between them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ...files.values import as_text
from ...text.cells import simplified
from . import usual_names as names
from .locate import Mention
from .usual_names import is_request, offsets_of, value_of

# Labels that say what a span is, and not what the writer thinks of it.
_ASPECT = {"aspect", "asp", "aspectterm", "term", "target"}
_OPINION = {"opinion", "opinionterm", "opinionword", "opinionwords"}

# The keys of two spans, and the label of the arrow between them.
Relation = tuple[Any, Any, Any]


@contextmanager
def expecting(shape: str, place: str) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError):
        raise ValueError(f"{place}: expected {shape}.") from None


def text_of(record: Mapping[str, Any], column: str) -> str:
    if isinstance(record[column], list | dict):
        raise TypeError(column)
    return as_text(record[column])


def to_mentions(span: Any, place: str) -> list[Mention]:
    """A mention for each label of an object, or of `[start, end, label]`."""
    if isinstance(span, list):
        span = {"start": span[0], "end": span[1], "label": span[2]}
    if not isinstance(span, dict):
        raise TypeError(span)
    words = as_text(value_of(span, ("text", *names.ASPECT)))
    offsets = offsets_of(value_of(span, names.START), value_of(span, names.END), words)
    if not offsets and not words.strip():
        raise KeyError("start")
    label = value_of(span, names.POLARITY)
    labels = (label or [""]) if isinstance(label, list) else [label]
    mention = Mention(words if words.strip() else "", "", place, offsets, topic=_topic(span))
    mention.request = is_request(value_of(span, names.REQUEST), place)
    return [
        replace(mention, polarity=as_text(each), opinions=_opinions(span, place)) for each in labels
    ]


def statement_mention(statement: dict[str, Any], place: str) -> Mention:
    """From a `Statement.to_dict()`, of which only the polarity is needed."""
    aspect, clause = Mention("", "", place), None
    if statement.get("aspect"):
        aspect = _words(statement["aspect"], place)
    if statement.get("text") or statement.get("end"):
        clause = _words({key: statement.get(key) for key in ("text", "start", "end")}, place)
    return replace(
        aspect,
        polarity=as_text(value_of(statement, names.POLARITY)),
        opinions=_opinions(statement, place),
        clause=clause,
        topic=_topic(statement),
        request=is_request(value_of(statement, names.REQUEST), place),
    )


def _words(given: Any, place: str) -> Mention:
    return to_mentions({"text": given} if isinstance(given, str) else given, place)[0]


def _opinions(span: dict[str, Any], place: str) -> list[Mention] | None:
    given = span.get("opinions")
    return [_words(each, place) for each in given] if isinstance(given, list) else None


def _topic(span: dict[str, Any]) -> str | None:
    return as_text(value_of(span, names.TOPIC)).strip() or None


def aspects_among(
    spans: Iterable[tuple[Any, Mention]], relations: Iterable[Relation] = ()
) -> list[Mention]:
    """The aspects among keyed spans. An arrow to an opinion may carry the aspect's polarity."""
    spans = list(spans)
    opinions = {key: span for key, span in spans if names_opinion(span.polarity)}
    arrows = [arrow for a, b, label in relations for arrow in ((a, b, label), (b, a, label))]
    judged = {key for key, span in spans if not names_aspect(span.polarity)}
    aspects = []
    for key, span in spans:
        if key in opinions or (key in judged and names_aspect(span.polarity)):
            continue
        own = [
            (opinions[b], as_text(label)) for a, b, label in arrows if a == key and b in opinions
        ]
        if own:
            span = replace(span, opinions=[opinion for opinion, _ in own])
        if key in judged:
            aspects.append(span)
        else:
            labels = dict.fromkeys(label for _, label in own) or [""]
            aspects += [replace(span, polarity=label) for label in labels]
    return aspects


def names_aspect(label: str) -> bool:
    """Whether a label says only that its span is an aspect."""
    return not label.strip() or simplified(label) in _ASPECT


def names_opinion(label: str) -> bool:
    return simplified(label) in _OPINION
