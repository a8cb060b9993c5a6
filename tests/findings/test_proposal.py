"""`spacy-absa topics`, and the points that it proposes, with the bundled model."""

import json
from itertools import product

import pytest
from typer.testing import CliRunner

import spacy_absa
from spacy_absa.cli import app
from spacy_absa.findings import proposal
from spacy_absa.findings.problems import Group, Point
from spacy_absa.text.topics import parse_topics, phrases_of

SAID = {
    "pizza": ["The pizza was {}cold.", "My pizza arrived {}cold.", "Our pizzas were {}cold."],
    "staff": ["The staff were {}rude.", "Staff are {}rude.", "The staff were {}rude to us."],
    "parking": ["Parking was {}expensive.", "The parking is {}expensive."],
    "garden": ["The garden was {}beautiful.", "Their garden is {}beautiful."] * 3,
}
THINGS, REVIEWS = zip(
    *(
        (thing, form.format(very))
        for thing, forms in SAID.items()
        for form, very in product(forms, ["", "very ", "really ", "so "])
    ),
    strict=True,
)


def rows_of(thing):
    return tuple(row for row, own in enumerate(THINGS, 1) if own == thing)


def run(*arguments):
    return CliRunner().invoke(app, ["topics", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("topics") / "results.jsonl"
    spacy_absa.analyze([{"id": i, "text": text} for i, text in enumerate(REVIEWS)], output=path)
    return path


def test_points_have_their_rows_names_and_quotes(saved):
    results = spacy_absa.read_results(saved)
    problems, (strength,) = results.problems(), results.strengths()
    assert {p.rows for p in problems} == set(map(rows_of, ["pizza", "staff", "parking"]))
    assert strength.rows == rows_of("garden") and isinstance(strength, spacy_absa.Point)
    staff = next(point for point in problems if point.rows == rows_of("staff"))
    assert (staff.name, staff.topic, staff.request) == ("rude staff", "Staff and service", False)
    assert len(set(staff.quotes)) == 3 and all("staff" in q.lower() for q in staff.quotes)


def test_the_file_counts_the_same_reviews_again(saved, tmp_path):
    run(saved, "-o", tmp_path / "topics.txt")
    written = (tmp_path / "topics.txt").read_text("utf-8")
    assert written == run(saved) and "# 12 reviews:" in written and "# STRENGTHS" in written
    results = spacy_absa.read_results(saved)
    points = {point.name: point.rows for point in results.problems() + results.strengths()}
    points = dict(zip(parse_topics(written, "topics.txt"), points.values(), strict=True))
    assert points["rude staff"] == rows_of("staff")
    counted = {}
    for record in spacy_absa.analyze(REVIEWS, topics=tmp_path / "topics.txt"):
        for topic in {statement["topic"] for statement in record["statements"]}:
            counted[topic] = (*counted.get(topic, ()), record["row"])
    assert counted == points


def test_a_reviewer_s_words_are_proposed_as_an_example_and_never_as_a_name():
    groups = [
        Group(Point(name, None, False, (1, 2, 3), ()), (), public, (name, example))
        for name, public, example in [
            ("rude staff", "rude staff", "they were rude"),
            ("jack ignored us", None, "jack never came"),
        ]
    ]
    assert parse_topics(proposal.Proposal(groups, [], 1).as_file(), "topics.txt") == {
        "rude staff": ["they were rude"],
        "unnamed problem 2": ["jack ignored us", "jack never came"],
    }
    assert phrases_of("unnamed problem 2", ["jack ignored us"]) == ["jack ignored us"]


def test_a_sample_of_reviews_is_seeded_and_its_sizes_are_estimates(tmp_path, monkeypatch):
    (path := tmp_path / "reviews.txt").write_text("\n".join(REVIEWS))
    monkeypatch.setattr(proposal, "SAMPLE_REVIEWS", 48)
    first = run(path)
    assert "# About " in first and first == run(path) != run(path, "--seed", 1)


def test_results_of_the_first_release_give_the_same_points(saved, tmp_path):
    results = spacy_absa.read_results(saved)
    old = [{key: record[key] for key in ("text", "fields", "aspects")} for record in results]
    (tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, old)))
    problems = spacy_absa.read_results(tmp_path / "old.jsonl").problems()
    assert {point.rows for point in problems} == {point.rows for point in results.problems()}


def test_flagged_rows_do_not_count_and_too_few_reviews_are_refused(saved, tmp_path):
    records = list(spacy_absa.read_results(saved))
    for record in records[5:]:
        record["language"] = "de"
    (path := tmp_path / "few.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert spacy_absa.read_results(path).problems() == []
    with pytest.raises(ValueError, match="Too few reviews"):
        run(path)


def test_the_input_is_not_overwritten(saved):
    with pytest.raises(ValueError, match="would overwrite the input"):
        run(saved, "-o", saved)


def test_opposite_faults_are_two_problems():
    forms = ["It runs {}.", "This dress runs {}.", "The dress runs very {}.", "It runs so {}."] * 3
    texts = [form.format(size) for size in ("small", "large") for form in forms]
    results = spacy_absa.analyze([{"id": i, "text": text} for i, text in enumerate(texts)])
    assert {point.name: point.rows for point in results.problems()} == {
        "runs small": tuple(range(1, 13)),
        "runs large": tuple(range(13, 25)),
    }


def problems_of(texts):
    results = spacy_absa.analyze([{"id": i, "text": text} for i, text in enumerate(texts)])
    return {point.name: len(point.rows) for point in results.problems()}


def test_one_fault_of_many_things_is_one_problem_and_bare_verdicts_give_way():
    bare = ["The food was bad.", "The food was terrible.", "Awful food."] * 8
    assert problems_of(bare) == {"poor food": 24}
    faults = {
        "cold food": "cold",
        "too salty": "too salty",
        "too oily": "greasy",
        "undercooked food": "undercooked",
        "stale or spoiled": "stale",
    }
    dishes = ["chicken", "pasta", "rice", "fish"]
    texts = [f"The {dish} was {fault}." for dish, fault in product(dishes, faults.values())]
    assert problems_of(bare + texts) == dict.fromkeys(faults, 4)


def test_a_statement_that_says_the_opposite_of_its_group_is_not_counted():
    spicy = [f"The {dish} was too spicy." for dish in ["curry", "soup", "rice", "sauce"] * 6]
    assert problems_of([*spicy, "The curry was not spicy enough."]) == {"too spicy": 24}
