"""Problems that are found, and counted from their names, against model-labelled lists of them."""

import itertools
import random
import resource
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import inf
from pathlib import Path
from statistics import mean
from typing import Annotated, Any, Literal, NamedTuple
from unittest.mock import patch

import numpy as np
import typer
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linear_sum_assignment

import spacy_absa
from scripts import ASSETS
from scripts.bundle.meanings import embed
from scripts.bundle.reviews import groceries, held_out_goods, restaurants, urr
from scripts.bundle.standoff import read_lines
from scripts.tables import percent, print_table
from spacy_absa.analysis.fingerprint import model_digest
from spacy_absa.findings import point_finder, problems
from spacy_absa.findings.grouping import Closeness
from spacy_absa.findings.problems import find_points, points_of
from spacy_absa.findings.proposal import propose
from spacy_absa.findings.saved_meanings import SavedMeanings
from spacy_absa.findings.specifics import read_specifics
from spacy_absa.findings.wording import one_line
from spacy_absa.pipeline import topics as placing
from spacy_absa.text.topics import Topics, parse_topics

JUDGED = Path("metrics/problems")
LARGEST, FIRST = 15, 30
# How many points a reader is taken to look at, and how many reviews of each.
READ, CHECKED = 10, 20
# For `tune`: between the values that it tries, and the precision that own topics should have.
STEP, PRECISION = 0.04, 70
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
            reviews = (*urr(), *restaurants(), *groceries(), *held_out_goods())
            texts = {each.key: each.text for each in reviews}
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


def purity(listed: Listed, groups: Sequence[Iterable[int]]) -> float:
    """Of each of the first groups, the share that one listed problem has."""
    first, problems = map(set, groups[:READ]), listed.problems.values()
    return mean(max(len(group & rows) for rows in problems) / len(group) for group in first)


def ours(listed: Listed) -> Iterable[Iterable[int]]:
    return [group.point.rows for group in find_points(listed.records, "negative")[0]]


def with_bare_verdicts(listed: Listed) -> Iterable[Iterable[int]]:
    """The lists have problems such as "Mediocre food", which ours leave to the topics."""
    with patch.object(problems, "ENOUGH_POINTS", inf):
        return ours(listed)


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
    split: Literal["dev", "test", "unseen"] = "test",
    bertopic: Annotated[bool, typer.Option(help="Add BERTopic, which you must install.")] = False,
) -> None:
    """Print the tables of docs/topics.md."""
    sets = listed_sets(split)
    systems: dict[str, Callable[[Listed], Iterable[Iterable[int]]]] = {
        "`results.problems()`": ours,
        "the same, if bare verdicts were listed": with_bare_verdicts,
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
    """Print the dev sets' scores for each setting, with the others as they are."""
    sets = listed_sets("dev")

    def found(closeness: Closeness) -> list[float]:
        said = (next(read_specifics(each.records, ["negative"])) for each in sets)
        rows = [[group.point.rows for group in points_of(own, closeness)] for own in said]
        return [mean(map(measure, sets, rows)) for measure in (paired_f1, purity)]

    def given() -> list[float]:
        return np.mean([own_list_scores(each) for each in sets], 0).tolist()

    def row(name: str, now: float, score_at: Callable[[float], list[float]]) -> list[str]:
        values = [round(now + step * STEP, 2) for step in range(-2, 3)]
        return [name, *(f"{v}: {'/'.join(map(percent, score_at(v)))}" for v in values)]

    def constant(module: Any, name: str, scores: Callable[[], list[float]]) -> list[str]:
        def score_at(value: float) -> list[float]:
            with patch.object(module, name, value):
                return scores()

        return row(f"{module.__name__}.{name}", getattr(module, name), score_at)

    def cosine(name: str) -> list[str]:
        label, now = f"spacy_absa.findings.grouping.Closeness.{name}", getattr(Closeness(), name)
        return row(label, now, lambda value: found(Closeness(**{name: value})))

    rows = [
        *map(cosine, ("within", "same", "member")),
        constant(point_finder, "SURE_FIT", partial(found, Closeness())),
        constant(point_finder, "MEMBER_FIT", partial(found, Closeness())),
        constant(placing, "MIN_NARROW", given),
    ]
    print_table(["setting", "lower", "", "now", "", "higher"], rows)
    print(
        f"Each cell has a value, its F1 and the purity of the first {READ} points. Change one only "
        "for a gain of a point or more that its neighbour bears out.\n"
        f"`MIN_NARROW` has F1/precision: take the lowest with a precision of {PRECISION}."
    )


@app.command()
def read(results: Path) -> None:
    """Print the first problems of saved results, each with a statement from some of its reviews."""
    records: list[Any] = list(spacy_absa.read_results(results))
    for group in find_points(records, "negative")[0][:READ]:
        print(f"\n{group.point.name}: {len(group.point.rows)} reviews")
        # The most typical statement of a review is the last to be stored.
        texts = {i: records[i]["statements"][place]["text"] for i, place in group.members[::-1]}
        for text in random.Random(0).sample(list(texts.values()), min(len(texts), CHECKED)):
            print(" ", one_line(text, 200))


@app.command()
def speed(
    results: Path,
    times: Annotated[int, typer.Option(help="Repeat the reviews so many times.")] = 1,
) -> None:
    """Print the CPU time and memory that problems and strengths take, from saved results."""
    opened, count = spacy_absa.read_results(results), itertools.count(1)
    records: Iterable[Any] = (each | {"row": next(count)} for _ in range(times) for each in opened)
    start = time.process_time()
    said = list(read_specifics(records, ["negative", "positive"]))
    print(f"Read {said[0].review_count:,} reviews in {time.process_time() - start:.1f} s")
    for own in said:
        start = time.process_time()
        points = points_of(own, Closeness())
        print(f"{len(points)} {own.polarity} points in {time.process_time() - start:.1f} s")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    app()
