"""The reviews in a file, on standard input, or in memory."""

import hashlib
import json
import math
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..files.formats import checked, read_table
from ..files.rows import Row, Table, named_errors
from ..files.targets import STANDARD_STREAM
from ..files.values import as_json
from ..text.english import SIDE_NAMES, TEXT_NAMES
from ..text.surveys import Side
from .columns import TextColumn, Wanted, choose_columns
from .in_memory import open_in_memory
from .unnesting import unnest

# One column's name, or several.
Names = str | Sequence[str] | None


@dataclass(frozen=True)
class Review:
    # Counts the input's rows from 1, where `line` is the place in the file.
    row: int
    line: int
    text: str
    fields: dict[str, Any]
    problem: str | None = None
    # Set where several columns are read.
    column: str | None = None
    side: Side | None = None
    # What `line` counts.
    unit: str = "line"


@dataclass(frozen=True)
class Source:
    name: str
    table: Table
    columns: list[TextColumn]
    # What was guessed about the columns.
    notes: list[str]
    # The encoding and the sheet that the user named.
    options: list[str | None]
    path: Path | None = None
    frame: Any = None

    @property
    def other_columns(self) -> list[str]:
        read = {column.name for column in self.columns}
        return [name for name in self.table.columns if name not in read]

    def reviews(self) -> Iterator[Review]:
        for number, row in enumerate(self.table.rows(), 1):
            yield from _to_reviews(number, row, self.columns, self.table.unit)

    def place(self, review: Review) -> str:
        return f"{self.name}, {self.table.unit if self.path else 'row'} {review.line}"

    def digest(self) -> str:
        if self.path:
            with self.path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
        digest = hashlib.sha256()
        for row in self.table.rows():
            digest.update(json.dumps(as_json(row.values)).encode())
        return digest.hexdigest()

    def reading(self) -> list[Any]:
        """How the input is read, as an unfinished run saves it."""
        read = [[name, side] if side else name for name, side in self.columns]
        return [read[0] if len(read) == 1 else read, self.table.columns, self.options]


@contextmanager
def open_source(
    reviews: Any,
    text_column: Names = None,
    *,
    complaints_column: Names = None,
    praise_column: Names = None,
    guess_sides: bool = True,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Iterator[Source]:
    """`reviews` is a path, a frame, or an iterable of texts or dicts."""
    texts, complaints, praise = map(as_list, (text_column, complaints_column, praise_column))
    wanted = Wanted(texts, complaints, praise, guess_sides)
    expected = wanted.names or [*TEXT_NAMES, *SIDE_NAMES]
    path = frame = None
    with ExitStack() as stack:
        if isinstance(reviews, str | os.PathLike):
            _check_file(reviews)
            name = "standard input" if Path(reviews) == STANDARD_STREAM else str(reviews)
            path = stack.enter_context(_rereadable(Path(reviews)))
            table = open_file(path, name, expected, encoding, sheet)
            if not table.columns or next(table.rows(), None) is None:
                raise ValueError(f"There are no reviews in {name}.")
        elif encoding or sheet:
            raise ValueError("`encoding` and `sheet` are only for files.")
        else:
            name = "the reviews"
            table, frame = stack.enter_context(open_in_memory(reviews))
            table = unnest(table, expected) if frame is None else table
        choice = choose_columns(table, wanted)
        yield Source(name, table, choice.columns, choice.notes, [encoding, sheet], path, frame)


def open_file(
    path: Path,
    name: str,
    expected: Sequence[str],
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """The rows that hold reviews, the broken ones too. Errors call the file `name`."""
    with named_errors(name):
        table = unnest(read_table(path, expected, encoding, sheet, unwrap=True), expected)
    return checked(table, name, keep_broken=True)


def as_list(names: Any) -> list[str]:
    """A frame's columns may be called by numbers."""
    if names is None:
        return []
    return [str(names)] if isinstance(names, str | int) else [str(name) for name in names]


def _check_file(given: str | os.PathLike[str]) -> None:
    if Path(given) == STANDARD_STREAM:
        if sys.stdin.isatty():
            raise ValueError("Nothing is piped to standard input. Give a file of reviews.")
    elif not os.path.exists(given):
        hint = " A string is a path: put a text in a list." if isinstance(given, str) else ""
        raise ValueError(f"There is no file {str(given)[:300]}.{hint}")
    elif os.path.isdir(given):
        raise ValueError(f"{given} is a folder. Give a file of reviews.")


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """A pipe is copied to disk, since the input is checked and counted before the run."""
    piped = path == STANDARD_STREAM
    if not piped and path.is_file():
        yield path
        return
    with ExitStack() as stack:
        copy = Path(stack.enter_context(TemporaryDirectory(prefix="spacy-absa-"))) / path.name
        stream = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy


def _to_reviews(number: int, row: Row, columns: list[TextColumn], unit: str) -> Iterator[Review]:
    fields = dict(row.values)
    problem = row.problem
    # A survey's JSON leaves out the questions that were skipped.
    if not any(name in fields for name, _ in columns):
        problem = problem or f"no {columns[0].name!r}"
    texts = []
    for name, _ in columns:
        value = fields.pop(name, None)
        if isinstance(value, bytes):
            value = value.decode("utf-8", "replace")
        elif isinstance(value, list | dict):
            fields[name], value = value, None
            problem = problem or f"{name!r} is not text"
        missing = value is None or (isinstance(value, float) and math.isnan(value))
        texts.append("" if missing else str(value))
    for (name, side), text in zip(columns, texts, strict=True):
        column = name if len(columns) > 1 else None
        yield Review(number, row.line, text, fields, problem, column, side, unit)
