"""A table with a row for each aspect: one's own, SetFit's, or what `analyze` wrote."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...files.formulas import unguard
from ...files.values import as_text
from ...text.cells import as_truth
from . import usual_names as names
from .locate import Mention, place_mentions
from .options import ReadOptions
from .polarities import is_missing, standard
from .records import Corpus, LabelledText
from .usual_names import Record, choose, is_request, offsets_of, side_asked, usual, whole_number

_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")
_NO_ASPECT = {"", "NULL"}
# InstructABSA's row for a text with no aspect.
_NOTHING, _NO_VERDICT = "noaspectterm", "none"


def read_table(
    columns: Sequence[str], records: list[Record], options: ReadOptions, corpus: Corpus
) -> Iterator[LabelledText]:
    """Rows with the same text become one text, wherever they stand."""
    chosen = _choose_columns(columns, options, corpus.notes)
    if "request" in chosen and not _is_yes_or_no(
        [row.get(chosen["request"]) for _, row in records]
    ):
        del chosen["request"]  # such as a ticket's number
    by_text: dict[tuple[str, str | None], tuple[str, str, list[Mention]]] = {}
    text, asked, continued = "", None, 0
    for place, row in records:
        cells = {role: row.get(column) for role, column in chosen.items()}
        mentions = list(_mentions(cells, place))
        if (own := as_text(cells["text"])).strip():
            text, asked = own, side_asked(row)
        elif text and any(each.named or each.clause or each.topic for each in mentions):
            continued += 1  # merged cells, or a row added under its review
        else:
            corpus.dropped.skip("empty text", place)
            continue
        # Copies that were typed differently are one text, if words make up for shifted offsets.
        key = _plain(text) if "aspect" in chosen else text
        by_text.setdefault((key, asked), (text, place, []))[2].extend(mentions)
    if continued:
        corpus.notes.append(f"Rows with an aspect and no text ({continued}) take the text above.")
    for (_, asked), (text, place, mentions) in by_text.items():
        labelled = place_mentions(_unguarded(text, mentions), mentions, place, corpus)
        labelled.complete &= "aspect" in chosen or "start" in chosen
        if "statement" in chosen:
            labelled.unnamed = labelled.unnamed or []
        yield replace(labelled, asked=asked)


def _choose_columns(
    columns: Sequence[str], options: ReadOptions, notes: list[str]
) -> dict[str, str]:
    optional = {
        "start": names.START,
        "end": names.END,
        "ordinal": names.ORDINAL,
        "opinions": names.OPINIONS,
        "request": names.REQUEST,
    }
    named = [
        options.text_column,
        options.aspect_column,
        options.polarity_column,
        options.topic_column,
    ]
    free = [column for column in columns if column not in named]
    chosen = {role: found[0] for role in optional if (found := usual(free, optional[role]))}
    # `analyze` writes both a text and a sentence, which leaves no doubt worth a note.
    text_notes = [] if {"text", "sentence", "confidence"} <= set(columns) else notes
    chosen["text"] = choose(columns, names.TEXT, options.text_column, "text", text_notes)
    free = [column for column in free if column != chosen["text"]]
    if found := usual(free, names.STATEMENT):
        chosen["statement"] = found[0]
    if options.topic_column or (options.topic_column is None and usual(free, names.TOPIC)):
        among = columns if options.topic_column else free
        chosen["topic"] = choose(among, names.TOPIC, options.topic_column, "topic", notes)
    others = [column for column in columns if column != chosen.get("topic")]
    optional_aspect = {"start", "end"} <= set(chosen) or {"topic", "statement"} & set(chosen)
    if options.aspect_column or usual(others, names.ASPECT) or not optional_aspect:
        chosen["aspect"] = choose(others, names.ASPECT, options.aspect_column, "aspect", notes)
    others = [column for column in others if column != chosen.get("aspect")]
    chosen["polarity"] = choose(others, names.POLARITY, options.polarity_column, "polarity", notes)
    return chosen


def _is_yes_or_no(cells: list[Any]) -> bool:
    truths = [as_truth(as_text(cell)) for cell in cells if as_text(cell).strip()]
    return 2 * truths.count(None) < len(truths)


def _mentions(cells: dict[str, Any], place: str) -> Iterator[Mention]:
    aspects, polarities = cells.get("aspect"), cells["polarity"]
    if isinstance(aspects, list):  # as in PyABSA's results
        if not isinstance(polarities, list) or len(polarities) != len(aspects):
            raise ValueError(f"{place}: a list of aspects needs as long a list of polarities.")
        for aspect, polarity in zip(aspects, polarities, strict=True):
            yield from _mentions({"aspect": _cell(aspect), "polarity": polarity}, place)
        return
    words, polarity = _cell(aspects), _cell(polarities)
    offsets = offsets_of(cells.get("start"), cells.get("end"), as_text(aspects))
    named = filter(str.strip, _cell(cells.get("opinions")).split(";"))
    opinions = [Mention(each, "", place) for each in named] or None
    ordinal, clause = whole_number(cells.get("ordinal")), _cell(cells.get("statement"))
    mention = Mention(words, polarity, place, offsets, ordinal, opinions)
    mention.clause = Mention(clause, "", place) if clause else None
    mention.topic = _cell(cells.get("topic")) or None
    mention.request = is_request(cells.get("request"), place)
    if words in _NO_ASPECT and ("aspect" in cells or not offsets):
        if not is_missing(polarity) and standard(polarity) != _NO_VERDICT:
            yield replace(mention, words="", offsets=None)
    elif words != _NOTHING:
        yield mention


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", unguard(text)).translate(_STRAIGHT).split())


def _cell(value: Any) -> str:
    return unguard(as_text(value)).strip()


def _unguarded(cell: str, mentions: list[Mention]) -> str:
    """The text without a formula guard, unless the offsets show the apostrophe to be its own."""
    counted = any(m.offsets and cell[slice(*m.offsets)] == m.words for m in mentions)
    return cell if counted else unguard(cell)
