"""`analyze`, and the `Results` that it gives, for Python and for the command."""

import json
import os
import shutil
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeGuard

from .analysis import frames
from .analysis.jobs import usable_jobs
from .analysis.journal import Journal, open_journal
from .analysis.judge import GivenTopics, Judge, load_topics
from .analysis.languages import is_multilingual
from .analysis.precheck import Checked, precheck
from .analysis.run import Run, Say
from .analysis.saved import read_records, records_in, to_line
from .analysis.schema import Record
from .analysis.source import Names, Source, open_source
from .analysis.statement_table import Layout, write_table
from .files.replacing import replacing
from .files.rows import listed
from .files.targets import STANDARD_STREAM, check_apart, check_output, is_stream
from .files.writers import TABLE_WRITERS, check_fits_cell

FilePath = str | os.PathLike[str]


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
        from .report import top_text

        return self._top or (top_text(self) if self._has_text() else repr(self))

    def _repr_html_(self) -> str | None:
        from .report import top_html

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
    from .report import check_report_options

    check_report_options(columns, path=path, **options)


def write_page(
    results: Results, records: Iterator[Record], path: Path, options: dict[str, Any]
) -> None:
    from .report import write_report

    written = write_report(records, path, **options)
    for note in written.notes:
        results._say(note)
    results._top = written.top


def analyze(
    reviews: Any,
    *,
    text_column: Names = None,
    complaints_column: Names = None,
    praise_column: Names = None,
    guess_sides: bool = True,
    sheet: str | None = None,
    encoding: str | None = None,
    model: FilePath = "default",
    threshold: float | None = None,
    topics: GivenTopics | None = None,
    jobs: int = 1,
    gpu_id: int = -1,
    output: FilePath | None = None,
    resume: bool = False,
    report: FilePath | None = None,
    say: Say | None = say_on_stderr,
    **report_options: Any,
) -> Results:
    """Find what each review praises and complains about.

    `reviews` is a pandas or Polars frame, an iterable of texts or of dicts, or a file's path. The
    keywords are the flags of `spacy-absa analyze`. `say` is given each note and warning; None
    hides them, and the progress bar too.
    """
    tell = say or _say_nothing
    if not isinstance(model, str | os.PathLike):
        raise ValueError("`model` must be a name or a path. Save a pipeline with to_disk first.")
    extractor = Judge(os.fspath(model), threshold, load_topics(topics), gpu_id)
    jobs = usable_jobs(jobs, gpu_id, tell)
    kept, page = (None if path is None else Path(path) for path in (output, report))
    inputs = [Path(path) for path in (reviews, topics) if _is_file_name(path)]
    _check_outputs(inputs, kept, page, resume, report_options)

    with open_source(
        reviews,
        text_column,
        complaints_column=complaints_column,
        praise_column=praise_column,
        guess_sides=guess_sides,
        encoding=encoding,
        sheet=sheet,
    ) as source:
        if page:
            check_page(source.other_columns, page, report_options)
        for_xlsx = bool(kept and kept.suffix.lower() == ".xlsx")
        checked = precheck(source, for_xlsx=for_xlsx, multilingual=is_multilingual(extractor.model))
        _introduce(source, checked, tell, named=bool(text_column))
        run = Run(source, checked.reviews, extractor, jobs, tell, shows_progress=bool(say))
        results = Results(
            kept.absolute() if kept and not is_stream(kept) else None,
            checked.layout,
            frame=source.frame,
            inputs=[path.absolute() for path in inputs],
            say=tell,
        )

        def finish(lines: Path) -> None:
            if page:
                write_page(results, records_in(lines), page, report_options)
                csv = report_options.get("csv")
                tell(f"Wrote {page} and {csv}." if csv else f"Wrote {page}.")

        target = kept or page
        if target is None or is_stream(target):
            _stream(run, kept, results, finish if page else None)
        else:
            with open_journal(target.resolve()) as journal:
                run.to_journal(journal, resume)
                with run.offering_resume(journal):
                    _complete(journal, kept, checked.layout, results, finish, tell)
    return results


def _say_nothing(message: str) -> None:
    pass


def _is_file_name(value: object) -> TypeGuard[FilePath]:
    """A text that was given in place of a path is reported when the source is opened."""
    return isinstance(value, str | os.PathLike) and (
        os.path.exists(value) or Path(value) == STANDARD_STREAM
    )


def _check_outputs(
    inputs: list[Path], kept: Path | None, page: Path | None, resume: bool, options: dict[str, Any]
) -> None:
    if page:
        check_page(None, page, options)
    elif given := [name for name, value in options.items() if value is not None]:
        check_page(None, None, dict.fromkeys(options))  # refuses a misspelt keyword
        raise ValueError(f"`{given[0]}` and the report's other options need `report`.")
    if kept:
        check_output(kept)
    if resume and ((target := kept or page) is None or is_stream(target)):
        raise ValueError("`resume` needs a file to finish. Give the same `output` as before.")
    check_apart(inputs, [Path(path) for path in (kept, page, options.get("csv")) if path])


def _introduce(source: Source, checked: Checked, say: Say, *, named: bool) -> None:
    for note in source.table.notes:
        say(note)
    names = [column.name for column in source.columns]
    count = f"{checked.reviews:,} review{'s' * (checked.reviews != 1)}"
    if len(names) > 1:
        say(f"Reading {checked.reviews // len(names):,} rows from the columns {listed(names)}.")
    elif source.path or (source.other_columns and not named):
        say(f"Reading {count} from the column {names[0]!r}.")
    for note in source.notes:
        say(note)
    for warning in checked.warnings:
        say(f"Warning: {warning}")


def _stream(
    run: Run, stream: Path | None, results: Results, finish: Callable[[Path], None] | None
) -> None:
    """A stream may be endless, so its results are copied only if the report needs them."""
    copy = keep_temporary(results) if finish or not stream else None
    with ExitStack() as stack:
        run.to_streams(
            *(
                sys.stdout.buffer
                if path == STANDARD_STREAM
                else stack.enter_context(path.open("wb"))
                for path in (stream, copy)
                if path
            )
        )
    if finish and copy:
        finish(copy)


def _complete(
    journal: Journal,
    kept: Path | None,
    layout: Layout,
    results: Results,
    finish: Callable[[Path], None],
    say: Say,
) -> None:
    """The journal goes last, so that a failure in the report costs no judging."""
    as_lines = kept.resolve() if kept and kept.suffix.lower() not in TABLE_WRITERS else None
    if kept and not as_lines:
        write_table(records_in(journal.path), layout, kept)
        say(f"Wrote {kept}.")
    try:
        finish(journal.path)
    except Exception:
        if as_lines:
            _rewrite(journal.path, as_lines)
            say(f"Wrote {kept}.")
        raise
    if not as_lines:
        shutil.copyfile(journal.path, keep_temporary(results))
        journal.finish(None)
        return
    if _lacks_statements(journal.path):
        _rewrite(journal.path, as_lines)
        journal.finish(None)
    else:
        journal.finish(as_lines)
    say(f"Wrote {kept}.")


def _lacks_statements(lines: Path) -> bool:
    """Whether an earlier version began the run."""
    with lines.open("rb") as file:
        return bool(first := file.readline()) and "statements" not in json.loads(first)


def _rewrite(lines: Path, target: Path) -> None:
    with replacing(target) as draft, draft.open("wb") as file:
        file.writelines(map(to_line, records_in(lines)))
