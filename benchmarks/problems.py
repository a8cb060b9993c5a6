"""Problems that are found, and counted from their names, against model-labelled lists of them."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import astuple
from functools import partial
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Annotated, Any, NamedTuple
from unittest.mock import patch

import numpy as np
import typer
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment

import spacy_absa
from scripts import ASSETS
from scripts.bundle.meanings import embed
from scripts.bundle.reviews import groceries, restaurants, urr
from scripts.bundle.standoff import read_lines
from scripts.tables import percent, print_table
from spacy_absa.analysis.fingerprint import model_digest
from spacy_absa.findings.grouping import Closeness
from spacy_absa.findings.problems import find_points, points_of
from spacy_absa.findings.proposal import propose
from spacy_absa.findings.saved_meanings import SavedMeanings
from spacy_absa.findings.specifics import read_specifics
from spacy_absa.text.topics import Topics, parse_topics

JUDGED = Path("metrics/problems")
LARGEST, FIRST = 15, 30
Rows = set[int]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


class Listed(NamedTuple):
    name: str
    records: list[Any]
    # The largest come first.
    problems: dict[str, Rows]

    def largest(self) -> dict[str, Rows]:
        return dict(list(self.problems.items())[:LARGEST])

    def complaints(self) -> list[tuple[int, dict[str, Any]]]:
        pairs = ((record["row"], each) for record in self.records for each in record["statements"])
        return [(row, each) for row, each in pairs if each["polarity"] == "negative"]


def listed_sets(split: str) -> list[Listed]:
    """Each set is judged once for each version of the model."""
    sets = []
    for path in sorted(ASSETS.glob(f"problems/{split}/*.tsv")):
        lines = list(read_lines(path))
        if not (saved := JUDGED / model_digest("default")[:12] / f"{path.stem}.jsonl").exists():
            saved.parent.mkdir(parents=True, exist_ok=True)
            texts = {each.key: each.text for each in (*urr(), *restaurants(), *groceries())}
            spacy_absa.analyze([texts[key] for key, *_ in lines], output=saved, say=None)
        pairs = ((row, name) for row, (_, *names) in enumerate(lines, 1) for name in names)
        sets.append(Listed(path.stem, list(spacy_absa.read_results(saved)), rows_by_group(pairs)))
    return sets


def rows_by_group(pairs: Iterable[tuple[int, Any]]) -> dict[Any, Rows]:
    """From pairs of a row and its group, or None. The largest group comes first."""
    groups = defaultdict(set)
    for row, group in pairs:
        if group is not None:
            groups[group].add(row)
    return dict(sorted(groups.items(), key=lambda item: -len(item[1])))


def f1(one: Rows, other: Rows) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def paired_f1(listed: Listed, groups: Iterable[Iterable[int]]) -> float:
    """Each of the largest problems is paired with a different one of the first groups."""
    first = [*map(set, groups), set()][:FIRST]
    scores = np.array([[f1(rows, group) for group in first] for rows in listed.largest().values()])
    return scores[linear_sum_assignment(scores, maximize=True)].sum() / len(scores)


def ours(listed: Listed) -> Iterable[Iterable[int]]:
    return (group.point.rows for group in find_points(listed.records, "negative"))


def built_in_topics(listed: Listed) -> Iterable[Rows]:
    return rows_by_group((row, each["topic"]) for row, each in listed.complaints()).values()


def on_stock_vectors(cluster: Callable[..., Iterable[Any]], listed: Listed) -> Iterable[Rows]:
    rows, texts = zip(*((row, each["text"]) for row, each in listed.complaints()), strict=True)
    return rows_by_group(zip(rows, cluster(list(texts), embed(texts)), strict=True)).values()


def ward(texts: list[str], vectors: np.ndarray) -> Iterable[int]:
    return fcluster(linkage(vectors, "ward"), FIRST, "maxclust")


def bertopic_groups(least: int, texts: list[str], vectors: np.ndarray) -> Iterable[int | None]:
    """BERTopic's own settings for UMAP, with a seed."""
    from bertopic import BERTopic
    from umap import UMAP

    reducer = UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=0)
    topics = BERTopic(umap_model=reducer, min_topic_size=least).fit_transform(texts, vectors)[0]
    return [None if topic < 0 else topic for topic in topics]


def counted(listed: Listed, topics: Topics) -> dict[str, Rows]:
    """The reviews that complain under each of the user's `topics`."""
    saved, rows = SavedMeanings(), []
    for record in listed.records:
        own = [i for i, each in enumerate(record["statements"]) if each["polarity"] == "negative"]
        saved.add(record, own)
        rows += [record["row"]] * len(own)
    return defaultdict(set, rows_by_group(zip(rows, saved.placed(topics), strict=True)))


def own_list_scores(listed: Listed) -> tuple[float, float]:
    """Mean F1, and precision, with the listed names as topics that have no examples."""
    found = counted(listed, {name: [] for name in listed.problems})
    pairs = [(rows, found[name]) for name, rows in listed.largest().items()]
    right, given = sum(len(a & b) for a, b in pairs), sum(len(b) for _, b in pairs)
    return mean(f1(*pair) for pair in pairs), right / given


def counted_again(listed: Listed) -> float:
    """Mean F1 of the proposed topics file's counts, against the rows of its largest points."""
    proposal = propose(listed.records)
    topics = parse_topics(proposal.as_file(), listed.name)
    found = counted(listed, topics)
    # A point with no public name has its own as an example.
    topic_of = {words: name for name, examples in topics.items() for words in (name, *examples)}
    points = [group.point for group in proposal.complaints[:LARGEST]]
    return mean(f1(set(point.rows), found[topic_of[point.name]]) for point in points)


@app.command()
def score(
    dev: Annotated[bool, typer.Option(help="Score the dev sets.")] = False,
    bertopic: Annotated[bool, typer.Option(help="Add BERTopic, which you must install.")] = False,
) -> None:
    """Print the tables of docs/topics.md."""
    sets = listed_sets("dev" if dev else "test")
    systems: dict[str, Callable[[Listed], Iterable[Iterable[int]]]] = {
        "`results.problems()`": ours,
        "the built-in topics": built_in_topics,
        f"stock MiniLM vectors, Ward linkage, {FIRST} groups": partial(on_stock_vectors, ward),
    }
    for least in (4, 10) * bertopic:
        cluster = partial(bertopic_groups, least)
        systems[f"BERTopic, `min_topic_size={least}`"] = partial(on_stock_vectors, cluster)
    found = {name: [paired_f1(own, find(own)) for own in sets] for name, find in systems.items()}
    f1s, precisions = zip(*map(own_list_scores, sets), strict=True)
    given = {
        "the listed names as your own topics, F1": f1s,
        "the same, precision": precisions,
        "a proposed file against its own points, F1": list(map(counted_again, sets)),
    }
    for heading, rows in (("found with no help, F1", found), ("counted", given)):
        print_table(
            [heading, *(each.name for each in sets), "mean"],
            ([name, *map(percent, [*own, mean(own)])] for name, own in rows.items()),
        )


@app.command()
def tune() -> None:
    """Print the best settings for grouping, and for narrow topics, on the dev sets."""
    sets, scores = listed_sets("dev"), {}
    # A lower `member` raises F1 a little, and counts more reviews that do not belong.
    grid = product((0.3, 0.36, 0.42), (0.56, 0.62, 0.68), (0.48, 0.54))
    for vagueness, closeness in product((0.4, 0.6), [Closeness(*each) for each in grid]):
        found = (
            points_of(read_specifics(s.records, "negative", vagueness), closeness) for s in sets
        )
        rows = ([group.point.rows for group in groups] for groups in found)
        scores[vagueness, *astuple(closeness)] = mean(map(paired_f1, sets, rows))
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:15]
    print_table(
        ["vagueness", "within", "same", "member", "F1"],
        ([*map(str, each), percent(scores[each])] for each in best),
    )
    by_threshold = []
    for least in (0.5, 0.54, 0.58, 0.62, 0.66):
        with patch("spacy_absa.pipeline.topics.MIN_NARROW", least):
            means = np.mean([[*own_list_scores(own), counted_again(own)] for own in sets], 0)
        by_threshold.append([str(least), *map(percent, means)])
    print_table(["MIN_NARROW", "F1", "precision", "proposed file"], by_threshold)


@app.command()
def speed(results: Path) -> None:
    """Print how long `problems()` and `strengths()` take on saved results."""
    opened = spacy_absa.read_results(results)
    for find in (opened.problems, opened.strengths):
        start = time.perf_counter()
        print(f"{len(find())} {find.__name__} in {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    app()
