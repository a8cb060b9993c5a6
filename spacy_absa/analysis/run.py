"""A run from a source of reviews to lines of results, in a stream or in a journal."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from tqdm import tqdm

from .jobs import judge
from .journal import Journal
from .judge import Judge
from .languages import is_multilingual
from .readable import language_of
from .saved import to_line
from .schema import Findings, Record
from .source import Review, Source

Say = Callable[[str], None]

# Seconds between updates of the progress in a log file, which keeps them all.
_LOG_INTERVAL = 10


def to_record(review: Review, findings: Findings, multilingual: bool = False) -> Record:
    record: Record = {"row": review.row, "text": review.text, "fields": review.fields, **findings}
    if review.column is not None:
        record["column"] = review.column
    if language := language_of(review.text):
        record["language"] = language
        if multilingual:
            record["multilingual"] = True
    if review.problem:
        record["warning"] = f"line {review.line}: {review.problem}"
    return record


def to_records(reviews: Iterable[Review], model: Judge) -> Iterator[Record]:
    multilingual = is_multilingual(model.model)
    for batch in judge(reviews, model, 1):
        yield from (to_record(*judged, multilingual) for judged in batch)


@dataclass(frozen=True)
class Run:
    source: Source
    total: int
    extractor: Judge
    jobs: int
    say: Callable[[str], None]
    shows_progress: bool

    def to_streams(self, *streams: IO[bytes]) -> None:
        with closing(self._lines(0)) as batches:
            for lines in batches:
                for stream in streams:
                    # Results and the progress bar may share a terminal.
                    with tqdm.external_write_mode() if stream.isatty() else nullcontext():
                        stream.writelines(lines)
                        stream.flush()

    def to_journal(self, journal: Journal, resume: bool) -> None:
        digest = self.source.digest()
        settings = {
            **self.extractor.settings(),
            "the input": digest,
            "how the input is read": self.source.reading(),
        }
        done = journal.rows if resume else 0
        rows = journal.rows // len(self.source.columns)
        if done:
            journal.resume(settings)
            self.say(f"Resuming after row {rows:,}.")
        elif resume:
            self.say("There is no unfinished run to resume. Starting from the first row.")
        elif journal.rows:
            self.say(f"Replacing an unfinished run of {rows:,} rows, for lack of `resume=True`.")
        with closing(self._lines(done)) as batches:
            # A model that fails to load must not cost the work of an earlier run.
            first = next(batches, [])
            if not done:
                journal.start(settings)
            with self.offering_resume(journal):
                for lines in chain([first], batches):
                    journal.append(lines)
        if self.source.digest() != digest:
            journal.finish(None)
            raise ValueError(f"{self.source.name} changed during the run. Run it again.")

    @contextmanager
    def offering_resume(self, journal: Journal) -> Iterator[None]:
        """Note on whatever stops the block that the work is not lost."""
        try:
            yield
        except BaseException as error:
            if rows := journal.rows // len(self.source.columns):
                saved = f"{rows:,} rows are saved in {journal.path}"
                error.add_note(f"{saved}; add `resume=True` to finish.")
            raise

    def _lines(self, done: int) -> Generator[list[bytes], None, None]:
        reviews = islice(self.source.reviews(), done, None)
        multilingual = is_multilingual(self.extractor.model)
        with ExitStack() as stack:
            bar = None
            for batch in stack.enter_context(closing(judge(reviews, self.extractor, self.jobs))):
                yield [to_line(to_record(*judged, multilingual)) for judged in batch]
                if bar is None:
                    # Started late, so that loading the model does not distort the time left.
                    bar = stack.enter_context(self._progress(done + len(batch)))
                else:
                    bar.update(len(batch))

    def _progress(self, done: int) -> tqdm:
        redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
        return tqdm(
            total=self.total,
            initial=done,
            unit=" reviews",
            mininterval=0.1 if redraws else _LOG_INTERVAL,
            miniters=1,
            smoothing=0.05,
            disable=done == self.total or not self.shows_progress,
        )
