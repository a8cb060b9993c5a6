"""A run from a source of reviews to finished results."""

import sys
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

from tqdm import tqdm

from ..files.writers import TABLE_WRITERS, check_fits_cell
from .aspect_table import aspect_table
from .jobs import Extract, judge
from .journal import Journal, open_journal, replacing
from .precheck import Survey
from .results import result_line, saved_aspects
from .source import Source

# Seconds between updates of the progress in a log file, which keeps them all.
_LOG_INTERVAL = 10


@dataclass(frozen=True)
class Run:
    source: Source
    survey: Survey
    extract: Extract
    say: Callable[[str], None]
    jobs: int = 1

    def to_streams(self, *streams: IO[bytes]) -> None:
        with closing(self._lines(0)) as batches:
            for lines in batches:
                for stream in streams:
                    # Results and the progress bar may share a terminal.
                    with tqdm.external_write_mode() if stream.isatty() else nullcontext():
                        stream.writelines(lines)
                        stream.flush()

    @contextmanager
    def saved(
        self, target: Path, settings: Mapping[str, object], *, resume: bool, keep: bool
    ) -> Iterator[Path]:
        """Run, and give the path of the results as JSON Lines, which lasts until the block ends.

        With `keep`, the results are written to `target`. Otherwise they only wait beside it.
        `settings` is whatever else must not change before a run is resumed.
        """
        suffix = target.suffix.lower()
        write_table = TABLE_WRITERS.get(suffix) if keep else None
        if write_table and suffix == ".xlsx":
            check_fits_xlsx(self.source)
        # A link keeps pointing at the results, rather than being replaced by them.
        target = target.resolve()
        with open_journal(target) as journal:
            self._fill(journal, settings, resume)
            if keep and not write_table:
                journal.finish(target)
                yield target
                return
            with _offering_resume(journal):
                if write_table:
                    results = zip(self.source.reviews(), saved_aspects(journal.path), strict=True)
                    with replacing(target) as draft:
                        write_table(aspect_table(results, self.survey), draft)
                yield journal.path
            journal.finish(None)

    def _fill(self, journal: Journal, settings: Mapping[str, object], resume: bool) -> None:
        digest = self.source.digest()
        reading = [self.source.text_column, self.source.table.columns, self.source.options]
        settings = {"the input": digest, "how the input is read": reading, **settings}
        done = journal.rows if resume else 0
        if done:
            journal.resume(settings)
            self.say(f"Resuming after row {done:,}.")
        elif resume:
            self.say("There is no unfinished run to resume. Starting from the first row.")
        elif journal.rows:
            self.say(f"Replacing an unfinished run of {journal.rows:,} rows, for lack of --resume.")
        with closing(self._lines(done)) as batches:
            # A model that fails to load must not cost the work of an earlier run.
            first = next(batches, [])
            if not done:
                journal.start(settings)
            with _offering_resume(journal):
                for lines in chain([first], batches):
                    journal.append(lines)
        if self.source.digest() != digest:
            journal.finish(None)
            raise ValueError(f"{self.source.name} changed during the run. Run it again.")

    def _lines(self, done: int) -> Generator[list[bytes], None, None]:
        reviews = islice(self.source.reviews(), done, None)
        with ExitStack() as stack:
            bar = None
            for batch in stack.enter_context(closing(judge(reviews, self.extract, self.jobs))):
                yield [result_line(review, aspects) for review, aspects in batch]
                if bar is None:
                    # Started late, so that loading the model does not distort the time left.
                    bar = stack.enter_context(_progress(done + len(batch), self.survey.reviews))
                else:
                    bar.update(len(batch))


def check_fits_xlsx(source: Source) -> None:
    for review in source.reviews():
        for value in (review.text, *review.fields.values()):
            check_fits_cell(value, f"{source.name}, line {review.line}")


def _progress(done: int, total: int) -> tqdm:
    return tqdm(
        total=total,
        initial=done,
        unit=" reviews",
        mininterval=0.1 if sys.stderr.isatty() else _LOG_INTERVAL,
        miniters=1,
        smoothing=0.05,
        disable=done == total,
    )


@contextmanager
def _offering_resume(journal: Journal) -> Iterator[None]:
    """Note on whatever stops the block that the work is not lost."""
    try:
        yield
    except BaseException as error:
        if journal.rows:
            saved = f"{journal.rows:,} rows are saved in {journal.path}"
            error.add_note(f"{saved}; add --resume to finish.")
        raise
