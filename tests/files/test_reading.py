import csv
import gzip
import io
import json
from datetime import datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.precheck import precheck
from spacy_absa.analysis.source import open_source
from spacy_absa.files.decoding import read_text
from spacy_absa.files.formats import open_table
from spacy_absa.text.cleaning import MAX_CHARACTERS

HEADER = ["branch", "stars", "Review"]
ROWS = [
    ["Café", "4", "The crème brûlée was lovely, but it’s £9."],
    ["Harbour", "1", 'Rude staff; they said "no".\nCold soup | cold tea.'],
    ["Airport", "3", ""],
    ["Airport", "005", "The shuttle was on time."],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [(text, {"branch": branch, "stars": stars}) for branch, stars, text in ROWS]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO(newline="")
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet(records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), data := io.BytesIO())
    return data.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(path, *args, **options):
    with open_source(path, *args, **options) as source:
        return list(source.reviews())


def contents(path, *args, **options):
    reviews = read(path, *args, **options)
    assert [review.row for review in reviews] == list(range(1, len(reviews) + 1))
    assert not any(review.problem for review in reviews)
    return [(review.text, review.fields) for review in reviews]


def warnings(path, **options):
    with open_source(path, **options) as source:
        return precheck(source).warnings


TITLED = [["Guest feedback"], ["Exported", "today"], [], HEADER, *ROWS[:2], [], *ROWS[2:], []]
SAVED = {
    "plain.csv": delimited(),
    "semicolons.csv": delimited(delimiter=";"),
    "bars.csv": delimited(delimiter="|"),
    "tabs.tsv": delimited(delimiter="\t"),
    "sep-line.csv": "sep=;\r\n" + delimited(delimiter=";"),
    "all-quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "old-mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no-last-newline.csv": delimited().rstrip(),
    "bom.csv": delimited().encode("utf-8-sig"),
    "unicode.txt": delimited(delimiter="\t").encode("utf-16"),
    "utf-16-without-bom.csv": delimited().encode("utf-16-be"),
    "windows.csv": delimited(delimiter=";").encode("cp1252"),
    "titled.csv": delimited(TITLED),
    "titled-and-padded.csv": delimited([(row + [""] * 3)[:3] for row in TITLED]),
    "trailing-separator.csv": delimited([[*row, ""] for row in (HEADER, *ROWS)]),
    "margin.csv": delimited([["", *row] for row in (HEADER, *ROWS)]),
    "zipped.csv.gz": gzip.compress(delimited().encode()),
    "no-extension": delimited(),
    "lines.jsonl": json_lines(RECORDS),
    "lines.json": json_lines(RECORDS),
    "lines.jsonl.gz": gzip.compress(json_lines(RECORDS).encode()),
    "array.json": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-16"),
    "table.parquet": parquet(RECORDS),
    "book.xlsx": workbook(reviews=[HEADER, *ROWS]),
    "titled.xlsx": workbook(reviews=TITLED),
    "margin.xlsx": workbook(reviews=[[], *([None, *row] for row in (HEADER, *ROWS))]),
    "second-sheet.xlsx": workbook(about=[["Made by", "us"], ["on", "Monday"]], reviews=TITLED),
    "misnamed.csv": workbook(reviews=[HEADER, *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(save, name):
    assert contents(save(SAVED[name], name)) == EXPECTED


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    texts=st.lists(st.text("ab ,;|\t\"'\r\n\\é😀", max_size=12), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
)
def test_any_cells_survive_csv(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    rows = [["id", "text"], *enumerate(texts)]
    path.write_bytes(delimited(rows, delimiter=separator).encode())
    assert contents(path, "text") == [(text, {"id": str(i)}) for i, text in enumerate(texts)]


def test_plain_text_has_a_review_on_each_line(save):
    lines = ["Good food, bad wine.", "", '"Nice" view, I guess.', "Slow; very slow, sadly."]
    assert contents(save("\r\n".join(lines) + "\n\n", "a.txt")) == [(line, {}) for line in lines]


@pytest.mark.parametrize("header", ["review\n", ""])
def test_one_column_keeps_its_commas_and_its_empty_rows(save, header):
    path = save(header + 'The food was good, the wine was not.\n\n"It was, in short, fine."\n')
    texts = ["The food was good, the wine was not.", "", "It was, in short, fine."]
    assert [text for text, _ in contents(path)] == texts


def test_an_accent_far_down_the_file_decides_the_encoding(save):
    rows = [["id", "text"], *([i, "Good food"] for i in range(5000)), [0, "Nice café"]]
    assert read(save(delimited(rows).encode("cp1252")))[-1].text == "Nice café"


def test_a_named_encoding_is_used(save):
    path = save("id,text\n1,Great ψωμί\n".encode("cp1253"))
    assert read(path, encoding="cp1253")[0].text == "Great ψωμί"


def test_a_json_array_longer_than_a_chunk_loses_nothing(save):
    records = [{"id": i, "text": "Fine ] , { food. " * (i % 9)} for i in range(3000)]
    found = contents(save(json.dumps(records), "a.json"))
    assert found == [(record["text"], {"id": record["id"]}) for record in records]


def test_typed_columns_keep_their_types(save):
    fields = {"id": 7, "price": 1.5, "ok": True, "when": datetime(2025, 3, 4, 5, 6), "none": None}
    record = {"text": "Good food", **fields}
    for content in (parquet([record]), workbook(one=[list(record), list(record.values())])):
        assert contents(save(content, "typed")) == [("Good food", fields)]


def test_repeated_and_missing_column_names_lose_no_cell(save):
    fields = {"column 1": "0", "tag": "a", "tag (2)": "b"}
    assert contents(save(",tag,tag,text\n0,a,b,Good food\n")) == [("Good food", fields)]


def test_a_cell_far_down_the_margin_is_kept(save):
    rows = [["", "id", "text"], *(["", i, "Good food"] for i in range(300)), ["!", 0, "Bad"]]
    assert read(save(delimited(rows)))[-1].fields == {"column 1": "!", "id": "0"}


def test_a_named_sheet_is_read_and_the_others_are_mentioned(save):
    path = save(workbook(May=[["text"], ["Good"]], June=[["text"], ["Bad"]]), "a.xlsx")
    assert read(path, sheet="June")[0].text == "Bad"
    with open_source(path) as source:
        assert source.table.notes == [
            "Reading the sheet 'May', and not 'June'; `sheet` picks another."
        ]
    with pytest.raises(ValueError, match="no sheet 'July', only 'May', 'June'"):
        read(path, sheet="July")


@pytest.mark.parametrize(
    ("name", "broken", "problem", "kept"),
    [
        ("a.csv", b"2,Good,surplus", "3 cells where the header has 2", "surplus"),
        ("a.csv", b"lonely", "1 cells where the header has 2", "lonely"),
        ("a.csv", b'2,"Never closed', "a quote is never closed", "Never closed"),
        ("a.csv", b"2,Bad \xff byte", "bytes that are not valid text", "Bad \ufffd byte"),
        ("a.jsonl", b'{"text": "Cut', "not valid JSON", "Cut"),
        ("a.jsonl", b'{"id": "lonely"}', "no 'text'", "lonely"),
        ("a.jsonl", b'{"text": ["Listed"]}', "'text' is not text", "Listed"),
    ],
)
def test_a_broken_row_is_kept_and_named_by_its_line(save, name, broken, problem, kept):
    good = '1,"Nice café"' if name == "a.csv" else '{"text": "Nice café"}'
    top = "id,text" if name == "a.csv" else ""
    path = save(f"{top}\n{good}\n".encode() + broken + f"\n{good}\n".encode(), name)
    first, second, third = read(path, encoding="utf-8")
    assert first.text == third.text == "Nice café"
    assert kept in f"{second.text} {second.fields}"
    (warning,) = warnings(path, encoding="utf-8")
    assert warning.startswith(f"{path}, line 3: {problem}")


def test_a_record_of_a_json_array_is_named_by_its_number(save):
    path = save(json.dumps([{"text": "Good"}, {"id": 2}], indent=2), "a.json")
    assert warnings(path) == [f"{path}, record 2: no 'text'."]


def test_lines_count_the_breaks_inside_cells(save):
    path = save('id,text\n1,"One\ntwo"\n2,Good,surplus\n')
    with pytest.raises(ValueError, match="reviews.csv, line 4: 3 cells"):
        list(open_table(path).rows())


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "no reviews"),
        ("id,text\n", "a.csv", "no reviews"),
        ('[{"text": "Good"},\n{"text": "Bad"}', "a.json", "line 2: .* cut short"),
        ('[{"text": "Good"},\n{"text" "Bad"}]', "a.json", "line 2: not valid JSON"),
        (SAVED["zipped.csv.gz"][:-20], "a.csv.gz", "gzip file is damaged"),
        (SAVED["book.xlsx"][:900], "a.xlsx", "damaged"),
        (SAVED["table.parquet"][:-20], "a.parquet", "a.parquet: .*corrupted"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), "a.xls", "damaged"),
        (b"%PDF-1.7", "a.pdf", "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_an_unreadable_file_is_refused_with_the_cause(save, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(save(content, name))


def test_the_limit_on_a_text_is_exact(save):
    assert warnings(save(f"id,text\n1,{'a' * MAX_CHARACTERS}\n")) == []
    with pytest.raises(ValueError, match="line 3: a text has 100,001 characters"):
        warnings(save(f"id,text\n1,Good\n2,{'a' * (MAX_CHARACTERS + 1)}\n"))


def test_a_huge_line_is_refused(save):
    with pytest.raises(ValueError, match="line 2: longer than the limit of 10,000,000"):
        read(save(f"id,text\n1,{'a' * 10_000_000}\n"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_read_text_decodes_and_evens_out_line_ends(save, encoding):
    assert read_text(save("It’s a café.\r\nYes.\r".encode(encoding))) == "It’s a café.\nYes.\n"
