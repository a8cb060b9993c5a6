import gzip
import json

import pandas
import pytest
from table_samples import GRID, RECORDS, TEXTS, as_csv, as_zip, column

CSV = as_csv(GRID)


@pytest.mark.parametrize(
    "members",
    [
        {"reviews.csv": CSV},
        {"a/": "", "a/b.csv": CSV, "a/.DS_Store": "x", "__MACOSX/a/._b.csv": "x"},
        {"reviews.csv": CSV, "manifest.json": "{}", "logo.png": "x"},
        {"reviews.txt": "\n".join(TEXTS), "README.md": "Our reviews"},
        {"summary.json": json.dumps(RECORDS)},
        {"reviews.csv.gz": gzip.compress(CSV.encode("utf-16"))},
    ],
    ids=lambda members: "+".join(members),
)
def test_the_one_table_in_a_zip_is_read(save, members):
    assert column(save(as_zip(members), "a.zip"), "text") == TEXTS


@pytest.mark.parametrize(("name", "method"), [("a.xlsx", "to_excel"), ("a.parquet", "to_parquet")])
def test_a_zip_may_hold_a_binary_table(save, tmp_path, name, method):
    getattr(pandas.DataFrame(RECORDS), method)(tmp_path / name)
    assert column(save(as_zip({name: (tmp_path / name).read_bytes()}), "a.zip"), "text") == TEXTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_zip({"a.csv": CSV, "b.csv": CSV}), "holds 'a.csv', 'b.csv'"),
        (as_zip({"a.csv": CSV})[:-30], "zip file is damaged"),
    ],
    ids=["two tables", "cut short"],
)
def test_other_archives_are_refused(save, content, message):
    with pytest.raises(ValueError, match=message):
        column(save(content, "a.zip"), "text")
