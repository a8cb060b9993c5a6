"""A run, from top to bottom: check the reviews, settle what to judge, judge it, and save it."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from datetime import date
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any, cast

from tqdm import tqdm

from ..files.rows import listed
from ..files.targets import STANDARD_STREAM
from .appending import Addition, plan_addition, was_added_to
from .columns import find_column
from .fingerprint import is_multilingual, same_judge
from .jobs import judge_batches
from .journal import Journal, open_journal
from .judge import Judge
from .opening import entries_of, open_results
from .precheck import precheck
from .repeats import Entry, match
from .saved import Snapshot, to_line
from .schema import Record, by_review
from .source import Review, Source
from .statement_table import Layout, is_table, to_table, write_table

Say = Callable[[str], None]

# Seconds between updates of the progress in a log file, which keeps them all.
_LOG_INTERVAL = 10


class Run:
    def __init__(
        self,
        source: Source,
        judge: Judge,
        output: Path | None,
        *,
        id_column: str | None = None,
        jobs: int = 1,
        say: Say,
        shows_progress: bool = False,
    ) -> None:
        """Check `source`, whose reviews `judge` will judge. The rest is as in `analyze`."""
        self._source, self._judge, self._output = source, judge, output
        self._jobs, self._say, self._shows_progress = jobs, say, shows_progress
        self._multilingual = is_multilingual(judge.model)
        # What every record of this run says of its making.
        self._made = {"judged_by": judge.signature()}
        self._addition: Addition | None = None
        if id_column is not None:
            self._made["id_column"] = find_column(source.other_columns, id_column, "`id_column`")
        for_xlsx = bool(output and output.suffix.lower() == ".xlsx")
        self._checked = precheck(source, for_xlsx=for_xlsx, multilingual=self._multilingual)
        self.layout = self._checked.layout
        if id_column is not None:
            match(list(self._entries()), id_column)

    def introduce(self, *, named: bool) -> None:
        """Say what is read. Where the user `named` a frame's column, there is nothing to add."""
        source, count = self._source, self._checked.reviews
        names = [column.name for column in source.columns]
        notes = list(source.table.notes)
        if len(names) > 1:
            notes.append(f"Reading {count // len(names):,} rows from the columns {listed(names)}.")
        elif source.path or (source.other_columns and not named):
            reviews = f"{count:,} review{'s' * (count != 1)}"
            notes.append(f"Reading {reviews} from the column {names[0]!r}.")
        for note in (*notes, *source.notes, *(f"Warning: {w}" for w in self._checked.warnings)):
            self._say(note)

    def to_stream(self, *, keep: bool) -> Snapshot | None:
        """Write to a pipe, if the output is one. It may be endless, so only `keep` makes a copy."""
        with ExitStack() as stack:
            stream = None
            if self._output == STANDARD_STREAM:
                stream = sys.stdout.buffer
            elif self._output:
                stream = stack.enter_context(self._output.open("wb"))

            def written() -> Iterator[bytes]:
                for lines in stack.enter_context(closing(self._judged_lines(0))):
                    if stream:
                        # Results and the progress bar may share a terminal.
                        with tqdm.external_write_mode() if stream.isatty() else nullcontext():
                            stream.writelines(lines)
                            stream.flush()
                    yield from lines if keep else ()

            snapshot = Snapshot(written())
        return snapshot if keep else None

    @contextmanager
    def to_file(
        self, target: Path, *, resume: bool, append: bool, overwrite: bool
    ) -> Iterator[Snapshot]:
        """Judge into a journal beside `target`, save the output, and give all of its results.

        With no output, `target` is the report, and the journal stays until the block ends.
        """
        with open_journal(target.resolve()) as journal:
            if append:
                self._plan_addition(target)
            settings = self._settings()
            resumes = self._may_resume(journal, settings, resume, overwrite)
            if self._output and not (resumes or append or overwrite):
                if resume and (finished := self._finished(self._output)):
                    yield finished
                    return
                _check_replaceable(self._output)
            if resume and not resumes:
                self._say("There is no unfinished run to resume. Starting from the first row.")

            with closing(self._judged_lines(journal.done if resumes else 0)) as batches:
                # A model that fails to load must not cost the work of an earlier run.
                first = next(batches, [])
                journal.resume() if resumes else journal.start(settings)
                with self._offering_resume(journal):
                    for lines in chain([first], batches):
                        journal.append(lines)
            if self._source.digest() != settings["the input"]:
                journal.remove()
                raise ValueError(f"{self._source.name} changed during the run. Run it again.")

            with self._offering_resume(journal):
                results = Snapshot(journal.lines())
                if self._output:
                    results = self._save(results, self._output)
                    journal.remove()
                yield results
            journal.remove()

    def _plan_addition(self, target: Path) -> None:
        self._addition = plan_addition(
            target, self._records(), self._made["judged_by"], self._made.get("id_column")
        )
        self._made["added"] = date.today().isoformat()
        for note in self._addition.notes:
            self._say(note)

    def _settings(self) -> dict[str, object]:
        """What must not change before the run is resumed, as an error would call it."""
        numbers = self._addition and [list(pair) for pair in self._addition.numbers.items()]
        return {
            **self._judge.settings(),
            "the input": self._source.digest(),
            "how the input is read": self._source.reading(),
            "`id_column`": self._made.get("id_column"),
            "`append`": bool(self._addition) or None,
            "what the results lack": numbers,
        }

    def _may_resume(
        self, journal: Journal, settings: dict[str, object], resume: bool, overwrite: bool
    ) -> bool:
        if not journal.done:
            return False
        rows = journal.done // len(self._source.columns)
        obstacle = journal.obstacle(settings)
        if resume and not obstacle:
            self._say(f"Resuming after row {rows:,}.")
            return True
        if overwrite:
            return False
        discard = "`overwrite=True` discards the unfinished run"
        if resume:
            raise ValueError(f"Cannot resume: {obstacle}. Undo that, or {discard}.")
        raise ValueError(
            f"{journal.path} holds an unfinished run of {rows:,} rows. With the same input and "
            f"options, `resume=True` finishes it; {discard}."
        )

    def _finished(self, output: Path) -> Snapshot | None:
        """What `output` holds, if it exists. It must then be just what this run would write."""
        if not output.exists() or not output.stat().st_size:
            return None
        with suppress(ValueError):
            saved, kinds = entries_of(results := open_results(output))
            judged_by = self._made["judged_by"]
            same_model = all(same_judge(each.get("judged_by", ""), judged_by) for each in kinds)
            if same_model and all(
                old and new and old.says_the_same(new) and not old.changes_in(new)
                for old, new in zip_longest(saved, self._entries())
            ):
                self.layout.optional = Layout.of(results.without_verdicts()).optional
                self._say(f"{output} is finished already.")
                return results
        raise ValueError(
            f"There is no unfinished run to resume, and {output} is not from this input and model. "
            "`append=True` adds to it, and `overwrite=True` replaces it."
        )

    def _records(self) -> Iterator[Record]:
        """The input's reviews, with no verdicts yet."""
        for review in self._source.reviews():
            language = self._checked.languages.get((review.row, review.column))
            yield cast(Record, to_record(review, language, self._multilingual) | self._made)

    def _entries(self) -> Iterator[Entry]:
        return (Entry.of(answers, 0) for answers in by_review(self._records()))

    def _to_judge(self) -> Iterator[Record]:
        for record in self._records():
            if self._addition:
                record["row"] = self._addition.numbers.get(record["row"], 0)
            if record["row"]:
                self.layout.optional.update(record)
                yield record

    def _judged_lines(self, done: int) -> Generator[list[bytes], None, None]:
        batches = judge_batches(islice(self._to_judge(), done, None), self._judge, self._jobs)
        with ExitStack() as stack:
            bar = None
            for batch in stack.enter_context(closing(batches)):
                yield list(map(to_line, batch))
                if bar is None:
                    # Started late, so that loading the model does not distort the time left.
                    bar = stack.enter_context(self._progress(done + len(batch)))
                else:
                    bar.update(len(batch))

    def _progress(self, done: int) -> tqdm:
        total = self._checked.reviews
        if self._addition:
            total = len(self._addition.numbers) * len(self._source.columns)
        redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
        return tqdm(
            total=total,
            initial=done,
            unit=" reviews",
            mininterval=0.1 if redraws else _LOG_INTERVAL,
            miniters=1,
            smoothing=0.05,
            disable=done == total or not self._shows_progress,
        )

    def _save(self, judged: Snapshot, output: Path) -> Snapshot:
        if self._addition:
            judged = self._addition.save(judged, self.layout)
        elif is_table(output):
            write_table(to_table(judged, self.layout), output)
        else:
            judged.write(output)
        unchanged = self._addition and judged is self._addition.earlier
        self._say(f"{output} needs no change." if unchanged else f"Wrote {output}.")
        return judged

    @contextmanager
    def _offering_resume(self, journal: Journal) -> Iterator[None]:
        """Note on whatever stops the block that the work is not lost."""
        try:
            yield
        except BaseException as error:
            if rows := journal.done // len(self._source.columns):
                saved = f"{rows:,} rows are saved in {journal.path}"
                error.add_note(f"{saved}; add `resume=True` to finish.")
            raise


def to_record(review: Review, language: str | None = None, multilingual: bool = False) -> Record:
    """`review` with no verdicts yet. It is in `language`, which a `multilingual` model reads."""
    optional = {
        "column": review.column,
        "side": review.side,
        "language": language,
        "multilingual": language and multilingual,
        "warning": review.problem and f"{review.unit} {review.line}: {review.problem}",
    }
    record: dict[str, Any] = {"row": review.row, "text": review.text, "fields": review.fields}
    record |= {key: value for key, value in optional.items() if value}
    return cast(Record, record | {"overall": None, "statements": []})


def _check_replaceable(output: Path) -> None:
    if output.exists() and was_added_to(output):
        raise ValueError(
            f"{output} holds results that were gathered with `append=True`. Give that again to add "
            "to them, or `overwrite=True` to replace them."
        )
