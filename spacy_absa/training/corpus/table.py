"""A table with a row for each aspect: one's own, SetFit's, or what `analyze` wrote."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...files.formulas import unguard
from ...files.values import as_text
from . import columns as names
from .columns import Record, choose, offsets_of, usual, whole_number
from .locate import Mention, place_mentions
from .options import ReadOptions
from .records import IMPLICIT, Corpus, LabelledText

_NO_ASPECT = {"", "NULL", "noaspectterm"}


def read_table(
    columns: Sequence[str], records: list[Record], options: ReadOptions, corpus: Corpus
) -> Iterator[LabelledText]:
    """Rows with the same text become one text, wherever they stand."""
    chosen = _choose_columns(columns, options, corpus.notes)
    by_text: dict[str, tuple[str, str, list[Mention]]] = {}
    text, continued = "", 0
    for place, row in records:
        cells = {role: row.get(column) for role, column in chosen.items()}
        mentions = list(_mentions(cells, place, corpus))
        if (own := as_text(cells["text"])).strip():
            text = own
        elif mentions and text:
            continued += 1  # merged cells, or a row added under its review
        else:
            corpus.dropped.skip("empty text", place)
            continue
        # Copies that differ in spacing are one text, if words can make up for shifted offsets.
        key = " ".join(unguard(text).split()) if "aspect" in chosen else text
        by_text.setdefault(key, (text, place, []))[2].extend(mentions)
    if continued:
        corpus.notes.append(f"Rows with an aspect and no text ({continued}) take the text above.")
    for text, place, mentions in by_text.values():
        yield place_mentions(_unguarded(text, mentions), mentions, place, corpus)


def _choose_columns(
    columns: Sequence[str], options: ReadOptions, notes: list[str]
) -> dict[str, str]:
    optional = {
        "start": names.START,
        "end": names.END,
        "ordinal": names.ORDINAL,
        "opinions": names.OPINIONS,
    }
    named = [options.text_column, options.aspect_column, options.polarity_column]
    free = [column for column in columns if column not in named]
    chosen = {role: found[0] for role in optional if (found := usual(free, optional[role]))}
    # `analyze` writes both a text and a sentence, which leaves no doubt worth a note.
    text_notes = [] if {"text", "sentence", "confidence"} <= set(columns) else notes
    chosen["text"] = choose(columns, names.TEXT, options.text_column, "text", text_notes)
    if options.aspect_column or usual(columns, names.ASPECT) or not {"start", "end"} <= set(chosen):
        chosen["aspect"] = choose(columns, names.ASPECT, options.aspect_column, "aspect", notes)
    others = [column for column in columns if column != chosen.get("aspect")]
    chosen["polarity"] = choose(others, names.POLARITY, options.polarity_column, "polarity", notes)
    return chosen


def _mentions(cells: dict[str, Any], place: str, corpus: Corpus) -> Iterator[Mention]:
    aspects, polarities = cells.get("aspect"), cells["polarity"]
    if isinstance(aspects, list):  # as in PyABSA's results
        if not isinstance(polarities, list) or len(polarities) != len(aspects):
            raise ValueError(f"{place}: a list of aspects needs as long a list of polarities.")
        for aspect, polarity in zip(aspects, polarities, strict=True):
            yield Mention(_cell(aspect), _cell(polarity), place)
        return
    words, polarity = _cell(aspects), _cell(polarities)
    offsets = offsets_of(cells.get("start"), cells.get("end"), as_text(aspects))
    if words in _NO_ASPECT and ("aspect" in cells or not offsets):
        if polarity:
            corpus.dropped.skip(IMPLICIT, place)
        return
    named = filter(str.strip, _cell(cells.get("opinions")).split(";"))
    opinions = [Mention(each, "", place) for each in named] or None
    yield Mention(words, polarity, place, offsets, whole_number(cells.get("ordinal")), opinions)


def _cell(value: Any) -> str:
    return unguard(as_text(value)).strip()


def _unguarded(cell: str, mentions: list[Mention]) -> str:
    """The text without a formula guard, unless the offsets show the apostrophe to be its own."""
    counted = any(m.offsets and cell[slice(*m.offsets)] == m.words for m in mentions)
    return cell if counted else unguard(cell)
