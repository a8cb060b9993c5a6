"""Spans as annotation tools and `analyze` write them in JSON, and relations between them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ...files.rows import simplified
from ...files.values import as_text
from . import columns as names
from .columns import offsets_of, value_of
from .locate import Mention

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
    opinions = None
    if isinstance(span.get("opinions"), list):
        given = [{"text": each} if isinstance(each, str) else each for each in span["opinions"]]
        opinions = [mention for each in given for mention in to_mentions(each, place)]
    label = value_of(span, names.POLARITY)
    labels = (label or [""]) if isinstance(label, list) else [label]
    return [
        Mention(words if words.strip() else "", as_text(each), place, offsets, opinions=opinions)
        for each in labels
    ]


def aspects_among(
    spans: Iterable[tuple[Any, Mention]], relations: Iterable[Relation] = ()
) -> list[Mention]:
    """The aspects among keyed spans. An arrow to an opinion may carry the aspect's polarity."""
    spans = list(spans)
    opinions = {key: span for key, span in spans if names_opinion(span.polarity)}
    arrows = [arrow for a, b, label in relations for arrow in ((a, b, label), (b, a, label))]
    judged = {key for key, span in spans if not _names_aspect(span.polarity)}
    aspects = []
    for key, span in spans:
        if key in opinions or (key in judged and _names_aspect(span.polarity)):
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


def _names_aspect(label: str) -> bool:
    """Whether a label says only that its span is an aspect."""
    return not label.strip() or simplified(label) in _ASPECT


def names_opinion(label: str) -> bool:
    return simplified(label) in _OPINION
