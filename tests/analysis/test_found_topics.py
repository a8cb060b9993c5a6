import json
from itertools import product

import pytest
from typer.testing import CliRunner

import spacy_absa
from spacy_absa.analysis import found_topics
from spacy_absa.cli import app
from spacy_absa.text.topics import parse_topics

THINGS = {"pizza": 6, "staff": 4, "waiters": 2, "parking": 3}
VERDICTS = ["great", "awful", "excellent", "terrible", "wonderful", "horrible"]
REVIEWS = [
    f"The {thing} {'were' if thing.endswith('s') else 'was'} {really}{verdict}."
    for thing, count in THINGS.items()
    for verdict, really in product(VERDICTS[:count], ["", "really ", "so "])
]


def run(*arguments):
    return CliRunner().invoke(app, ["topics", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("topics") / "results.jsonl"
    spacy_absa.analyze(REVIEWS, output=path)
    return path


def test_the_file_has_names_sizes_and_quotes_and_places_the_same_reviews(saved, tmp_path):
    run(saved, "-o", tmp_path / "topics.txt")
    written = (tmp_path / "topics.txt").read_text("utf-8")
    assert written == run(saved)
    assert "# 18 statements (40.0%), of which 50% are complaints:" in written
    assert '#   "The parking was' in written
    names = list(parse_topics(written, "topics.txt"))
    assert len(names) == 3 and "parking" in names[2].lower()
    placed = {
        statement["aspect"]["text"]: statement["topic"]
        for record in spacy_absa.analyze(REVIEWS[::3], topics=tmp_path / "topics.txt")
        for statement in record["statements"]
    }
    assert placed["staff"] == placed["waiters"] and len(set(placed.values())) == 3


def test_reviews_give_the_topics_of_their_saved_results(saved, tmp_path):
    (tmp_path / "reviews.txt").write_text("\n".join(REVIEWS))
    assert run(tmp_path / "reviews.txt") == run(saved)


def test_a_sample_is_seeded_and_its_sizes_are_called_estimates(saved, monkeypatch):
    monkeypatch.setattr(found_topics, "SAMPLE_STATEMENTS", 25)
    first = run(saved)
    assert first.startswith("# Sizes are estimates, from 25 statements.") and "# About " in first
    assert first == run(saved) != run(saved, "--seed", 1)


def test_results_with_no_statements_of_their_own_are_named_by_their_aspects(saved, tmp_path):
    records = [{"text": r["text"], "aspects": r["aspects"]} for r in spacy_absa.read_results(saved)]
    (tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert {"Pizza", "Staff", "Parking"} <= set(parse_topics(run(tmp_path / "old.jsonl"), ""))


def test_flagged_rows_do_not_count_and_too_few_statements_are_refused(saved, tmp_path):
    records = list(spacy_absa.read_results(saved))
    for record in records[5:]:
        record["language"] = "de"
    (tmp_path / "few.jsonl").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(ValueError, match="has 5 complaints and praises. Finding topics takes 20"):
        run(tmp_path / "few.jsonl")


def test_the_input_is_not_overwritten(saved):
    with pytest.raises(ValueError, match="would overwrite the input"):
        run(saved, "-o", saved)
