"""The reviews in a file or on standard input."""

import hashlib
import math
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..files.rows import Row, Table
from ..files.table import open_table
from ..files.targets import STANDARD_STREAM
from .columns import TEXT_NAMES, find_column, find_text_column


@dataclass(frozen=True)
class Review:
    # Counts reviews from 1, where `line` is the place in the file.
    row: int
    line: int
    text: str
    fields: dict[str, Any]
    problem: str | None = None


@dataclass(frozen=True)
class Source:
    path: Path
    name: str
    table: Table
    text_column: str
    # The encoding and the sheet that the user named.
    options: list[str | None]

    @property
    def other_columns(self) -> list[str]:
        return [column for column in self.table.columns if column != self.text_column]

    def reviews(self) -> Iterator[Review]:
        for number, row in enumerate(self.table.rows(), 1):
            yield _to_review(number, row, self.text_column)

    def digest(self) -> str:
        with self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


@contextmanager
def open_source(
    path: Path,
    text_column: str | None = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Iterator[Source]:
    name = "standard input" if path == STANDARD_STREAM else str(path)
    with _rereadable(path) as file:
        expected = TEXT_NAMES if text_column is None else [text_column]
        table = open_table(
            file, expected=expected, encoding=encoding, sheet=sheet, keep_broken=True, name=name
        )
        if not table.columns or next(table.rows(), None) is None:
            raise ValueError(f"There are no reviews in {name}.")
        if text_column is None:
            text_column = find_text_column(table)
        text_column = find_column(table.columns, text_column, "--text-column")
        yield Source(file, name, table, text_column, [encoding, sheet])


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """A pipe is copied to disk, since the input is checked and counted before the run."""
    piped = path == STANDARD_STREAM
    if not piped and not path.exists():
        raise ValueError(f"There is no file {path}.")
    if not piped and path.is_dir():
        raise ValueError(f"{path} is a folder. Give a file of reviews.")
    if not piped and path.is_file():
        yield path
        return
    if piped and sys.stdin.isatty():
        raise ValueError("Nothing is piped to standard input. Give a file of reviews.")
    with ExitStack() as stack:
        copy = Path(stack.enter_context(TemporaryDirectory(prefix="spacy-absa-"))) / path.name
        stream = sys.stdin.buffer if piped else stack.enter_context(path.open("rb"))
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy


def _to_review(number: int, row: Row, text_column: str) -> Review:
    fields = dict(row.values)
    problem = row.problem
    if text_column not in fields:
        problem = problem or f"no {text_column!r}"
    value = fields.pop(text_column, None)
    if isinstance(value, bytes):
        value = value.decode("utf-8", "replace")
    elif isinstance(value, list | dict):
        fields[text_column], value = value, None
        problem = problem or f"{text_column!r} is not text"
    missing = value is None or (isinstance(value, float) and math.isnan(value))
    return Review(number, row.line, "" if missing else str(value), fields, problem)
