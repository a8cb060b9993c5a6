"""What formats 1 and 2 saved still opens whole."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import spacy_absa

SAVED = Path(__file__).parent.parent / "data/v1"


FORMAT_2 = SAVED.with_name("v2")


def lines(path):
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_format_1_keeps_every_value_and_gains_statements():
    records = list(spacy_absa.read_results(SAVED / "results.jsonl"))
    statements = [record.pop("statements") for record in records]
    assert [record.pop("overall") is None for record in records] == [False, True, False, True]
    assert records == lines(SAVED / "results.jsonl")
    assert [(s["text"], s["aspect"]["text"], s["topic"]) for s in statements[2]] == [
        ("Lovely garden.", "garden", None),
        ("The bed was awful.", "bed", None),
    ]


@pytest.mark.parametrize(
    ("name", "place", "overall"),
    [("results.jsonl", 2, "negative"), ("survey.jsonl", 0, "positive")],
)
def test_format_2_keeps_every_value_and_gains_request_and_overall(name, place, overall):
    records = list(spacy_absa.read_results(FORMAT_2 / name))
    assert [record.pop("overall") for record in records][place] == overall
    assert {each.pop("request") for record in records for each in record["statements"]} == {False}
    assert records == lines(FORMAT_2 / name)


@pytest.mark.parametrize("folder", [SAVED, FORMAT_2])
def test_a_table_has_the_cells_that_it_had(folder, tmp_path):
    spacy_absa.read_results(folder / "results.jsonl").write(tmp_path / "now.csv")
    names = {"topic": "topic (input)", "topic (result)": "topic"}
    for old, new in zip(
        *map(read_csv, (folder / "results.csv", tmp_path / "now.csv")), strict=True
    ):
        assert old == {name: new[names.get(name, name)] for name in old}


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (SAVED / "results.csv", "results.jsonl"),
        (FORMAT_2 / "results.csv", "results.jsonl"),
        (FORMAT_2 / "results.xlsx", "results.jsonl"),
        (FORMAT_2 / "survey-results.csv", "survey.jsonl"),
    ],
)
def test_an_earlier_table_opens_as_its_json_lines_do(table, name):
    frames = (spacy_absa.read_results(path).to_polars() for path in (table, table.with_name(name)))
    assert_frame_equal(*frames)


def test_earlier_verdicts_on_another_language_stay_out_of_tables(tmp_path):
    (tmp_path / "old.jsonl").write_text(
        json.dumps(lines(FORMAT_2 / "results.jsonl")[0] | {"language": "nl"})
    )
    [row] = spacy_absa.read_results(tmp_path / "old.jsonl").to_polars().to_dicts()
    assert (row["language"], row["polarity"], row["overall"]) == ("nl", None, None)


def test_a_topics_file_places_new_and_saved_statements(tmp_path):
    topics = SAVED / "topics.txt"
    results = spacy_absa.analyze(SAVED / "reviews.csv", topics=topics)
    placed = {
        s["aspect"]["text"]: s["topic"] for r in results for s in r["statements"] if s["aspect"]
    }
    assert placed == {"food": "Food", "service": "Staff", "garden": "Grounds", "bed": "Rooms"}
    spacy_absa.read_results(SAVED / "results.jsonl").report(tmp_path / "r.html", topics=topics)
    assert "Grounds" in (tmp_path / "r.html").read_text("utf-8")


def test_earlier_results_are_judged_again_before_they_are_added_to(tmp_path):
    old, new = Path(shutil.copy(FORMAT_2 / "survey.jsonl", tmp_path)), tmp_path / "new.jsonl"
    with pytest.raises(ValueError, match="judged by 'an earlier release'.*analyze .*survey.jsonl"):
        spacy_absa.analyze(FORMAT_2 / "survey.csv", output=old, append=True)
    again = list(spacy_absa.analyze(old, output=new))
    assert again == list(spacy_absa.analyze(FORMAT_2 / "survey.csv"))
    assert list(spacy_absa.analyze(FORMAT_2 / "survey.csv", output=new, append=True)) == again
