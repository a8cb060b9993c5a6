"""The user's own topics, with no training on them: micro-F1 of (topic, polarity) pairs."""

import re
import tomllib
from pathlib import Path
from statistics import mean
from typing import Annotated, Any

import typer

from scripts.bundle.scoring_sets import categorised
from scripts.tables import percent, print_table
from spacy_absa.pipeline.loading import aspect_pipe, load_pipeline
from spacy_absa.pipeline.scorer import prf
from spacy_absa.text.topics import Topics

SETS = tomllib.loads(Path(__file__).with_name("topic_sets.toml").read_text())
Pairs = list[set[tuple[str, str]]]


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


def main(dev: Annotated[bool, typer.Option(help="Score the dev splits.")] = False) -> None:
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
    rows = []
    for system, results in systems.items():
        scores = [micro_f1(gold, found) for (_, gold), found in zip(sets, results, strict=True)]
        rows.append([system, *map(percent, [*scores, mean(scores)])])
    print_table(["", *SETS, "mean"], rows)


if __name__ == "__main__":
    typer.run(main)
