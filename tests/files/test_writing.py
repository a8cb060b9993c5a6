import csv
import gc
import json
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.aspect_table import aspect_table
from spacy_absa.analysis.journal import open_journal, replacing
from spacy_absa.analysis.precheck import Survey
from spacy_absa.analysis.results import result_line
from spacy_absa.analysis.source import Review
from spacy_absa.files.formulas import guard, unguard
from spacy_absa.files.table import open_table
from spacy_absa.files.values import kind_of
from spacy_absa.files.writers import TABLE_WRITERS, OutputTable

FORMULAS = ["=1+1", "+44 20", "-bad", "@home", " =A1", "\t=A1"]


def write(path, *records):
    kinds = {name: {kind_of(record[name]) for record in records} for name in records[0]}
    TABLE_WRITERS[path.suffix](OutputTable(kinds, [list(r.values()) for r in records]), path)
    return path


def span(text, word):
    return {"text": word, "start": text.index(word), "end": text.index(word) + len(word)}


def test_a_row_for_each_aspect_has_its_sentence_and_the_other_columns():
    text = "We came at six. The <b>soup</b> was hot &amp; tasty.<br>The service? Dreadful."
    aspects = [
        span(text, word)
        | {"polarity": polarity, "confidence": 0.9, "opinions": [span(text, o) for o in opinions]}
        for word, polarity, opinions in [
            ("soup", "positive", ["hot", "tasty"]),
            ("service", "negative", ["Dreadful"]),
        ]
    ]
    results = [(Review(1, 2, text, {"Row": "A"}), aspects), (Review(2, 3, "", {"Row": "B"}), [])]
    table = aspect_table(results, Survey(kinds={"Row": {"text"}}))
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    shown = ["row", "aspect", "opinions", "sentence", "Row (input)"]
    assert [[row[name] for name in shown] for row in rows] == [
        [1, "soup", "hot; tasty", "The soup was hot & tasty.", "A"],
        [1, "service", "Dreadful", "The service? Dreadful.", "A"],
        [2, None, None, None, "B"],
    ]
    assert rows[0]["text"][rows[0]["start"] : rows[0]["end"]] == "soup"


def test_formulas_stay_text_in_csv(tmp_path):
    path = write(tmp_path / "a.csv", *({"=name": text} for text in [*FORMULAS, "-5", "a=b"]))
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=name", *(f"'{text}" for text in FORMULAS), "-5", "a=b"]


def test_formulas_stay_text_in_xlsx(tmp_path):
    texts = [*FORMULAS, "#N/A"]
    path = write(tmp_path / "a.xlsx", *({"=name": text} for text in texts))
    cells = [(cell.value, cell.data_type) for (cell,) in openpyxl.load_workbook(path).active]
    assert cells == [(text, "s") for text in ["=name", *texts]]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text("'=-+@ \t1a", max_size=5))
def test_the_guard_can_be_undone(text):
    assert unguard(guard(text)) == text


def test_xlsx_keeps_control_characters_long_ids_and_time_zones(tmp_path):
    record = {"text": "a\x00b\x1b\r\n_x0041_ 😀", "day": datetime(2025, 1, 2), "stars": 4}
    awkward = {"id": 2**60 + 1, "when": datetime(2025, 1, 2, tzinfo=UTC)}
    (row,) = open_table(write(tmp_path / "a.xlsx", record | awkward)).rows()
    assert row.values == record | {"id": str(2**60 + 1), "when": "2025-01-02T00:00:00+00:00"}


def test_parquet_keeps_types_and_writes_mixed_columns_as_text(tmp_path):
    first = {"id": 2**60 + 1, "price": 1, "day": date(2025, 1, 2), "mixed": 1}
    second = {"id": 2, "price": 1.5, "day": date(2025, 1, 3), "mixed": ["a"]}
    found = pyarrow.parquet.read_table(write(tmp_path / "a.parquet", first, second)).to_pylist()
    assert found == [first | {"mixed": "1"}, second | {"mixed": '["a"]'}]


def test_a_result_is_one_line_of_strict_json():
    fields = {"nan": float("nan"), "day": date(2025, 1, 2), "price": Decimal("1.10")}
    line = result_line(Review(1, 7, "a\u2028b\n\ud83d", fields, "cut short"), []).decode()
    assert len(line.splitlines()) == 1
    assert json.loads(line) == {
        "row": 1,
        "text": "a\u2028b\n\ud83d",
        "fields": {"nan": None, "day": "2025-01-02", "price": "1.10"},
        "aspects": [],
        "warning": "line 7: cut short",
    }


def test_a_journal_cut_at_any_byte_resumes_after_its_last_whole_line(tmp_path):
    target = tmp_path / "out.jsonl"
    lines = [f'{{"row": {row}, "text": "é"}}\n'.encode() for row in (1, 2, 3)]
    whole = b"".join(lines)
    for size in range(1, len(whole) + 1):
        with open_journal(target) as journal:
            journal.start({})
            journal.append([whole[:size]])
        with open_journal(target) as journal:
            journal.resume({})
            journal.append(lines[journal.rows :])
            journal.finish(target)
        assert target.read_bytes() == whole
        assert list(tmp_path.iterdir()) == [target]


def test_two_runs_cannot_share_an_output(tmp_path):
    with (
        open_journal(tmp_path / "out.jsonl"),
        pytest.raises(ValueError, match="Another run"),
        open_journal(tmp_path / "out.jsonl"),
    ):
        pass


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "out.csv"
    target.write_text("old")
    with pytest.raises(OSError, match="full"), replacing(target) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_workbook_on_a_full_disk_fails_once_and_not_again_when_collected():
    with pytest.raises(OSError, match="No space"):
        TABLE_WRITERS[".xlsx"](OutputTable({"text": {"text"}}, [["Good"]]), Path("/dev/full"))
    gc.collect()
