"""`spacy-absa train --base --lang` on SemEval 2016's Spanish restaurants. Prints a table."""

from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from scripts.fetch import fetch
from scripts.measures import headlines
from scripts.results import Result, remembered
from spacy_absa.pipeline.loading import load_pipeline
from spacy_absa.pipeline.scorer import score_polarity
from spacy_absa.training.corpus.docbin import write_texts
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import LabelledText
from spacy_absa.training.evaluation import score_texts

from .few_shot_runs import print_results, run_train

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TRAIN, TEST = (f"semeval/2016/restaurants_{part}_spanish.xml" for part in ("train", "test"))
COLUMNS = {
    "polarity_acc": "accuracy",
    "polarity_macro_f": "macro-F1",
    "extraction_f": "extraction F1",
    "end_to_end_f": "end-to-end F1",
    "seconds": "training, s",
}


def aspects_of(name: str) -> list[LabelledText]:
    return [text.aspects_only() for text in read_corpus(fetch(name)).texts]


def run(flags: list[str], test: list[LabelledText]) -> Result:
    with TemporaryDirectory() as folder:
        data, model = Path(folder) / "train.spacy", Path(folder) / "model"
        write_texts(aspects_of(TRAIN), data, "es")
        seconds = run_train(data, model, *flags)
        return headlines(score_texts(load_pipeline(model), test)) | {"seconds": seconds}


def commonest_label(test: list[LabelledText]) -> Result:
    training = aspects_of(TRAIN)
    [(guess, _)] = Counter(a.polarity for text in training for a in text.labels).most_common(1)
    return score_polarity([(a.polarity, guess, 1.0) for text in test for a in text.labels])


def main(seeds: int = 1, epochs: int | None = None) -> None:
    test = aspects_of(TEST)
    results = []
    for seed in range(seeds):
        flags = ["--base", ENCODER, "--lang", "es", "--seed", str(seed)]
        flags += ["--epochs", str(epochs)] if epochs else []
        measure = partial(run, flags, test)
        results.append(remembered(f"spanish/seed{seed}", {"flags": flags}, measure))
    rows = {("the commonest label",): [commonest_label(test)], ("spacy-absa",): results}
    print_results(("system",), COLUMNS, rows)


if __name__ == "__main__":
    typer.run(main)
