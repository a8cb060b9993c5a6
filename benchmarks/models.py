"""The speed, start-up and peak memory of each model, on one thread. Prints a table."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from scripts.tables import print_table

from .checkouts import HERE, run_in
from .speed import read_reviews

NAMES = ("default", "accurate", "multilingual", "sentrl")

_MEASURE = """
from benchmarks.speed_systems import peak_megabytes
from spacy_absa.pipeline.loading import load_pipeline
from spacy_absa.pipeline.texts import judge_texts

model, texts, folder = given
nlp = load_pipeline(model)
nlp("Great food.")
ready = time.process_time()
judge_texts(nlp, texts)
result = len(texts) / (time.process_time() - ready), ready, peak_megabytes() / 1000
if folder:
    nlp.to_disk(folder)
"""


def _row(name: str, texts: list[str]) -> list[str]:
    """A Spark worker loads a saved copy of the model, which takes other memory."""
    with TemporaryDirectory() as folder:
        rate, start_up, peak = run_in(HERE, _MEASURE, [name, texts, folder], OMP_NUM_THREADS="1")
        *_, saved_peak = run_in(HERE, _MEASURE, [folder, texts, None], OMP_NUM_THREADS="1")
    return [f"`{name}`", f"{rate:.1f}", f"{start_up:.0f}", f"{peak:.1f}", f"{saved_peak:.1f}"]


def main(
    reviews: Annotated[Path, typer.Argument(help="A file of reviews.")],
    text_column: str | None = None,
    sample: Annotated[int, typer.Option(min=1, help="Reviews that every model gets.")] = 128,
    model: Annotated[list[str] | None, typer.Option(help="Only these models.")] = None,
) -> None:
    texts = read_reviews(reviews, text_column)[:sample]
    heads = ["model", "reviews a second", "to the first verdict, s", "peak memory, GB"]
    print_table([*heads, "the same from a saved copy"], [_row(n, texts) for n in model or NAMES])


if __name__ == "__main__":
    typer.run(main)
