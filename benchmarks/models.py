"""The speed and start-up of each model, on one thread, in CPU time. Prints a table."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from scripts.tables import print_table
from spacy_absa.ml.bundle import NAMES

from .release import run_in
from .speed import read_reviews

_MEASURE = """
name, texts = given
nlp = spacy.load("en_core_web_sm", exclude=["ner"]) if name == "sentrl" else spacy.blank("en")
blank = time.process_time()
nlp.add_pipe("aspect_sentiment", config={"model": {"name": name}} if name else {})
nlp("Great food.")
ready = time.process_time()
list(nlp.pipe(texts))
result = len(texts) / (time.process_time() - ready), blank - imported, ready - blank
"""


def main(
    reviews: Annotated[Path, typer.Argument(help="A file of reviews.")],
    text_column: str | None = None,
    sample: Annotated[int, typer.Option(min=1, help="Reviews that every model gets.")] = 500,
    rounds: Annotated[int, typer.Option(min=1, help="The table has their median.")] = 3,
    first_release: Annotated[Path | None, typer.Option(help="A checkout of b78a4c2.")] = None,
) -> None:
    texts, here = read_reviews(reviews, text_column)[:sample], Path(__file__).parent.parent
    jobs: dict[str, tuple[Path, str | None]] = {f"`{name}`": (here, name) for name in NAMES}
    if first_release:
        jobs["the first release"] = first_release, None
    # In turns, so that a slow spell of the machine falls on every model.
    turns = [
        [run_in(checkout, _MEASURE, [name, texts]) for checkout, name in jobs.values()]
        for _ in range(rounds)
    ]
    results = dict(zip(jobs, np.median(turns, axis=0), strict=True))
    print_table(
        ["model", "reviews a second", "making the pipeline, s", "then to the first verdict, s"],
        ([name, *(f"{figure:.1f}" for figure in figures)] for name, figures in results.items()),
    )


if __name__ == "__main__":
    typer.run(main)
