"""Peak memory of `spacy-absa analyze` on a small and a large file of reviews."""

import csv
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from spacy_absa.analysis.source import open_source

MAX_GROWTH = 0.2
MAX_MEGABYTES = 1500


def write_reviews(source: Path, count: int, path: Path) -> None:
    """Repeat the source, with a new word in each review, since real vocabularies keep growing."""
    with open_source(source) as reviews, path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["text", *reviews.other_columns])
        for number, review in enumerate(islice(cycle(reviews.reviews()), count)):
            others = [review.fields.get(column) for column in reviews.other_columns]
            writer.writerow([f"{review.text} ref{number}", *others])


def measure(arguments: Sequence[str | Path], checkout: Path | None = None) -> tuple[float, float]:
    """Peak resident megabytes and seconds of `analyze`, as it is here or in another checkout."""
    command = [sys.executable, "-m", "spacy_absa", "analyze", *arguments]
    start = time.perf_counter()
    # With -m, Python imports from the working folder first.
    with subprocess.Popen(command, cwd=checkout) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The run failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * unit / 1e6, time.perf_counter() - start


def main(
    reviews: Annotated[Path, typer.Argument(help="The reviews to repeat.")],
    small: int = 10_000,
    large: int = 100_000,
    suffix: Annotated[str, typer.Option(help="The output's format.")] = ".jsonl",
) -> None:
    """Fail if the peak grows by more than 20% or passes 1.5 GB."""
    peaks = []
    with TemporaryDirectory() as folder:
        for count in (small, large):
            path = Path(folder) / "reviews.csv"
            write_reviews(reviews, count, path)
            output = Path(folder) / f"results{suffix}"
            peak, seconds = measure([path, "-o", output, "--text-column", "text"])
            print(f"{count:>9,} reviews  {peak:6,.0f} MB  {seconds:6,.0f} s", flush=True)
            peaks.append(peak)
    growth = peaks[1] / peaks[0] - 1
    print(f"Growth: {growth:+.1%}")
    if growth > MAX_GROWTH or max(peaks) > MAX_MEGABYTES:
        sys.exit(f"Over the limits of {MAX_GROWTH:.0%} growth and {MAX_MEGABYTES:,} MB.")


if __name__ == "__main__":
    typer.run(main)
