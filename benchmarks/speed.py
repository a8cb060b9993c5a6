"""The speed of this checkout beside another's, in one run. Prints a table. Use an idle machine."""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from scripts.tables import print_table
from spacy_absa.analysis.source import open_source

from .checkouts import HERE, run_in
from .memory import measure

LARGE_CORPUS = 100_000_000

_PIPE = """
import numpy, torch
from spacy_absa.ml.onnx_encoder import OnnxEncoder

calls, encode = [], OnnxEncoder._encode

def timed(*arguments):
    start, cpu = time.perf_counter(), time.thread_time()
    states = encode(*arguments)
    calls.append((start, time.perf_counter(), time.thread_time() - cpu))
    return states

OnnxEncoder._encode = timed
nlp = spacy.blank("en")
nlp.add_pipe("aspect_sentiment")
nlp("Great food.")
calls.clear()
started, cpu = time.perf_counter(), time.process_time()
for doc in nlp.pipe(given):
    pass
seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
encoding = last = 0
for start, end, _ in sorted(calls):
    encoding, last = encoding + max(end - max(start, last), 0), max(last, end)
features = numpy._core._multiarray_umath.__cpu_features__
result = {
    "rate": len(given) / seconds,
    "outside": 1 - encoding / seconds,
    "cpu_outside": 1 - sum(call[2] for call in calls) / cpu,
    "threads": torch.get_num_threads(),
    "instructions": [name for name in ("AVX2", "AVX512VNNI", "ASIMDDP") if features.get(name)],
}
"""


def read_reviews(path: Path, text_column: str | None) -> list[str]:
    """The texts of the file at `path`, in a fixed random order."""
    with open_source(path, text_column) as source:
        texts = [review.text for review in source.reviews() if review.text.strip()]
    if not texts:
        sys.exit(f"Every text in {path} is empty.")
    random.Random(0).shuffle(texts)
    return texts


def _to_report(checkout: Path, reviews: Path, text_column: str | None) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        flags = ["-o", f"{folder}/results.jsonl", "--report", f"{folder}/report.html"]
        flags += ["--text-column", text_column] if text_column else []
        megabytes, seconds = measure([reviews.absolute(), *flags], checkout)
    return {"gigabytes": megabytes / 1000, "seconds": seconds}


def main(
    reviews: Annotated[Path, typer.Argument(help="A file of reviews.")],
    beside: Annotated[Path | None, typer.Option(help="A checkout to compare with.")] = None,
    text_column: str | None = None,
    sample: Annotated[int, typer.Option(min=1, help="Reviews for the pipe.")] = 1000,
    report: Annotated[bool, typer.Option(help="Also take the whole file to a report.")] = True,
) -> None:
    texts = read_reviews(reviews, text_column)
    checkouts = {str(beside): beside, "this checkout": HERE} if beside else {"this checkout": HERE}
    runs = [run_in(checkout, _PIPE, texts[:sample]) for checkout in checkouts.values()]
    for run, checkout in zip(runs, checkouts.values(), strict=True):
        run["core_hours"] = LARGE_CORPUS / run["rate"] * run["threads"] / 3600
        run |= _to_report(checkout, reviews, text_column) if report else {}
    measures = {
        "rate": (f"reviews a second through the pipe, of {len(texts[:sample]):,}", ",.1f"),
        "outside": ("share of that time in which no thread runs the encoder", ".0%"),
        "cpu_outside": ("share of its CPU time outside the encoder", ".0%"),
        "core_hours": (f"core-hours for {LARGE_CORPUS:,} reviews", ",.0f"),
        "seconds": (f"seconds for {len(texts):,} reviews from a file to a report", ",.1f"),
        "gigabytes": ("peak memory for that run, GB", ".2f"),
    }
    print(f"\n{runs[0]['threads']} threads, with {', '.join(runs[0]['instructions'])}.\n")
    print_table(
        ["measure", *checkouts, "ratio"],
        (
            [name, *(f"{run[key]:{form}}" for run in runs), f"{runs[-1][key] / runs[0][key]:.2f}"]
            for key, (name, form) in measures.items()
            if key in runs[0]
        ),
    )


if __name__ == "__main__":
    typer.run(main)
