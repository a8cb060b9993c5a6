"""`spacy-absa train` and `evaluate` on labels that have topics, and verdicts with no aspect."""

import csv
import json

import pytest
import spacy
from typer.testing import CliRunner

from spacy_absa.cli import app

THINGS = {"food": "Kitchen", "lunch": "Kitchen", "staff": "People", "service": "People"}
ROWS = [
    (f"{start} {thing} was {word}.", thing, polarity, topic)
    for thing, topic in THINGS.items()
    for word, polarity in [("great", "positive"), ("dreadful", "negative")]
    for start in ("The", "Our")
] + [
    (f"{who} {words}.", "", polarity, "Return")
    for who in ("I", "We", "They", "You")
    for words, polarity in [("will come again", "positive"), ("never go back", "negative")]
]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize("afresh", [False, True])
def test_learns_and_scores_unnamed_verdicts_and_topics(afresh, tiny_bert, tmp_path):
    data, model = tmp_path / "labels.csv", tmp_path / "model"
    with data.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "aspect", "polarity", "category"), *ROWS])
    flags = ["--base", tiny_bert, "--rate", 0.005, "--epochs", 30] if afresh else ["--epochs", 4]
    said = run("train", data, "-o", model, *flags).stderr
    assert "16 aspects and 8 verdicts with no aspect" in said

    doc = spacy.load(model)("The food was great. We never go back.")
    assert [(s.aspect and s.aspect.text, s.polarity, s.topic) for s in doc._.statements] == [
        ("food", "positive", "Kitchen"),
        (None, "negative", "Return"),
    ]
    scores = json.loads(run("evaluate", model, data, "--json").stdout)
    assert set(scores["topic_per_type"]) == {"Kitchen", "People", "Return"}
    assert min(scores[key] for key in ("complaint_f", "praise_f", "topic_polarity_f")) > 0.8


def test_learns_and_scores_requests(tiny_bert, tmp_path):
    data, model, errors = tmp_path / "labels.csv", tmp_path / "model", tmp_path / "errors.csv"
    forms = {"{} add {}.": "yes", "{} hate the {}.": ""}
    rows = [
        (form.format(who, thing), thing, "negative", request)
        for form, request in forms.items()
        for who in ("You", "They")
        for thing in THINGS
    ]
    with data.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "aspect", "polarity", "request"), *rows])
    said = run("train", data, "-o", model, "--base", tiny_bert, "--rate", 0.005).stderr
    assert "Requests: 8." in said
    docs = spacy.load(model).pipe(["You add food.", "You hate the food."])
    assert [s.request for doc in docs for s in doc._.statements] == [True, False]

    data.write_text(
        data.read_text().replace(
            "You hate the food.,food,negative,", "You hate the food.,food,negative,yes"
        )
    )
    scores = json.loads(run("evaluate", model, data, "--json", "--errors", errors).stdout)
    assert (scores["request_p"], scores["request_r"]) == (1, 8 / 9)
    assert errors.read_text().count("missed request") == 1
