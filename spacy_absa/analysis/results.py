"""Finished results, and the ways out of them: records, frames, files and the report."""

import os
import shutil
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from ..files.targets import STANDARD_STREAM, check_apart, check_output, is_stream
from ..files.writers import TABLE_WRITERS, check_fits_cell
from . import frames
from .journal import replacing
from .saved import read_records, to_line
from .schema import Record
from .table import Layout, write_table

Say = Callable[[str], None]


def say_on_stderr(message: str) -> None:
    print(message, file=sys.stderr)


class Results:
    """What `analyze` found. Iterating gives the JSON Lines records, as dicts.

    The records stay on disk, so any number of them take little memory until you ask for a frame.
    """

    def __init__(
        self,
        path: Path | None,
        layout: Layout | None = None,
        *,
        frame: Any = None,
        inputs: Sequence[Path] = (),
        say: Say = say_on_stderr,
    ) -> None:
        self._path, self._known, self._frame = path, layout, frame
        self._inputs, self._say = inputs, say
        self._top: str | None = None

    def __iter__(self) -> Iterator[Record]:
        # As a generator, this keeps the results and their temporary file alive.
        yield from read_records(self._file)

    def __len__(self) -> int:
        return self._count

    def to_pandas(self) -> Any:
        """A row for each statement. A pandas input keeps its index and its columns' types."""
        return frames.to_pandas(self, self._layout, self._frame)

    def to_polars(self) -> Any:
        """A row for each statement. A Polars input keeps its columns' types."""
        return frames.to_polars(self, self._layout, self._frame)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Write JSON Lines, or a table as .csv, .tsv, .xlsx or .parquet."""
        check_output(path := Path(path))
        if is_stream(path):
            name = "standard output" if path == STANDARD_STREAM else path
            raise ValueError(f"Cannot write {name}: `write` needs a file.")
        check_apart(self._inputs, [path])
        if path.suffix.lower() == ".xlsx":
            for record in self:
                for value in (record["text"], *record["fields"].values()):
                    check_fits_cell(value, f"row {record['row']}")
        if path.suffix.lower() in TABLE_WRITERS:
            check_apart([self._file], [path])
            write_table(self, self._layout, path)
            return
        with replacing(path.resolve()) as draft, draft.open("wb") as file:
            file.writelines(map(to_line, self))

    def report(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Write the HTML report. `options` are those of `spacy-absa report`, such as `by`."""
        outputs = [Path(each) for each in (path, options.get("csv")) if each]
        check_apart([self._file, *self._inputs], outputs)
        write_page(self, iter(self), Path(path), options)

    def __repr__(self) -> str:
        return f"<Results of {len(self):,} reviews>" if self._path else "<Results, streamed>"

    def __str__(self) -> str:
        """The top complaints and praise, as the last report had them if there was one."""
        from ..report import top_text

        return self._top or (top_text(self) if self._has_text() else repr(self))

    def _repr_html_(self) -> str | None:
        from ..report import top_html

        return top_html(self) if self._has_text() else None

    def __reduce__(self) -> tuple[Any, ...]:
        """The records travel too, since a temporary file ends with its process."""
        return _unpickled, (self._file.read_bytes(), self._known, self._frame)

    def _has_text(self) -> bool:
        return bool(self._path) and any(record["text"].strip() for record in self)

    @property
    def _file(self) -> Path:
        if self._path is None:
            raise ValueError("The results went to a stream. Give a file as `output`, or none.")
        return self._path

    @cached_property
    def _count(self) -> int:
        return sum(1 for _ in self)

    @cached_property
    def _layout(self) -> Layout:
        return self._known or Layout.of(self)


def read_results(path: str | os.PathLike[str]) -> Results:
    """Open the JSON Lines that `analyze` wrote, in this version or an earlier one."""
    # A wrong file is refused here, rather than at its first use.
    next(read_records(Path(path)), None)
    return Results(Path(path).absolute())


def keep_temporary(results: Results) -> Path:
    """Give `results` a file of their own to fill, which goes when they do."""
    folder = mkdtemp(prefix="spacy-absa-")
    weakref.finalize(results, _remove, folder, os.getpid())
    results._path = Path(folder) / "results.jsonl"
    return results._path


def _remove(folder: str, owner: int) -> None:
    # A forked child must leave its parent's file alone.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)


def _unpickled(lines: bytes, layout: Layout | None, frame: Any) -> Results:
    results = Results(None, layout, frame=frame)
    keep_temporary(results).write_bytes(lines)
    return results


def check_page(columns: Sequence[str] | None, path: Path | None, options: dict[str, Any]) -> None:
    from ..report import check_report_options

    check_report_options(columns, path=path, **options)


def write_page(
    results: Results, records: Iterator[Record], path: Path, options: dict[str, Any]
) -> None:
    from ..report import write_report

    written = write_report(records, path, **options)
    for note in written.notes:
        results._say(note)
    results._top = written.top
