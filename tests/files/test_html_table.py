import pytest
from table_samples import TEXTS, column, records

HEAD = "<tr><th>id</th><th>text</th></tr>"
BODY = "".join(f"<tr><td>1</td><td>{text}</td></tr>" for text in TEXTS)
TABLE = f"<table>{HEAD}{BODY}</table>"
PAGES = {
    "bare": TABLE,
    "in a div": f"\n<style>.t {{mso-number-format: 0}}</style><div>{TABLE}</div>",
    "after words": f"Guest feedback<br>{TABLE}",
    "in a layout table": f"<table><tr><td><table><tr><td>Menu</table>{TABLE}</td></tr></table>",
    "no end tags": "<html>" + TABLE.replace("</td>", "").replace("</table>", "") + "</html>",
    "no row in the head": f"<table><thead><th>id</th><th>text</th></thead>{BODY}</table>",
    "from Excel": (
        "<html><head><!--[if gte mso 9]><xml><x:Name>a</x:Name></xml><![endif]--></head>"
        f"<TABLE><caption>May</caption>{HEAD}{BODY}"
        "<![if supportMisalignedColumns]><tr><td></td><td></td></tr><![endif]></TABLE></html>"
    ).encode("utf-16"),
    "tabs": "id\ttext\n" + "".join(f"1\t{text}\n" for text in TEXTS),
}


@pytest.mark.parametrize("name", PAGES)
def test_what_web_sites_save_as_xls(save, name):
    assert records(save(PAGES[name], "a.xls")) == [{"id": "1", "text": text} for text in TEXTS]


def test_cells_are_read_as_a_browser_shows_them(save):
    rows = "<tr><td rowspan=2>7<td>I <3 <b>fish</b>\n  &amp; chips<br>Yes<tr><td>Good"
    assert records(save(f"<table>{HEAD}{rows}</table>", "a.xls")) == [
        {"id": "7", "text": "I <3 fish & chips\nYes"},
        {"id": "7", "text": "Good"},
    ]


def test_excel_2003_xml(save):
    book = (
        '<?xml version="1.0"?><Workbook><Styles><Style ss:ID="a"/></Styles><Worksheet ss:Name="a">'
        "<Table><Row><Cell><Data>id</Data></Cell><Cell><Data>text</Data></Cell></Row><Row>"
        '<Cell ss:Index="2"><Data>a&#10;b</Data><Comment><Data>Note</Data></Comment></Cell>'
        "</Row></Table></Worksheet></Workbook>"
    )
    assert column(save(book, "a.xls"), "text") == ["a\nb"]


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (TABLE[:-30], "cut short"),
        ("<html><p>Please sign in.</p></html>", "no table"),
        (f"MIME-Version: 1.0\r\n\r\n{TABLE}", "web archive"),
    ],
)
def test_a_page_without_a_whole_table_is_refused(save, page, message):
    with pytest.raises(ValueError, match=message):
        records(save(page, "a.xls"))
