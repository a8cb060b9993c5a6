import io
import re
from datetime import datetime
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt
from table_samples import GRID, RECORDS, TEXTS, as_zip, column, opened, records

DAY = datetime(2025, 1, 1)
MERGED = [["branch", "text"], ["North", TEXTS[0]], [None, TEXTS[1]], ["South", TEXTS[2]]]


def xlsx(*merged, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(data := io.BytesIO())
    return data.getvalue()


def merged_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for line, row in enumerate(MERGED):
        for place, value in enumerate(row):
            if value:
                sheet.write(line, place, value)
    sheet.merge(1, 2, 0, 0)
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(*rows):
    """LibreOffice fills a styled sheet to its edges with repeats."""
    rest = '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
    body = "".join(f"<table:table-row>{row}{rest}" for row in rows)
    body += f'<table:table-row table:number-rows-repeated="1048000">{rest}'
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "manifest")
    )
    sheet = f'<table:table table:name="a">{body}</table:table>'
    return as_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f"{sheet}</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_cell(text):
    attributes = 'office:value-type="string"'
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


@pytest.mark.parametrize("make", [lambda: xlsx("A2:A3", a=MERGED), merged_xls])
def test_a_merged_cell_counts_for_each_of_its_rows(save, make):
    path = save(make(), "book")
    assert column(path, "branch") == ["North", "North", "South"]
    assert column(path, "text") == TEXTS


def test_a_merged_text_is_read_once(save):
    path = save(xlsx("B2:B3", a=[["tag", "text"], ["bed", TEXTS[0]], ["bath", None]]), "a.xlsx")
    assert column(path, "text") == [TEXTS[0], None]


@pytest.mark.parametrize(
    ("top", "merged"),
    [
        ([["Guest feedback"], ["id", "text"]], ["A1:B1"]),
        ([["id", "text"], []], ["A1:A2", "B1:B2"]),
        ([["Guest", "text"], ["id"]], ["B1:B2"]),
    ],
)
def test_merged_titles_and_headers(save, top, merged):
    assert records(save(xlsx(*merged, a=top + GRID[1:]), "a.xlsx")) == RECORDS


def test_ods_keeps_spaces_and_line_breaks(save):
    text = 'a <text:s text:c="2"/>b &amp; <text:span>c</text:span></text:p><text:p>d'
    assert column(save(ods(ods_cell("text"), ods_cell(text)), "a.ods"), "text") == ["a   b & c\nd"]


def test_strict_ooxml(save):
    def strict(part):
        usual = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
        part = re.sub(usual, rb"purl.oclc.org/ooxml/\1", part)
        return part.replace(b't="n"><v>45658</v>', b't="d"><v>2025-01-01</v>')

    with ZipFile(io.BytesIO(xlsx(a=[["day", "text"], [DAY, "Good"]]))) as book:
        parts = {name: strict(book.read(name)) for name in book.namelist()}
    assert b't="d"' in parts["xl/worksheets/sheet1.xml"]
    assert records(save(as_zip(parts), "a.xlsx")) == [{"day": DAY, "text": "Good"}]


def test_an_error_value_is_an_empty_cell(save):
    path = save(xlsx(a=[["id", "text"], [1, "#NAME?"]]), "a.xlsx")
    assert column(path, "text") == [None]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Sheet1", [["Metric", "Value"], ["Number of reviews this month", 3]]),
        ("Sheet1", [["Branch", "Reviews"], ["North", 2], ["South", 1]]),
        ("Sheet1", [["Topic", "Comment"], ["Rooms", "Scores were up on last year."]]),
        ("Summary", [["Topic", "Comment"], *[["Rooms", "Scores were up on last year."]] * 5]),
        ("Info", [["Field", "Comment"], *[["id", "The number of the review"]] * 2]),
        ("Sheet1", []),
    ],
)
def test_a_summary_before_the_data_is_passed_over(save, name, rows):
    path = save(xlsx(**{name: rows, "Sheet2": GRID}), "a.xlsx")
    assert records(path) == RECORDS
    assert bool(opened(path).notes) == bool(rows)
