import json
from datetime import date
from decimal import Decimal

import pytest

from spacy_absa.analysis.opening import open_results
from spacy_absa.analysis.run import to_record
from spacy_absa.analysis.saved import to_line
from spacy_absa.analysis.schema import Record, Statement
from spacy_absa.analysis.source import Review
from spacy_absa.analysis.statement_table import Layout, to_table

TEXT = "<p>We met Dr. Lee.</p><p>The soup? Cold. Nice view!</p>"


def words(part):
    return {"text": part, "start": TEXT.index(part), "end": TEXT.index(part) + len(part)}


def saved(tmp_path, *records):
    path = tmp_path / "results.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_a_record_without_statements_gets_one_for_each_aspect(tmp_path):
    aspects = [
        {**words("Lee"), "polarity": "neutral"},
        {**words("soup"), "polarity": "negative", "opinions": [words("Cold")]},
        {**words("view"), "polarity": "positive", "confidence": 0.9},
    ]
    [record] = open_results(saved(tmp_path, {"text": TEXT, "aspects": aspects}))
    assert set(record) == Record.__required_keys__
    assert all(set(each) == Statement.__required_keys__ for each in record["statements"])
    assert [(s["text"], s["aspect"]["text"], s["topic"]) for s in record["statements"]] == [
        ("We met Dr. Lee.", "Lee", None),
        ("The soup? Cold.", "soup", None),
        ("Nice view!", "view", None),
    ]
    (tmp_path / "again.jsonl").write_bytes(to_line(record))
    assert list(open_results(tmp_path / "again.jsonl")) == [record]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"review": "Good"}, "it has no 'text'"),
        ({"text": 5, "aspects": []}, "wrong type"),
        ({"text": "Good", "aspects": [], "statements": [words("soup")]}, "no 'polarity'"),
        ({"text": "Good", "aspects": [{**words("soup"), "polarity": "x"}]}, "'soup' is not at"),
    ],
)
def test_a_line_that_is_no_result_is_named(tmp_path, record, cause):
    with pytest.raises(ValueError, match=f"line 2: not a result .*{cause}"):
        list(open_results(saved(tmp_path, {"text": "", "aspects": []}, record)))


def test_a_result_is_one_line_of_strict_json():
    fields = {"nan": float("nan"), "day": date(2025, 1, 2), "price": Decimal("1.10")}
    review = Review(1, 7, "a\u2028b\n\ud83d", fields, "cut short")
    line = to_line(to_record(review)).decode()
    assert len(line.splitlines()) == 1
    assert json.loads(line) == {
        "row": 1,
        "text": "a\u2028b\n\ud83d",
        "fields": {"nan": None, "day": "2025-01-02", "price": "1.10"},
        "overall": None,
        "aspects": [],
        "statements": [],
        "warning": "line 7: cut short",
    }


def test_a_row_for_each_statement_has_its_sentence_and_the_other_columns(tmp_path):
    verdict = {"polarity": "negative", "topic": "Food"}
    statements = [
        {**words("The soup"), **verdict, "aspect": words("soup"), "opinions": [words("Cold")]},
        {**words("Nice view!</p>"), **verdict, "aspect": None},
    ]
    fields = {"Row": "A", "statement": "B"}
    record = {"text": TEXT, "fields": fields, "aspects": [], "statements": statements}
    records = list(open_results(saved(tmp_path, record, {"text": "", "aspects": []})))
    table = to_table(records, Layout.of(records))
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    shown = ["row", "aspect", "start", "sentence", "Row (input)", "statement (input)", "statement"]
    assert [[row[name] for name in shown] for row in rows] == [
        [1, "soup", TEXT.index("soup"), "The soup? Cold.", "A", "B", "The soup"],
        [1, None, None, "Nice view!", "A", "B", "Nice view!"],
        [2, None, None, None, None, None, None],
    ]
