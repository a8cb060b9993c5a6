"""The user's own topics, with no training on them: micro-F1 of (topic, polarity) pairs."""

import re
import tomllib
from pathlib import Path
from statistics import mean
from typing import Annotated, Any

import numpy as np
import typer

from scripts.bundle.meanings import embed
from scripts.bundle.scoring_sets import categorised
from scripts.tables import percent, print_table
from spacy_absa.pipeline.loading import aspect_pipe, load_pipeline
from spacy_absa.pipeline.scorer import prf
from spacy_absa.text.topics import Topics

from .release import run_in

SETS = tomllib.loads(Path(__file__).with_name("topic_sets.toml").read_text())
SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
Pairs = list[set[tuple[str, str]]]

_FIRST_RELEASE = """
from spacy_absa.loading import load_pipeline
from spacy_absa.ml.phrases import phrase_vectors
from spacy_absa.report.topics import Topic, TopicMatcher
nlp, result = load_pipeline(), []
for texts, topics in given:
    matcher = TopicMatcher([Topic(k, [k, *v]) for k, v in topics.items()], phrase_vectors)
    found = [[(s.text, s.label_) for s in doc.spans["aspects"]] for doc in nlp.pipe(texts)]
    words = sorted({word for own in found for word, _ in own})
    topic = dict(zip(words, matcher.match(words)))
    result.append([[(topic[word], polarity) for word, polarity in own] for own in found])
"""


def labelled(name: str, dev: bool) -> tuple[list[str], Pairs]:
    def topics(category: str) -> list[str]:
        return [k for k, v in SETS[name].items() if re.search(v["pattern"], category, re.I)][:1]

    texts = [text for text in categorised(name, dev) if text.categories]
    gold = [{(t, polarity) for c, polarity in text.categories for t in topics(c)} for text in texts]
    return [text.text for text in texts], gold


def micro_f1(gold: Pairs, found: list[Any]) -> float:
    placed = [{(topic, polarity) for topic, polarity in own if topic} for own in found]
    right = sum(len(a & b) for a, b in zip(gold, placed, strict=True))
    return prf(right, sum(map(len, placed)), sum(map(len, gold)))["f"]


def with_stock_models(texts: list[str], topics: Topics, found: list[Any]) -> list[Any]:
    """Where no aspect was found: an SST-2 classifier's verdict, on MiniLM's nearest topic."""
    from transformers import pipeline

    rest = [text for text, own in zip(texts, found, strict=True) if not own]
    centres = np.array([embed([name, *examples]).mean(0) for name, examples in topics.items()])
    nearest = (embed(rest) @ centres.T / np.linalg.norm(centres, axis=1)).argmax(1)
    verdicts = pipeline("text-classification", SST2)(rest)
    stock = (
        [(list(topics)[i], v["label"].lower())] for i, v in zip(nearest, verdicts, strict=True)
    )
    return [own or next(stock) for own in found]


def main(
    dev: Annotated[bool, typer.Option(help="Score the dev splits.")] = False,
    first_release: Annotated[Path | None, typer.Option(help="A checkout of b78a4c2.")] = None,
) -> None:
    sets = [labelled(name, dev) for name in SETS]
    lists = [{name: topic["examples"] for name, topic in own.items()} for own in SETS.values()]
    jobs = [(texts, topics) for (texts, _), topics in zip(sets, lists, strict=True)]
    nlp = load_pipeline()

    def ours(texts: list[str], topics: Topics) -> list[Any]:
        aspect_pipe(nlp).topics = topics
        return [[(s.topic, s.polarity) for s in doc._.statements] for doc in nlp.pipe(texts)]

    systems = {
        "names and examples": [ours(*job) for job in jobs],
        "names alone": [ours(texts, {name: [] for name in topics}) for texts, topics in jobs],
    }
    if first_release:
        old = systems["first release"] = run_in(first_release, _FIRST_RELEASE, jobs)
        systems["first release and stock models"] = [
            with_stock_models(*job, found) for job, found in zip(jobs, old, strict=True)
        ]
    rows = []
    for system, results in systems.items():
        scores = [micro_f1(gold, found) for (_, gold), found in zip(sets, results, strict=True)]
        rows.append([system, *map(percent, [*scores, mean(scores)])])
    print_table(["", *SETS, "mean"], rows)


if __name__ == "__main__":
    typer.run(main)
