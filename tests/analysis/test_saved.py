import json

import pytest

from spacy_absa.analysis.saved import read_records, to_line
from spacy_absa.analysis.schema import Record, Statement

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
    [record] = read_records(saved(tmp_path, {"text": TEXT, "aspects": aspects}))
    assert set(record) == Record.__required_keys__
    assert all(set(each) == Statement.__required_keys__ for each in record["statements"])
    assert [(s["text"], s["aspect"]["text"], s["topic"]) for s in record["statements"]] == [
        ("We met Dr. Lee.", "Lee", None),
        ("The soup? Cold.", "soup", None),
        ("Nice view!", "view", None),
    ]
    (tmp_path / "again.jsonl").write_bytes(to_line(record))
    assert list(read_records(tmp_path / "again.jsonl")) == [record]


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
        list(read_records(saved(tmp_path, {"text": "", "aspects": []}, record)))
