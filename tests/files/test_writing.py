import csv
import gc
from datetime import UTC, date, datetime
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.files.formats import open_table
from spacy_absa.files.formulas import guard, unguard
from spacy_absa.files.values import kind_of
from spacy_absa.files.writers import TABLE_WRITERS, OutputTable

FORMULAS = ["=1+1", "+44 20", "-bad", "@home", " =A1", "\t=A1"]


def write(path, *records):
    kinds = {name: {kind_of(record[name]) for record in records} for name in records[0]}
    TABLE_WRITERS[path.suffix](OutputTable(kinds, [list(r.values()) for r in records]), path)
    return path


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


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_workbook_on_a_full_disk_fails_once_and_not_again_when_collected():
    with pytest.raises(OSError, match="No space"):
        TABLE_WRITERS[".xlsx"](OutputTable({"text": {"text"}}, [["Good"]]), Path("/dev/full"))
    gc.collect()
