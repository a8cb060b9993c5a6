"""`analyze`, and the `Results` that it gives, for Python and for the command."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

from .analysis import frames
from .analysis.fingerprint import has_topics
from .analysis.jobs import usable_jobs
from .analysis.judge import GivenTopics, Judge, load_topics, unload
from .analysis.opening import Counted, count_once, numbered_on, open_results, open_reviews
from .analysis.run import Run, Say
from .analysis.saved import Snapshot, as_saved, to_line
from .analysis.schema import Record
from .analysis.source import Names
from .analysis.statement_table import Layout, is_table, to_table, write_table
from .files.replacing import replacing
from .files.targets import STANDARD_STREAM, check_apart, check_output, is_stream
from .files.writers import check_fits_cell

if TYPE_CHECKING:
    from .findings.problems import Point

FilePath = str | os.PathLike[str]


def say_on_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def analyze(
    reviews: Any,
    *,
    text_column: Names = None,
    complaints_column: Names = None,
    praise_column: Names = None,
    guess_sides: bool = True,
    id_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    model: FilePath = "default",
    threshold: float | None = None,
    topics: GivenTopics | None = None,
    jobs: int = 1,
    gpu_id: int = -1,
    output: FilePath | None = None,
    append: bool = False,
    resume: bool = False,
    overwrite: bool = False,
    report: FilePath | None = None,
    say: Say | None = say_on_stderr,
    **report_options: Any,
) -> "Results":
    """Find what each review praises and complains about.

    reviews: A pandas or Polars frame, an iterable of texts or of dicts, or a file's path. A file
        of saved results is judged again.
    text_column: The column that holds the reviews, or a list of them. By default it is guessed.
    complaints_column: A column of answers to "What was bad?", or a list of them.
    praise_column: The same for "What was good?".
    guess_sides: Whether headings such as Pros and Cons are taken for those questions.
    id_column: What tells one review from another. A usual name, such as "review id", is found.
    sheet: The sheet of a workbook. By default, the first that holds reviews.
    encoding: The file's encoding, where the guess is wrong.
    model: The name of a bundled model, or a pipeline's folder or package.
    threshold: From 0.05 to 1. Higher finds fewer, surer verdicts. By default, the model's own.
    topics: Your own topics: a topics file's path, or a dict of names and example words.
    jobs: How many processes share the cores, each with its own copy of the model.
    gpu_id: The GPU to run on, or -1 for the CPU.
    output: A .jsonl, .csv, .tsv, .xlsx or .parquet file to save the results in.
    append: Add to `output` the reviews that it lacks, and judge only those.
    resume: Finish a run with the same arguments that stopped.
    overwrite: Discard an unfinished run. Without `append`, also results that it has gathered.
    report: An HTML file to write the report to.
    say: Is given each note and warning. None hides them, and the progress bar too.
    report_options: Those of `Results.report`, such as `by`.

    Bad input raises a ValueError that names the cause.
    """
    tell = say or _say_nothing
    if not isinstance(model, str | os.PathLike):
        raise ValueError("`model` must be a name or a path. Save a pipeline with to_disk first.")
    judge = Judge(os.fspath(model), threshold, load_topics(topics), gpu_id)
    jobs = usable_jobs(jobs, gpu_id, tell)
    kept, page = (None if path is None else Path(path) for path in (output, report))
    inputs = [Path(path) for path in (reviews, topics) if _is_file_name(path)]
    _check_outputs(inputs, kept, page, report_options, append=append, resume=resume)

    with ExitStack() as stack:
        source = stack.enter_context(
            open_reviews(
                reviews,
                text_column,
                complaints_column=complaints_column,
                praise_column=praise_column,
                guess_sides=guess_sides,
                encoding=encoding,
                sheet=sheet,
            )
        )
        if page:
            # Earlier results may have a column that this export lacks.
            _check_report(None if append else source.other_columns, page, report_options)
        run = Run(
            source, judge, kept, id_column=id_column, jobs=jobs, say=tell, shows_progress=bool(say)
        )
        run.introduce(named=bool(text_column))
        if (target := kept or page) is None or is_stream(target):
            saved = run.to_stream(keep=bool(page) or not kept)
        else:
            to_file = run.to_file(target, resume=resume, append=append, overwrite=overwrite)
            saved = stack.enter_context(to_file)
        results = Results(
            None if saved is None else [saved],
            layout=None if append else run.layout,
            frame=None if append else source.frame,
            inputs=[path.absolute() for path in inputs],
            outputs=[kept.absolute()] if kept else [],
            say=tell,
        )
        if page:
            unload()
            results.report(page, **report_options)
            csv = report_options.get("csv")
            tell(f"Wrote {page} and {csv}." if csv else f"Wrote {page}.")
    return results


def read_results(
    paths: FilePath | Iterable[FilePath],
    *more: FilePath,
    id_column: str | None = None,
    say: Say | None = say_on_stderr,
) -> "Results":
    """Open results that `analyze` saved, in this release or an earlier one.

    paths, more: Files of JSON Lines, or tables, corrected or not, from the oldest to the newest.
    id_column: What tells one review from another, where the results do not say.
    say: Is given the report's notes and warnings. None hides them.
    """
    given = [*([paths] if isinstance(paths, str | os.PathLike) else paths), *more]
    if not (files := [Path(path) for path in given]):
        raise ValueError("Give at least one file of results.")
    return Results(
        [open_results(path) for path in files],
        outputs=[path.absolute() for path in files],
        id_column=id_column,
        say=say or _say_nothing,
    )


class Results:
    """What `analyze` found. Iterating gives the JSON Lines records, as dicts.

    They are a private copy on disk, so they take little memory until you ask for a frame, and stay
    as they are if their file is written again.
    """

    def __init__(
        self,
        snapshots: Sequence[Snapshot] | None,
        *,
        layout: Layout | None = None,
        frame: Any = None,
        inputs: Sequence[Path] = (),
        outputs: Sequence[Path] = (),
        id_column: str | None = None,
        say: Say = say_on_stderr,
    ) -> None:
        """Call `analyze` or `read_results`, and not this."""
        self._kept, self._known_layout, self._frame = snapshots, layout, frame
        self._inputs, self._outputs = inputs, outputs
        self._id_column, self._say = id_column, say
        self._top: str | None = None
        self._found: dict[str, list[Point]] = {}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(as_saved, self._records())

    def __len__(self) -> int:
        return self._count

    def problems(self) -> list["Point"]:
        """The specific complaints and requests that reviews share, those with the most first.

        A repeated review counts once. With too few reviews to group, the list is empty.
        """
        return self._points("negative")

    def strengths(self) -> list["Point"]:
        """The same as `problems`, for praise."""
        return self._points("positive")

    def to_pandas(self) -> Any:
        """A row for each statement. A pandas input keeps its index and its columns' types."""
        return frames.to_pandas(self._records(), self._layout, self._frame)

    def to_polars(self) -> Any:
        """A row for each statement. A Polars input keeps its columns' types."""
        return frames.to_polars(self._records(), self._layout, self._frame)

    def write(self, path: FilePath) -> None:
        """Save the results.

        path: A .jsonl file, or a table as .csv, .tsv, .xlsx or .parquet.
        """
        check_output(path := Path(path))
        if is_stream(path):
            name = "standard output" if path == STANDARD_STREAM else path
            raise ValueError(f"Cannot write {name}: `write` needs a file.")
        check_apart(self._inputs, [path])
        if path.suffix.lower() == ".xlsx":
            for record in self._records():
                for value in (record["text"], *record["fields"].values()):
                    check_fits_cell(value, f"row {record['row']}")
        if is_table(path):
            write_table(to_table(self._records(), self._layout), path)
        else:
            with replacing(path) as draft, draft.open("wb") as file:
                file.writelines(map(to_line, self._records()))

    def report(self, path: FilePath, **options: Any) -> None:
        """Write the HTML report, in which a repeated review counts once.

        path: The file to write.
        options: The flags of `spacy-absa report`, with underscores, such as `by` and `no_text`.
        """
        from .report import write_report

        outputs = [Path(each) for each in (path, options.get("csv")) if each]
        check_apart([*self._outputs, *self._inputs], outputs)
        records, notes, signatures = self._counted()
        topics = load_topics(options.get("topics"))
        # Placing the statements again under the topics that they have would undo corrections.
        if topics and all(has_topics(each, topics) for each in signatures):
            _check_report(None, Path(path), options)
            options["topics"] = None
        written = write_report(records, Path(path), notes, **options)
        for note in written.notes:
            self._say(note)
        self._top = written.top

    def __repr__(self) -> str:
        return f"<Results of {len(self):,} reviews>" if self._kept else "<Results, streamed>"

    def __str__(self) -> str:
        """The top problems and strengths, as the last report had them if there was one."""
        from .report import top_text

        return self._top or (top_text(self._counted().records) if self._has_text() else repr(self))

    def _repr_html_(self) -> str | None:
        from .report import top_html

        return top_html(self._counted().records) if self._has_text() else None

    def __getstate__(self) -> dict[str, Any]:
        # A function such as a lambda cannot be pickled.
        return self.__dict__ | {"_say": say_on_stderr}

    def _records(self) -> Iterator[Record]:
        """Every record. Those of later files are numbered on."""
        if len(self._snapshots) == 1:
            return iter(self._snapshots[0])
        return (answer for answers in numbered_on(self._snapshots) for answer in answers)

    def _counted(self) -> Counted:
        """The records that any conclusion is drawn from: each review once."""
        return count_once(self._snapshots, self._id_column)

    def _points(self, polarity: str) -> list["Point"]:
        from .findings.problems import find_points

        if polarity not in self._found:
            (groups,) = find_points(self._counted().records, polarity)
            self._found[polarity] = [group.point for group in groups]
        return list(self._found[polarity])

    def _has_text(self) -> bool:
        return bool(self._kept) and any(record["text"].strip() for record in self._records())

    @property
    def _snapshots(self) -> Sequence[Snapshot]:
        if self._kept is None:
            raise ValueError("The results went to a stream. Give a file as `output`, or none.")
        return self._kept

    @cached_property
    def _count(self) -> int:
        return sum(1 for snapshot in self._snapshots for _ in snapshot.lines())

    @cached_property
    def _layout(self) -> Layout:
        return self._known_layout or Layout.of(self._records())


def _say_nothing(message: str) -> None:
    pass


def _is_file_name(value: object) -> TypeGuard[FilePath]:
    """A text that was given in place of a path is reported when the source is opened."""
    return isinstance(value, str | os.PathLike) and (
        os.path.exists(value) or Path(value) == STANDARD_STREAM
    )


def _check_outputs(
    inputs: list[Path],
    kept: Path | None,
    page: Path | None,
    options: dict[str, Any],
    *,
    append: bool,
    resume: bool,
) -> None:
    if page:
        _check_report(None, page, options)
    elif given := [name for name, value in options.items() if value is not None]:
        _check_report(None, None, dict.fromkeys(options))  # refuses a misspelt keyword
        raise ValueError(f"`{given[0]}` and the report's other options need `report`.")
    if kept:
        check_output(kept)
    if append and (kept is None or is_stream(kept)):
        raise ValueError("`append` needs a file of results to add to. Give it as `output`.")
    if resume and ((target := kept or page) is None or is_stream(target)):
        raise ValueError("`resume` needs a file to finish. Give the same `output` as before.")
    check_apart(inputs, [Path(path) for path in (kept, page, options.get("csv")) if path])


def _check_report(columns: list[str] | None, path: Path | None, options: dict[str, Any]) -> None:
    from .report import check_report_options

    check_report_options(columns, path=path, **options)
