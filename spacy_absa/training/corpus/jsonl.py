"""A record for each text, with a list of spans: our own, and doccano's."""

from collections.abc import Iterator
from dataclasses import replace

from .locate import Mention, place_mentions
from .records import Corpus, LabelledText
from .spans import aspects_among, expecting, statement_mention, text_of, to_mentions
from .usual_names import Record, as_list, side_asked


def read_span_lists(
    records: list[Record], text_column: str, column: str, corpus: Corpus, *, utf16: bool
) -> Iterator[LabelledText]:
    shape = f'"{text_column}" and a list "{column}" of spans with a start, an end and a polarity'
    for place, record in records:
        with expecting(shape, place):
            text = text_of(record, text_column)
            if (listed := as_list(record[column])) is None:
                raise TypeError(column)
            spans = [
                (span.get("id", (i,)) if isinstance(span, dict) else (i,), mention)
                for i, span in enumerate(listed)
                for mention in to_mentions(span, place)
            ]
            arrows = record.get("relations") or ()
            mentions = aspects_among(spans, [(r["from_id"], r["to_id"], r["type"]) for r in arrows])
        yield place_mentions(text, mentions, place, corpus, utf16=utf16)


def read_statements(
    records: list[Record], text_column: str, corpus: Corpus
) -> Iterator[LabelledText]:
    """`analyze` lists a named verdict twice. Its entry in "aspects" is the one that counts."""
    shape = f'"{text_column}" and a list "statements" of objects with a polarity'
    for place, record in records:
        with expecting(shape, place):
            text, statements = text_of(record, text_column), record.get("statements")
            mentions = [statement_mention(each, place) for each in statements or ()]
            if statements is None or record.get("aspects") is not None:
                aspects = [each for span in record["aspects"] for each in to_mentions(span, place)]
                mentions = _with_aspects(mentions, aspects, corpus)
        labelled = replace(place_mentions(text, mentions, place, corpus), asked=side_asked(record))
        yield labelled if statements is None else replace(labelled, unnamed=labelled.unnamed or [])


def _with_aspects(
    statements: list[Mention], aspects: list[Mention], corpus: Corpus
) -> list[Mention]:
    polarities = {(aspect.words, aspect.offsets): aspect.polarity for aspect in aspects}
    named = {(each.words, each.offsets): each for each in statements if each.named}
    for key, statement in named.items():
        if polarities.get(key) != statement.polarity:
            place = f"{statement.place} ({statement.words[:40]!r})"
            corpus.dropped.add('a statement that "aspects" contradicts', place)
    mentions = [each for each in statements if not each.named]
    for aspect in aspects:
        own = named.get((aspect.words, aspect.offsets), aspect)
        topic, request = aspect.topic or own.topic, aspect.request or own.request
        mentions.append(replace(aspect, clause=own.clause, topic=topic, request=request))
    return mentions
