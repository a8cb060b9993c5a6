"""What int8 costs the bundled model against float32, on SemEval 2014. Prints a table."""

import sys
from itertools import product
from typing import Annotated

import spacy
import typer
from spacy.language import Language

from scripts.corpora import PUBLIC
from scripts.fetch import fetch
from scripts.tables import print_table
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.evaluation import score_texts

CORPORA = ("rest14", "lap14")
MEASURES = {"polarity_acc": "accuracy", "end_to_end_f": "end-to-end F1"}
MAX_LOSS = 0.5


def bundled(int8: bool) -> Language:
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_absa.Bundled.v1", "int8": int8}
    nlp.add_pipe("aspect_sentiment", config={"model": model})
    return nlp


def main(
    sentences: Annotated[int | None, typer.Option(min=1, help="Score only the first few.")] = None,
) -> None:
    """Fail if int8 loses over 0.5 point on dev data. On a test set, that is only a few aspects."""
    pipelines = bundled(int8=False), bundled(int8=True)
    rows, changes = [], []
    for corpus, (i, part) in product(CORPORA, enumerate(("dev", "test"))):
        texts = read_corpus(fetch(PUBLIC[corpus][i])).texts[:sentences]
        scores = [score_texts(nlp, texts) for nlp in pipelines]
        for key, title in MEASURES.items():
            exact, fast = (100 * each[key] for each in scores)
            changes += [fast - exact] * (part == "dev")
            rows.append(
                [corpus, part, title, f"{exact:.2f}", f"{fast:.2f}", f"{fast - exact:+.2f}"]
            )
    print_table(["corpus", "part", "measure", "float32", "int8", "change"], rows)
    if min(changes) < -MAX_LOSS:
        sys.exit(f"int8 loses more than {MAX_LOSS} point.")


if __name__ == "__main__":
    typer.run(main)
