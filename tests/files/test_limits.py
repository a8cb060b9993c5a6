import gzip
import json
import tracemalloc

import pytest
from table_samples import as_csv, as_zip, opened, records

from spacy_absa.files import text
from spacy_absa.files.json_stream import MAX_DEPTH
from spacy_absa.files.rows import MAX_COLUMNS


def nested(depth):
    return '{"text": "Good", "deep": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


@pytest.mark.parametrize("around", ["{}", "[{}]", '{{"reviews": [{}]}}'])
@pytest.mark.parametrize("depth", [MAX_DEPTH + 10, 600, 100_000])
def test_deep_json_is_refused(save, around, depth):
    assert len(records(save(around.format(nested(MAX_DEPTH)), "a.json"))) == 1
    with pytest.raises(ValueError, match="line 1: JSON nested deeper than the limit of 100"):
        records(save(around.format(nested(depth)), "a.json"))


def test_one_deep_line_among_others_is_a_broken_row(save):
    rows = opened(save("\n".join(map(nested, [2, 600, 2])), "a.jsonl")).rows()
    assert [bool(row.problem) for row in rows] == [False, True, False]


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.csv.gz", b"id,text\n1,"), ("a.json", b'[{"text": "'), ("a.xls", b"<table><tr><td>")],
)
def test_a_huge_packed_line_is_refused_before_it_is_read_whole(save, name, start):
    content = start + b"a" * 6 * text.MAX_LINE
    is_gzip = name.endswith(".gz")
    path = save(gzip.compress(content, 1), name) if is_gzip else save(as_zip({name: content}))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="longer than the limit of 10,000,000 characters"):
            records(path)
        assert tracemalloc.get_traced_memory()[1] < len(content)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_the_limit_on_columns_is_exact(save, name):
    def wide(columns):
        record = {"text": "Good", **{f"c{number}": 1 for number in range(1, columns)}}
        is_json = name == "a.json"
        return save(json.dumps([record]) if is_json else as_csv([record, record.values()]), name)

    assert len(opened(wide(MAX_COLUMNS)).columns) == MAX_COLUMNS
    with pytest.raises(ValueError, match="limit of 16,384 columns"):
        opened(wide(MAX_COLUMNS + 1))
