"""Records as a table with a row for each statement, and one for each review that has none."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

from ..files.replacing import replacing
from ..files.values import Kind, kind_of
from ..files.writers import TABLE_WRITERS, OutputTable
from ..text.markup import strip_markup
from ..text.sentences import Sentences
from .schema import OPTIONAL, Record, Statement, is_flagged

# The input's other columns follow these. An optional one is there only if some record has it.
OWN_COLUMNS: dict[str, Kind] = {
    "row": "int",
    "statement": "text",
    "polarity": "text",
    "request": "bool",
    "topic": "text",
    "aspect": "text",
    "confidence": "float",
    "opinions": "text",
    "sentence": "text",
    "start": "int",
    "end": "int",
    "overall": "text",
    "text": "text",
    **dict.fromkeys(OPTIONAL, "text"),
    "multilingual": "bool",
}
_MARK = " (input)"


def is_table(path: Path) -> bool:
    return path.suffix.lower() in TABLE_WRITERS


def column_name(field_name: str) -> str:
    """What a table calls one of the input's columns. Spreadsheets and SQL ignore case."""
    return field_name + _MARK if _clashes(field_name) else field_name


def field_name(column: str) -> str:
    """The reverse of `column_name`."""
    return column.removesuffix(_MARK) if _clashes(column) else column


def _clashes(name: str) -> bool:
    return name.lower().replace(_MARK, "") in OWN_COLUMNS


@dataclass
class Layout:
    """What must be known of all the records before the table's first row is written."""

    # The kinds of value in each of the input's other columns.
    kinds: dict[str, set[Kind]] = field(default_factory=dict)
    optional: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Layout":
        layout = cls()
        for record in records:
            layout.add(record)
        return layout

    def add(self, record: Mapping[str, Any]) -> None:
        self.optional.update(record.keys() & OPTIONAL)
        for name, value in record["fields"].items():
            kinds = self.kinds.setdefault(name, set())
            if value is not None:
                kinds.add(kind_of(value))

    @property
    def own(self) -> list[str]:
        return [name for name in OWN_COLUMNS if name not in OPTIONAL or name in self.optional]

    def columns(self) -> dict[str, set[Kind]]:
        inputs = {column_name(name): kinds for name, kinds in self.kinds.items()}
        return {name: {OWN_COLUMNS[name]} for name in self.own} | inputs


def to_table(records: Iterable[Record], layout: Layout) -> OutputTable:
    def rows() -> Iterator[list[Any]]:
        own = layout.own
        for record in records:
            inputs = [restored(record["fields"].get(n), k) for n, k in layout.kinds.items()]
            for cells in _own_cells(record):
                yield [*map(cells.get, own), *inputs]

    return OutputTable(layout.columns(), rows())


def write_table(table: OutputTable, path: Path) -> None:
    with replacing(path) as draft:
        TABLE_WRITERS[path.suffix.lower()](table, draft)


def _own_cells(record: Record) -> Iterator[dict[str, Any]]:
    shared = {key: record.get(key) for key in ("row", "text", *OPTIONAL)}
    if not record["statements"] or is_flagged(record):
        yield shared
        return
    shared["overall"] = record["overall"]
    sentences = Sentences(record["text"])
    for statement in record["statements"]:
        # The sentence reaches as far as the opinion words, as in "The service? Dreadful."
        spans = [statement["aspect"] or statement, *statement["opinions"]]
        start, end = sentences.around(min(s["start"] for s in spans), max(s["end"] for s in spans))
        yield shared | _statement_cells(statement) | {"sentence": shown(record["text"][start:end])}


def _statement_cells(statement: Statement) -> dict[str, Any]:
    cells = {
        "statement": shown(statement["text"]),
        "polarity": statement["polarity"],
        "request": statement["request"],
        "topic": statement["topic"],
        "confidence": statement["confidence"],
        "opinions": "; ".join(dict.fromkeys(w["text"] for w in statement["opinions"])) or None,
    }
    if aspect := statement["aspect"]:
        cells |= {"aspect": aspect["text"], "start": aspect["start"], "end": aspect["end"]}
    return cells


def shown(text: str) -> str:
    return " ".join(strip_markup(text).split())


def restored(value: Any, kinds: set[Kind]) -> Any:
    """A date, a time or an infinity, which JSON holds as a string."""
    if isinstance(value, str):
        with suppress(ValueError):
            if value[10:11] == "T" and kinds & {"local time", "zoned time"}:
                return datetime.fromisoformat(value)
            if value[4:8:3] == "--" and "date" in kinds:
                return date.fromisoformat(value)
            if "float" in kinds and "text" not in kinds:
                return float(value)
    return value
