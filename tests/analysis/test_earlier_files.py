"""What version 0.1.0 saved still opens whole."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import spacy_absa
from spacy_absa.analysis import judge

SAVED = Path(__file__).parent.parent / "data/v1"


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_results_keep_every_value_and_gain_statements():
    records = list(spacy_absa.read_results(SAVED / "results.jsonl"))
    statements = [record.pop("statements") for record in records]
    assert records == list(map(json.loads, (SAVED / "results.jsonl").read_text().splitlines()))
    assert [(s["text"], s["aspect"]["text"], s["topic"]) for s in statements[2]] == [
        ("Lovely garden.", "garden", None),
        ("The bed was awful.", "bed", None),
    ]


def test_a_table_keeps_its_cells_in_place_and_gains_two_columns(tmp_path):
    spacy_absa.read_results(SAVED / "results.jsonl").write(tmp_path / "now.csv")
    now = read_csv(tmp_path / "now.csv")
    assert [row[:-2] for row in now] == read_csv(SAVED / "results.csv")
    assert now[0][-3:] == ["topic", "statement", "topic (result)"]


def test_a_topics_file_places_new_and_saved_statements(tmp_path):
    topics = SAVED / "topics.txt"
    results = spacy_absa.analyze(SAVED / "reviews.csv", topics=topics)
    placed = {
        s["aspect"]["text"]: s["topic"] for r in results for s in r["statements"] if s["aspect"]
    }
    assert placed == {"food": "Food", "service": "Staff", "garden": "Grounds", "bed": "Rooms"}
    spacy_absa.read_results(SAVED / "results.jsonl").report(tmp_path / "r.html", topics=topics)
    assert "Grounds" in (tmp_path / "r.html").read_text("utf-8")


def test_an_unfinished_run_resumes_only_with_its_own_model(tmp_path, monkeypatch):
    for path in SAVED.glob("unfinished.*"):
        shutil.copy(path, tmp_path)
    output = tmp_path / "unfinished.jsonl"
    with pytest.raises(ValueError, match="Cannot resume: the model has changed"):
        spacy_absa.analyze(SAVED / "reviews.csv", output=output, resume=True)

    # As with a user's own model, which is still the same.
    digest = json.loads(Path(f"{output}.partial.settings").read_text())["the model"]
    monkeypatch.setattr(judge, "model_digest", lambda model: digest)
    spacy_absa.analyze(SAVED / "reviews.csv", output=output, resume=True)
    lines = list(map(json.loads, output.read_text().splitlines()))
    assert lines[:2] == list(spacy_absa.read_results(SAVED / "results.jsonl"))[:2]
    assert [(line["row"], len(line["statements"])) for line in lines[2:]] == [(3, 2), (4, 0)]
    assert list(tmp_path.iterdir()) == [output]
