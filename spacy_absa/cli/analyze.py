import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from .common import Encoding, Sheet, say
from .report import By, Date, DayFirst, SummaryCsv, Title, Topics, check_report, write_report

if TYPE_CHECKING:
    from spacy.language import Language

    from ..analysis.extract import Aspects
    from ..analysis.run import Run

# The pipe's own lower bound, which is too slow to import for a check of the options.
_MIN_THRESHOLD = 0.05


def analyze(
    reviews: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet or plain text; - for standard input.",
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .jsonl file, or a .csv, .tsv, .xlsx or .parquet with a row for each aspect. "
            "Without it or --report, JSON Lines go to standard output.",
        ),
    ] = None,
    text_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that holds the reviews.")
    ] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    model: Annotated[
        str, typer.Option(metavar="PATH", help="A pipeline, or 'default' for the bundled model.")
    ] = "default",
    threshold: Annotated[
        float | None,
        typer.Option(help=f"From {_MIN_THRESHOLD} to 1. Higher finds fewer, surer aspects."),
    ] = None,
    jobs: Annotated[
        int, typer.Option(metavar="N", help="Processes that share the cores, each with a model.")
    ] = 1,
    gpu_id: Annotated[int, typer.Option(metavar="N", help="The GPU to use; -1 for the CPU.")] = -1,
    resume: Annotated[bool, typer.Option("--resume", help="Finish a run that stopped.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write an HTML report of the results.")
    ] = None,
    by: By = None,
    date: Date = None,
    day_first: DayFirst = None,
    topics: Topics = None,
    title: Title = None,
    csv: SummaryCsv = None,
) -> None:
    """Find what each review in a file praises and complains about."""
    from ..analysis.precheck import survey_source
    from ..analysis.run import Run
    from ..analysis.source import STANDARD_STREAM, open_source
    from ..files.targets import check_apart, check_output, is_stream

    extractor = Extractor(model, threshold, gpu_id)
    jobs = _usable_jobs(jobs, gpu_id)
    if report:
        check_report(report, topics=topics, csv=csv)
    elif any(option is not None for option in (by, date, day_first, topics, title, csv)):
        raise ValueError("--by, --date, --topics and the report's other options need --report.")
    target = output or report or STANDARD_STREAM
    if output:
        check_output(output)
    if resume and is_stream(target):
        raise ValueError("--resume needs a file to finish. Give the same -o as before.")
    check_apart(filter(None, (reviews, topics)), filter(None, (target, output and report, csv)))

    with open_source(reviews, text_column, encoding=encoding, sheet=sheet) as source:
        if report:
            check_report(report, source.other_columns, by=by, date=date)
        survey = survey_source(source)
        for note in source.table.notes:
            say(note)
        count = "1 review" if survey.reviews == 1 else f"{survey.reviews:,} reviews"
        say(f"Reading {count} from the column {source.text_column!r}.")
        for warning in survey.warnings:
            say(f"Warning: {warning}")
        if report and not output:
            say("Only the report is written; -o FILE would keep the results too.")
        run = Run(source, survey, extractor, say, jobs)
        running: AbstractContextManager[Path | None]
        if is_stream(target):
            running = _streamed(run, target, copy=report is not None)
        else:
            running = run.saved(target, extractor.settings(), resume=resume, keep=bool(output))
        with _reporting_stop(), running as results:
            if output and not is_stream(output):
                say(f"Wrote {output}.")
            if report and results:
                write_report(
                    results,
                    report,
                    by=by,
                    date=date,
                    day_first=day_first,
                    topics=topics,
                    title=title,
                    csv=csv,
                )


@dataclass(frozen=True)
class Extractor:
    """Finds aspects with a model that each process loads when it first needs it."""

    model: str
    threshold: float | None
    gpu_id: int

    def __post_init__(self) -> None:
        if self.threshold is not None and not _MIN_THRESHOLD <= self.threshold <= 1:
            raise ValueError(f"--threshold must be from {_MIN_THRESHOLD} to 1.")

    def __call__(self, texts: list[str]) -> "list[Aspects]":
        from ..analysis.extract import extract_aspects

        return extract_aspects(_load(self), texts)

    def settings(self) -> dict[str, object]:
        """What must not change before a run is resumed. A GPU computes at another precision."""
        from ..analysis.fingerprint import model_digest

        return {
            "the model": model_digest(self.model),
            "--threshold": self.threshold,
            "the choice of CPU or GPU": self.gpu_id >= 0,
        }


@lru_cache(maxsize=1)
def _load(extractor: Extractor) -> "Language":
    from thinc.api import require_gpu

    from ..pipeline.loading import aspect_pipe, load_pipeline

    if extractor.gpu_id >= 0:
        try:
            require_gpu(extractor.gpu_id)
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"--gpu-id {extractor.gpu_id}: {error}") from None
    nlp = load_pipeline(extractor.model)
    if extractor.threshold is not None:
        aspect_pipe(nlp).threshold = extractor.threshold
    return nlp


def _usable_jobs(jobs: int, gpu_id: int) -> int:
    from ..analysis.jobs import usable_cores

    if jobs < 1:
        raise ValueError("--jobs must be 1 or more.")
    if jobs > 1 and gpu_id >= 0:
        raise ValueError("--jobs is for the CPU. Leave it out with --gpu-id.")
    if jobs > (cores := usable_cores()):
        say(f"Using --jobs {cores}, the number of cores.")
    return min(jobs, cores)


@contextmanager
def _streamed(run: "Run", target: Path, *, copy: bool) -> Iterator[Path | None]:
    """Run into standard output or a pipe. With `copy`, give a file that has the results too."""
    from ..analysis.source import STANDARD_STREAM

    with ExitStack() as stack:
        standard = target == STANDARD_STREAM
        streams = [sys.stdout.buffer if standard else stack.enter_context(target.open("wb"))]
        results = None
        if copy:
            results = Path(stack.enter_context(TemporaryDirectory())) / "results.jsonl"
            streams.append(stack.enter_context(results.open("wb")))
        run.to_streams(*streams)
        yield results


@contextmanager
def _reporting_stop() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as stop:
        say(" ".join(["Stopped.", *getattr(stop, "__notes__", ())]))
        raise
