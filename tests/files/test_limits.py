import gzip
import json
import tracemalloc

import pytest
import xlsxwriter
from table_samples import as_csv, as_zip, opened, records

from spacy_absa.files import decoding, delimited
from spacy_absa.files.json_rows import MAX_DEPTH
from spacy_absa.files.rows import MAX_COLUMNS


def nested(depth):
    return '{"text": "Good", "deep": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


@pytest.mark.parametrize("around", ["{}", "[{}]", '{{"reviews": [{}]}}'])
@pytest.mark.parametrize("depth", [MAX_DEPTH + 10, 600, 100_000])
def test_deep_json_is_refused(save, around, depth):
    assert len(records(save(around.format(nested(MAX_DEPTH)), "a.json"))) == 1
    with pytest.raises(ValueError, match="JSON nested deeper than the limit of 100"):
        records(save(around.format(nested(depth)), "a.json"))


def test_one_deep_line_among_others_is_a_broken_row(save):
    rows = opened(save("\n".join(map(nested, [2, 600, 2])), "a.jsonl")).rows()
    assert [bool(row.problem) for row in rows] == [False, True, False]


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.csv.gz", b"id,text\n1,"), ("a.json", b'[{"text": "'), ("a.xls", b"<table><tr><td>")],
)
def test_a_huge_packed_text_is_refused_before_it_is_read_whole(save, name, start, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_WHOLE_FILE", decoding.MAX_LINE)
    content = start + b"a" * 6 * decoding.MAX_LINE
    is_gzip = name.endswith(".gz")
    path = save(gzip.compress(content, 1), name) if is_gzip else save(as_zip({name: content}))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="the limit of 10,000,000 characters"):
            records(path)
        assert tracemalloc.get_traced_memory()[1] < len(content)
    finally:
        tracemalloc.stop()


def test_a_huge_record_in_an_array_is_refused(save):
    path = save(json.dumps(["Good", {"text": "Good", "photo": "a" * decoding.MAX_LINE}]), "a.json")
    with pytest.raises(ValueError, match="a.json, record 2: longer than the limit of 10,000,000"):
        opened(path)


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_the_limit_on_columns_is_exact(save, name):
    def wide(columns):
        record = {"text": "Good", **{f"c{number}": 1 for number in range(1, columns)}}
        is_json = name == "a.json"
        return save(json.dumps([record]) if is_json else as_csv([record, record.values()]), name)

    assert len(opened(wide(MAX_COLUMNS)).columns) == MAX_COLUMNS
    with pytest.raises(ValueError, match="limit of 16,384 columns"):
        opened(wide(MAX_COLUMNS + 1))


def test_a_later_row_of_countless_cells_is_refused(save):
    with pytest.raises(ValueError, match="limit of 16,384 columns"):
        opened(save("id,text\n1,Good\n2" + "," * 200_000))


def test_a_text_may_have_more_commas_than_a_table_has_columns(save):
    texts = ["Good", "," * 20_000]
    path = save(as_csv([["id", "text"], *enumerate(texts)], delimiter="\t"), "a.tsv")
    assert [record["text"] for record in records(path)] == texts


def test_quotes_that_would_take_quadratic_time_are_refused(save, monkeypatch):
    monkeypatch.setattr(delimited, "_MAX_REREAD", 1000)
    with pytest.raises(ValueError, match="too many quotes are never closed"):
        records(save("id,text\n" + 'a","b\n' * 300))


@pytest.mark.parametrize("row", [5000, 1_000_000])
def test_a_stray_cell_far_from_the_table_cannot_fill_the_memory(tmp_path, row):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "Good"])
        sheet.write(row, 16_000, "x")
    with pytest.raises(ValueError, match="Delete any stray cell"):
        opened(tmp_path / "a.xlsx")
