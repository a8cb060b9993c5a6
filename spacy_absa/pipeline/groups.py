"""Span groups that stay right when tokens are merged or split, and are quick to search."""

import struct
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import srsly
from spacy.tokens import Doc, Span, SpanGroup

# How spaCy saves a span: id, kb_id, label, start, end, start_char, end_char.
_SAVED_SPAN = struct.Struct(">QQQllll")
# Reading a group this small costs too little to be worth remembering.
_SMALL = 32


def covering(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """The tokens that cover a range of characters."""
    span = doc.char_span(start, end, label, alignment_mode="expand")
    if span is None:
        raise ValueError(f"Characters {start} to {end} are outside the text {doc.text[:60]!r}.")
    return span


class SavedSpan(NamedTuple):
    """A span's characters, and the hashes of its names."""

    start: int
    end: int
    label: int
    kb_id: int
    id: int


def saved_spans(group: SpanGroup) -> list[SavedSpan]:
    """The spans of `group`, which can be read so even after their tokens were merged."""
    message: Any = srsly.msgpack_loads(SpanGroup.to_bytes(group))
    return [
        SavedSpan(start, end, label, kb_id, id_)
        for id_, kb_id, label, _, _, start, end in map(_SAVED_SPAN.unpack, message["spans"])
    ]


def realign(group: SpanGroup) -> None:
    """Set each span's tokens from its characters, which `retokenize` leaves right.

    It goes by the saved form, because reading a span that now lies past the Doc's end raises.
    """
    message: Any = srsly.msgpack_loads(SpanGroup.to_bytes(group))
    spans = []
    for *names, start, end, first, last in map(_SAVED_SPAN.unpack, message["spans"]):
        if first < last and (span := group.doc.char_span(first, last, alignment_mode="expand")):
            start, end = span.start, span.end
        spans.append(_SAVED_SPAN.pack(*names, start, end, first, last))
    if spans != message["spans"]:
        group.from_bytes(srsly.msgpack_dumps(message | {"spans": spans}))


class AnchoredSpans(SpanGroup):
    """Realigns itself when it is read after the Doc's tokens have changed."""

    def __init__(self, doc: Doc, name: str, spans: Iterable[Span]) -> None:
        super().__init__(doc, name=name, spans=list(spans))
        self._tokens = len(doc)

    def _follow(self) -> None:
        if self._tokens != len(self.doc):
            self._tokens = len(self.doc)
            realign(self)

    def __getitem__(self, i: int) -> Span:
        self._follow()
        return super().__getitem__(i)

    def to_bytes(self) -> bytes:
        self._follow()
        return super().to_bytes()


class _Index(NamedTuple):
    group: SpanGroup
    sizes: tuple[int, int]  # of the group and of the Doc
    places: list[tuple[int, int, int]]  # start, end and position in the group, sorted


_indexes: WeakKeyDictionary[Doc, dict[str, _Index]] = WeakKeyDictionary()


def spans_within(doc: Doc, key: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The spans of a group that lie in a range of characters, in text order."""
    if (group := doc.spans.get(key)) is None:
        return []
    index, sizes = _indexes.get(doc, {}).get(key), (len(group), len(doc))
    if end is None or index is None or index.group is not group or index.sizes != sizes:
        if not isinstance(group, AnchoredSpans):
            realign(group)
        places = sorted((span.start_char, span.end_char, i) for i, span in enumerate(group))
        index = _Index(group, sizes, places)
        if len(group) > _SMALL:
            _indexes.setdefault(doc, {})[key] = index
    places = index.places
    if end is not None:
        places = places[bisect_left(places, (start,)) : bisect_left(places, (end,))]
    return [group[i] for _, last, i in places if end is None or last <= end]
