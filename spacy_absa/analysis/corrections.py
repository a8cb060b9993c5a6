"""Reads a table of statements back into records, after people and spreadsheets have changed it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from ..files.formats import open_table
from ..files.formulas import unguard
from ..files.rows import Row, Table, listed
from ..files.values import as_text
from ..text.cells import as_truth, is_blank
from ..text.edits import Cleaned
from ..text.markup import clean
from ..text.overall import overall_polarity
from ..text.sentences import Sentences
from ..upgrade import upgrade_columns
from .fingerprint import parse_signature
from .schema import OPTIONAL, POLARITIES, Record, Statement, Words, is_flagged
from .statement_table import OWN_COLUMNS, field_name, shown

NEEDED = ("row", "polarity", "text")
_SHORT_POLARITIES = {polarity[:3]: polarity for polarity in POLARITIES}
_SHORT_POLARITIES |= {"+": "positive", "-": "negative"}
_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]")
_OUR_SHEET = re.compile(r"aspects( \d+)?")


def open_statement_table(path: Path) -> Table:
    """The cells of a table that `analyze` wrote, under today's names, as they were before CSV."""
    ours: list[str | None] = [name for name in sheet_names(path) if _OUR_SHEET.fullmatch(name)]
    sheets = [open_table(path, expected=NEEDED, sheet=name) for name in ours or [None]]
    names = upgrade_columns(sheets[0].columns, OWN_COLUMNS)
    usual = OWN_COLUMNS.keys() - OPTIONAL - set(names.values())
    names = {old: new.lower() if new.lower() in usual else new for old, new in names.items()}
    if missing := [name for name in NEEDED if name not in names.values()]:
        raise ValueError(
            f"{path} is not a table of results: it has no column {missing[0]!r}. Results are what "
            "analyze writes."
        )
    is_guarded = path.suffix.lower() in (".csv", ".tsv")
    if is_guarded:
        names = {old: unguard(new) for old, new in names.items()}

    def rows() -> Iterator[Row]:
        for row in (row for sheet in sheets for row in sheet.rows()):
            cells = {new: row.values.get(old) for old, new in names.items()}
            if is_guarded:
                cells = {name: cell and unguard(cell) for name, cell in cells.items()}
            yield Row(row.line, cells)

    return Table(list(names.values()), rows)


def sheet_names(path: Path) -> list[str]:
    from python_calamine import CalamineError, CalamineWorkbook

    # A damaged workbook is reported when it is read.
    if path.suffix.lower() == ".xlsx":
        with suppress(CalamineError), CalamineWorkbook.from_path(path) as book:
            return book.sheet_names
    return []


def read_corrected(path: Path) -> list[Record]:
    """The records of the table at `path`, in the order of `row`, however it is sorted."""
    table = open_statement_table(path)
    inputs = {name: field_name(name) for name in table.columns if name not in OWN_COLUMNS}
    records: dict[tuple[int, str | None], Record] = {}
    record = None
    for number, row in enumerate(table.rows(), 2):
        if all(map(is_blank, row.values.values())):
            continue
        try:
            record = _record_of(row.values, records, above=record)
            if statement := _statement(row.values, record):
                record["statements"].append(statement)
        except ValueError as error:
            # A CSV's cell may hold several lines, and people look at it in a spreadsheet.
            place = row.line if path.suffix.lower() == ".xlsx" else number
            raise ValueError(f"{path}, row {place}: {error}") from None
        for name, own in inputs.items():
            if is_blank(record["fields"].get(own)):
                record["fields"][own] = row.values[name]
    _spell_topics_alike([each for record in records.values() for each in record["statements"]])
    for record in records.values():
        record["statements"].sort(key=lambda statement: statement["start"])
        # Only a person gives a verdict to a text that the model could not read.
        if is_flagged(record) and record["statements"] and "judged_by" in record:
            record["multilingual"] = True
        record["overall"] = None if is_flagged(record) else overall_polarity(record["statements"])
    return sorted(records.values(), key=lambda record: record["row"])


def _record_of(
    cells: dict[str, Any], records: dict[tuple[int, str | None], Record], above: Record | None
) -> Record:
    text = as_text(cells["text"])
    # A row that was inserted under a review belongs to it.
    if above and is_blank(cells["row"]) and shown(text) in ("", shown(above["text"])):
        return above
    row = number_in(cells, "row")
    if not isinstance(row, int) or row < 1:
        raise ValueError(f"'row' must be the review's number, and is {as_text(cells['row'])!r}.")
    key = row, as_text(cells.get("column")) or None
    if (record := records.get(key)) is None:
        own: dict[str, Any] = {
            name: as_text(cells[name]) for name in OPTIONAL if not is_blank(cells.get(name))
        }
        if own.pop("multilingual", None) and truth_in(cells, "multilingual"):
            own["multilingual"] = True
        own |= {"row": row, "text": text, "fields": {}, "overall": None, "statements": []}
        record = records[key] = cast(Record, own)
    elif not record["text"]:
        record["text"] = text
    elif text and text != record["text"] and shown(text) != shown(record["text"]):
        raise ValueError(f"'text' differs from that of review {row} above. Make them the same.")
    return record


def _statement(cells: dict[str, Any], record: Record) -> Statement | None:
    topic, polarity = (as_text(cells.get(name)).strip() for name in ("topic", "polarity"))
    if not polarity:
        # Where the model had a verdict, clearing it removes it.
        says_something = topic or not is_blank(cells.get("aspect") or cells.get("statement"))
        if says_something and is_blank(cells.get("confidence", 1)):
            raise ValueError("'polarity' is empty. Write positive, negative or neutral.")
        return None
    polarity, text = _polarity(polarity, record), record["text"]
    if not _shown_text(text).text.strip():
        raise ValueError("there is a 'polarity', but 'text' is empty.")
    confidence = number_in(cells, "confidence")
    if confidence is not None and not 0 <= confidence <= 1:
        raise ValueError(f"'confidence' must be from 0 to 1, and is {confidence}.")
    aspect, words = _aspect_and_words(cells, record)
    opinions = (_find(each, text) for each in as_text(cells.get("opinions")).split("; "))
    return {
        **words,
        "aspect": aspect,
        "polarity": polarity,
        # A verdict that a person added is certain.
        "confidence": 1.0 if confidence is None else confidence,
        "scores": {},
        "opinions": [_nearest(places, words) for places in opinions if places],
        "topic": topic or None,
        "request": truth_in(cells, "request") and polarity == "negative",
    }


def _polarity(cell: str, record: Record) -> str:
    labels = parse_signature(record.get("judged_by", "")).get("labels")
    allowed = labels.split("|") if labels else list(POLARITIES)
    known = _SHORT_POLARITIES | {label.lower(): label for label in (*POLARITIES, *allowed)}
    if (polarity := known.get(cell.lower().rstrip("."))) is None:
        raise ValueError(f"'polarity' is {cell[:40]!r}, which is none of {listed(allowed)}.")
    return polarity


def _aspect_and_words(cells: dict[str, Any], record: Record) -> tuple[Words | None, Words]:
    """Offsets are only a hint, since people change words and leave the numbers."""
    text, start = record["text"], number_in(cells, "start")
    aspects, places = (_find(as_text(cells.get(name)), text) for name in ("aspect", "statement"))
    for name, found in (("aspect", aspects), ("statement", places)):
        if not found and (cell := as_text(cells.get(name)).strip()):
            raise ValueError(f"{name!r} is {cell[:40]!r}, which is not in the review's text.")
    if not aspects:
        # The same words may be said twice.
        sentences = _find(as_text(cells.get("sentence")), text) if len(places) > 1 else []
        places.sort(key=lambda place: not _around(place, sentences))
        taken = {each["start"] for each in record["statements"] if not each["aspect"]}
        free = [place for place in places if place["start"] not in taken]
        return None, (free or places or [_words(text, 0, len(text))])[0]
    near = start or 0
    aspect = min(aspects, key=lambda a: (not _around(a, places), abs(a["start"] - near)))
    if around := _around(aspect, places):
        return aspect, around[0]
    if places and aspect["start"] == start:
        return aspect, _nearest(places, aspect)
    return aspect, _words(text, *Sentences(text).around(aspect["start"], aspect["end"]))


def _find(cell: str, text: str) -> list[Words]:
    """Where the words of `cell` stand in `text`, whatever its markup. Whole words are preferred."""
    if not (wanted := shown(cell)):
        return []
    cleaned = _shown_text(text)
    plain = cleaned.text
    starts: list[int] = []
    if wanted not in plain and len(plain.lower()) == len(plain):
        wanted, plain = wanted.lower(), plain.lower()
    while (start := plain.find(wanted, starts[-1] + 1 if starts else 0)) >= 0:
        starts.append(start)
    size = len(wanted)
    whole = [
        s for s in starts if not plain[s - 1 : s].isalnum() and not plain[s + size :][:1].isalnum()
    ]
    return [_words(text, *cleaned.original_range(s, s + size)) for s in whole or starts]


@lru_cache(maxsize=1)
def _shown_text(text: str) -> Cleaned:
    return clean(text).sub(_ODD_SPACE, lambda _: " ")


def _words(text: str, start: int, end: int) -> Words:
    return {"text": text[start:end], "start": start, "end": end}


def _around(inner: Words, places: list[Words]) -> list[Words]:
    return [each for each in places if each["start"] <= inner["start"] < each["end"]]


def _nearest(places: list[Words], to: Words) -> Words:
    return min(
        places, key=lambda each: max(to["start"] - each["start"], each["end"] - to["end"], 0)
    )


def _spell_topics_alike(statements: list[Statement]) -> None:
    """A topic that was typed in another case is the same topic."""
    counts = Counter(each["topic"] for each in statements if each["topic"])
    usual = {topic.casefold(): topic for topic, _ in reversed(counts.most_common())}
    for statement in statements:
        if topic := statement["topic"]:
            statement["topic"] = usual[topic.casefold()]


def number_in(cells: dict[str, Any], name: str) -> int | float | None:
    """The number in the column `name`, which may have a decimal comma or a percent sign."""
    if not (cell := as_text(cells.get(name)).strip()):
        return None
    try:
        number = float(cell.replace(",", ".").removesuffix("%")) / (100 if "%" in cell else 1)
    except ValueError:
        raise ValueError(f"'{name}' must be a number, and is {cell[:40]!r}.") from None
    return int(number) if number.is_integer() else number


def truth_in(cells: dict[str, Any], name: str) -> bool:
    if (truth := as_truth(as_text(cells.get(name)))) is None:
        cell = as_text(cells[name]).strip().lower()
        raise ValueError(f"'{name}' must be TRUE or FALSE, and is {cell[:40]!r}.")
    return truth
