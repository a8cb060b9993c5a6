"""Files as survey tools, scrapers and shops export them, from the command line to results."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_absa.cli import app

FOLDER = Path(__file__).parent.parent / "data/exports"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_gives_its_texts_fields_and_sides(name):
    expected = EXPECTED[name]
    arguments = ["analyze", str(FOLDER / name), *expected.get("flags", [])]
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    records = list(map(json.loads, done.stdout.splitlines()))
    assert [record["text"] for record in records] == expected["texts"]
    for column, values in expected.get("fields", {}).items():
        assert [record["fields"][column] for record in records] == values
    sides = [{each["polarity"] for each in record["statements"]} for record in records]
    if "polarities" in expected:
        assert sides == [{side} - {None} for side in expected["polarities"]]
    else:
        assert "positive" in sides[1]
