"""A record for each text, with a list of spans: ours, doccano's and Label Studio's short forms."""

import json
from collections.abc import Iterator
from typing import Any

from .columns import Record
from .locate import place_mentions
from .records import Corpus, LabelledText
from .spans import aspects_among, expecting, text_of, to_mentions


def read_span_lists(
    records: list[Record], text_column: str, column: str, corpus: Corpus, *, utf16: bool
) -> Iterator[LabelledText]:
    shape = f'"{text_column}" and a list "{column}" of spans with a start, an end and a polarity'
    for place, record in records:
        # Label Studio leaves the list out where a text has no span.
        exported = "annotation_id" in record
        if exported and not record["annotation_id"]:
            corpus.dropped.skip("not annotated", place)
            continue
        with expecting(shape, place):
            text = text_of(record, text_column)
            listed = [] if exported and not record.get(column) else as_list(record[column])
            if listed is None:
                raise TypeError(column)
            spans = [
                (span.get("id", (i,)) if isinstance(span, dict) else (i,), mention)
                for i, span in enumerate(listed)
                for mention in to_mentions(span, place)
            ]
            arrows = record.get("relations") or ()
            mentions = aspects_among(spans, [(r["from_id"], r["to_id"], r["type"]) for r in arrows])
        yield place_mentions(text, mentions, place, corpus, utf16=utf16)


def as_list(value: Any) -> list[Any] | None:
    """A list, also where a cell of a table holds it as JSON."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    return value if isinstance(value, list) else None
