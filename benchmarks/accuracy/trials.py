"""Short trainings from the stock encoder, which compare choices on dev data."""

import random

import typer

from scripts.bundle import lessons
from scripts.bundle.adapters import untrained
from scripts.bundle.fit import fit, to_steps
from scripts.bundle.labelled import alone, single_sentences
from scripts.bundle.meanings import ENCODER
from scripts.bundle.scoring_sets import DEV_SETS, dev_texts
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe

from . import aspects


def compare_heads() -> None:
    """Train SPM and the plain head alike, and print their scores on dev data."""
    rng = random.Random(0)
    texts = [text.aspects_only() for text in single_sentences() if text.labels]
    texts += lessons.aspects_alone({"written": 4000, "joins": 1500, "mams": 1000}, rng)
    dev = {name: dev_texts(name) for name in DEV_SETS} | {"own": single_sentences(dev=True)}
    for head in ("SPM", "Plain"):
        nlp = untrained(ENCODER, texts[::20], head)
        model = aspect_pipe(nlp).model
        rates = {encoder_shim(model.layers[0]).module: 2.5e-4, heads_shim(model).module: 1e-3}
        fit(nlp, f"trial-{head}", to_steps(nlp, [alone(texts)], 600), rates)
        heads_shim(model).trained = True
        print(head)
        aspects.print_scores(nlp, dev)


if __name__ == "__main__":
    typer.run(compare_heads)
