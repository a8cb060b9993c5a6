"""`convert` and `evaluate`, with the bundled model."""

import csv
import json
from collections import Counter

import openpyxl
import pytest
from typer.testing import CliRunner

from spacy_absa.cli import app
from spacy_absa.files.formats import open_table
from spacy_absa.files.writers import TABLE_WRITERS
from spacy_absa.pipeline.scorer import score_polarity
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import Label, LabelledText
from spacy_absa.training.mistakes import MISTAKE_COLUMNS
from spacy_absa.training.notes import warn_about_labels
from spacy_absa.training.score_tables import format_confusion, format_scores

MEAL = "=1+1 The food was delicious but the service was terrible."
TABLE = f"""text,aspect,polarity
{MEAL},food,mixed
{MEAL},service,negative
The staff were wonderful on Friday.,Friday,neutral
"""


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data.csv").write_text(TABLE)
    return tmp_path / "data.csv"


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def test_errors_agree_with_the_scores(data, tmp_path):
    result = run("evaluate default data.csv --errors out/errors.csv -o scores.json")
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert "no label 'mixed'" in result.stderr
    assert format_confusion(scores) in result.stdout
    assert scores["polarity_confusion"]["mixed"]["positive"] == 1

    with (tmp_path / "out/errors.csv").open(encoding="utf-8-sig", newline="") as file:
        errors = list(csv.DictReader(file))
    first = {"place": "line 2", "aspect": "food", "labelled": "mixed", "predicted": "positive"}
    assert errors[0].items() >= (first | {"text": f"'{MEAL}"}).items()
    kinds = {(error["error"], error["aspect"]) for error in errors}
    assert {("missed", "Friday"), ("not labelled", "staff")} <= kinds
    counts = Counter(error["error"] for error in errors)
    assert scores["polarity_acc"] == pytest.approx(1 - counts["wrong polarity"] / 3)
    assert scores["extraction_r"] == pytest.approx(1 - counts["missed"] / 3)


def test_renamed_labels_and_errors_in_a_workbook(data, tmp_path):
    result = run("evaluate default data.csv --json --labels mixed=neg --errors errors.xlsx")
    assert "Warning" not in result.stderr
    assert json.loads(result.stdout)["polarity_confusion"]["negative"]["positive"] == 1
    cell = openpyxl.load_workbook(tmp_path / "errors.xlsx").active["I2"]
    assert (cell.value, cell.data_type) == (MEAL, "s")


@pytest.mark.parametrize("suffix", TABLE_WRITERS)
def test_no_errors_give_a_table_with_only_its_header(data, tmp_path, suffix):
    data.write_text("text,aspect,polarity\nGreat food.,food,positive\n")
    assert "Wrote 0 errors" in run(f"evaluate default data.csv --errors errors{suffix}").stderr
    table = open_table(tmp_path / f"errors{suffix}", expected=["text"])
    assert (table.columns, list(table.rows())) == (list(MISTAKE_COLUMNS), [])


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("evaluate default data.csv --errors data.csv", "overwrite the input"),
        ("evaluate default data.csv -o data.csv", "overwrite the input"),
        ("evaluate default data.csv -o a.csv --errors a.csv", "Two outputs"),
        ("evaluate default data.csv --errors a.pdf", "must end in"),
        ("evaluate nothing data.csv", "No pipeline"),
        ("convert data.csv -o data.csv", "overwrite the input"),
        ("convert data.csv -o a.json", "ends in .spacy"),
        ("convert data.csv -o a.spacy --lang zzz", "`lang=zzz`"),
    ],
)
def test_refusals(data, command, message):
    with pytest.raises(ValueError, match=message):
        run(command)
    assert data.read_text() == TABLE


def test_a_text_too_long_for_a_workbook_is_refused(data):
    data.write_text(f"{TABLE}{'word ' * 7000},,\n")
    with pytest.raises(ValueError, match="line 5: an xlsx cell"):
        run("evaluate default data.csv --errors errors.xlsx")


def test_the_confusion_matrix_has_a_row_for_each_label():
    scores = score_polarity([("mixed", "positive", 1.0)] * 2 + [("positive", "positive", 1.0)])
    assert format_confusion(scores).splitlines() == [
        "labelled \\ predicted     mixed  positive",
        "mixed                        0         2",
        "positive                     0         1",
    ]
    assert format_scores(scores).splitlines()[-1].split() == ["positive", "33.3", "100.0", "50.0"]
    assert format_confusion(score_polarity([])) == ""


def test_a_docbin_keeps_everything(data, tmp_path):
    data.write_text(
        "text,aspect,polarity,start,end,opinions\n"
        "😀  Great batterylife,battery,mixed,9,16,Great\nNice view,wine,pos,,,\nHello,,,,,\n",
        "utf-8",
    )
    assert "line 3 ('wine')" in run("convert data.csv -o out/a.spacy").stderr
    assert [
        (t.text, t.labels, t.complete) for t in read_corpus(tmp_path / "out/a.spacy").texts
    ] == [
        ("😀  Great batterylife", [Label(9, 16, "mixed", ((3, 8),))], True),
        ("Nice view", [], False),
        ("Hello", [], True),
    ]


def test_a_damaged_docbin(tmp_path):
    (tmp_path / "a.spacy").write_text("not a DocBin")
    with pytest.raises(ValueError, match="not a readable DocBin"):
        read_corpus(tmp_path / "a.spacy")


@pytest.mark.parametrize(
    ("counts", "warning"),
    [
        ({"positive": 40, "negative": 20}, ""),
        ({"positive": 5, "negative": 5}, "only 10 aspects"),
        ({"positive": 90, "negative": 10}, "90% of the verdicts are positive"),
        ({"positive": 30, "negative": 30, "mixed": 2}, "well: mixed 2"),
        (dict.fromkeys("abcdefghijk", 10), "11 different labels"),
    ],
)
def test_warnings_about_a_label_set(capsys, counts, warning):
    warn_about_labels(LabelledText("a", [Label(0, 1, name)]) for name in Counter(counts).elements())
    said = capsys.readouterr().err
    assert warning in said
    assert len(said.splitlines()) == bool(warning)


def test_convert_writes_no_escape_codes(data):
    data.write_text("text,aspect,polarity,topic\nGood tea,tea,\x1b[2Jgood,\x1b]0;x\x07\n")
    said = run("convert data.csv -o a.spacy").stderr
    assert "\\x1b[2jgood" in said and not {"\x1b", "\x07"} & set(said)
