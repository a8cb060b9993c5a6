"""Is SentRL's learned walk better than a random one? Trains on Rest14 and prints a table."""

from statistics import mean

import typer
from spacy.language import Language

from scripts.fetch import fetch
from scripts.measures import headlines
from scripts.results import Result
from scripts.runs import Run, Splits
from scripts.tables import percent, print_table
from spacy_absa.pipeline.groups import covering
from spacy_absa.pipeline.stored import SPANS_KEY
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import LabelledText
from spacy_absa.training.evaluation import score_texts

ASTE_SETS = ("14res", "14lap", "15res", "16res")
SYSTEMS = [
    ("sentrl", "learned"),
    ("sentrl", "random"),
    ("sentrl-paper-small", "learned"),
    ("sentrl-paper-small", "random"),
    ("sentrl-transformer", "learned"),
]


def reach(nlp: Language, texts: list[LabelledText]) -> float:
    """The share of aspects whose walk steps on one of their gold opinion words."""
    docs = [nlp.make_doc(text.text) for text in texts]
    for doc, text in zip(docs, texts, strict=True):
        doc.spans[SPANS_KEY] = [covering(doc, label.start, label.end) for label in text.labels]
    return mean(
        any(
            start <= token.idx < end
            for token, _ in aspect.evidence[1:]
            for start, end in label.opinions or ()
        )
        for doc, text in zip(nlp.pipe(docs), texts, strict=True)
        for aspect, label in zip(doc._.aspect_polarities, text.labels, strict=True)
    )


def measure(nlp: Language, splits: Splits) -> Result:
    scores = {name: headlines(score_texts(nlp, splits[name])) for name in ("dev", "test")}
    sets = {name: read_corpus(fetch(f"aste/{name}/test_triplets.txt")) for name in ASTE_SETS}
    return scores | {"reach": {name: reach(nlp, own.texts) for name, own in sets.items()}}


def main(seeds: int = 3) -> None:
    figures = [("test", "polarity_acc"), ("test", "polarity_macro_f"), ("test", "end_to_end_f")]
    figures += [("reach", name) for name in ASTE_SETS]
    rows = []
    for model, policy in SYSTEMS:
        runs = [Run(model, "rest14", seed, {"policy": policy}) for seed in range(seeds)]
        results = [run.result(measure) for run in runs]
        cells = [percent(*(result[part][key] for result in results)) for part, key in figures]
        rows.append([f"`{model}`", policy, *cells])
    print_table(["config", "policy", "accuracy", "macro-F1", "end-to-end F1", *ASTE_SETS], rows)


if __name__ == "__main__":
    typer.run(main)
