"""Records as a table with a row for each statement, and one for each review that has none."""

from collections.abc import Iterable, Iterator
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
from .saved import reach
from .schema import Record, Statement

_FIRST: dict[str, Kind] = {
    "row": "int",
    "aspect": "text",
    "polarity": "text",
    "confidence": "float",
    "opinions": "text",
    "sentence": "text",
    "start": "int",
    "end": "int",
    "text": "text",
}
# These follow the input's columns, and give way to their names, so that none of those moves.
_LAST = ("statement", "topic")


@dataclass
class Layout:
    """What must be known of all the records before the table's first row is written."""

    # The kinds of value in each of the input's other columns.
    kinds: dict[str, set[Kind]] = field(default_factory=dict)
    warnings: bool = False
    several_columns: bool = False
    languages: bool = False

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Layout":
        layout = cls()
        for record in records:
            layout.add(record["fields"], record.get("warning"), record.get("column"))
            layout.languages |= "language" in record
        return layout

    def add(self, fields: dict[str, Any], warning: str | None, column: str | None) -> None:
        self.warnings |= bool(warning)
        self.several_columns |= column is not None
        for name, value in fields.items():
            kinds = self.kinds.setdefault(name, set())
            if value is not None:
                kinds.add(kind_of(value))

    @property
    def first(self) -> dict[str, Kind]:
        return {**_FIRST, "warning": "text"} if self.warnings else _FIRST

    @property
    def last(self) -> tuple[str, ...]:
        return _LAST + ("column",) * self.several_columns + ("language",) * self.languages

    def input_names(self) -> dict[str, str]:
        """The table's name for each of the input's columns. Spreadsheets and SQL ignore case."""
        names = {}
        for name in self.kinds:
            renamed = name
            while renamed.lower() in self.first or (renamed != name and renamed in self.kinds):
                renamed += " (input)"
            names[name] = renamed
        return names

    def columns(self) -> dict[str, set[Kind]]:
        columns = {name: {kind} for name, kind in self.first.items()}
        columns |= {renamed: self.kinds[name] for name, renamed in self.input_names().items()}
        taken = set(map(str.lower, columns))
        for name in self.last:
            while name in taken:
                name += " (result)"
            columns[name] = {"text"}
        return columns


def to_table(records: Iterable[Record], layout: Layout) -> OutputTable:
    def rows() -> Iterator[list[Any]]:
        first, last = list(layout.first), layout.last
        for record in records:
            inputs = [_restored(record["fields"].get(n), k) for n, k in layout.kinds.items()]
            for own in _own_cells(record):
                yield [*map(own.get, first), *inputs, *map(own.get, last)]

    return OutputTable(layout.columns(), rows())


def write_table(records: Iterable[Record], layout: Layout, path: Path) -> None:
    # A link keeps pointing at the results, rather than being replaced by them.
    with replacing(path.resolve()) as draft:
        TABLE_WRITERS[path.suffix.lower()](to_table(records, layout), draft)


def _own_cells(record: Record) -> Iterator[dict[str, Any]]:
    shared = {key: record.get(key) for key in ("row", "text", "warning", "column", "language")}
    if not record["statements"]:
        yield shared
        return
    sentences = Sentences(record["text"])
    for statement in record["statements"]:
        # The sentence reaches as far as the opinion words, as in "The service? Dreadful."
        words = reach(statement["aspect"] or statement, *statement["opinions"])
        sentence = _shown(record["text"][slice(*sentences.around(*words))])
        yield shared | _statement_cells(statement) | {"sentence": sentence}


def _statement_cells(statement: Statement) -> dict[str, Any]:
    cells = {
        "polarity": statement["polarity"],
        "confidence": statement["confidence"],
        "opinions": "; ".join(dict.fromkeys(w["text"] for w in statement["opinions"])) or None,
        "statement": _shown(statement["text"]),
        "topic": statement["topic"],
    }
    if aspect := statement["aspect"]:
        cells |= {"aspect": aspect["text"], "start": aspect["start"], "end": aspect["end"]}
    return cells


def _shown(text: str) -> str:
    return " ".join(strip_markup(text).split())


def _restored(value: Any, kinds: set[Kind]) -> Any:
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
