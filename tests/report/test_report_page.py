import csv
import io

import pytest
from report_samples import hotel_year, result, save

from scripts.browser import launch, open_page
from spacy_absa.cli.report import write_report

MARKUP = "</script><script>alert(1)</script><svg onload=alert(2)><!--\"'&"


@pytest.fixture(scope="module")
def browser():
    with launch() as browser:
        yield browser


def make_report(folder, results, **options):
    write_report(save(folder / "r.jsonl", results), folder / "r.html", **options)
    return folder / "r.html"


@pytest.fixture(scope="module")
def hotel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return make_report(folder, hotel_year(), by="branch", csv=folder / "r.csv")


@pytest.fixture
def page(browser, hotel):
    with open_page(browser, hotel) as page:
        yield page


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def aspects(page):
    return texts(page, ".row th button")


def test_first_screen_answers_the_question(page):
    assert texts(page, ".lead.negative li")[0] == "Wi-Fislow 60 of 60 reviews 100% (94–100%)"
    assert texts(page, ".lead.positive .name") == ["Staff", "Price"]
    assert texts(page, ".change h3") == ["Complaints about Wi-Fi ▲ up"]
    assert texts(page, ".change p") == ["From 0% of all reviews to 25% since Jul 2025."]
    assert texts(page, "#standouts li") == [
        "Harbour: Wi-Fi in 25% of its reviews, against 0% elsewhere"
    ]
    assert texts(page, "#matrix tbody tr")[1].startswith("Lakeside 30% 72 of 240 25% 60 of 240 –")


def test_a_row_opens_to_words_and_marked_quotes(page):
    page.click(".lead.negative li")
    assert texts(page, ".details .words li") == ["slow 60"]
    assert texts(page, ".details mark") == ["Wi-Fi"] * 3
    assert texts(page, ".details blockquote")[0] == (
        "The Wi-Fi was slow in room 20. Harbour · 20 Dec 2025 · row 479"
    )
    page.click("text=More quotes")
    assert len(set(texts(page, ".details blockquote p"))) == 10
    page.keyboard.press("Tab")
    page.press("[aria-expanded=true]", "Enter")
    assert texts(page, ".details") == []


def test_search_and_sorting(page):
    assert aspects(page) == ["Staff", "Wi-Fi", "Price"]
    page.click("#aspects thead >> text=Complaints")
    assert aspects(page) == ["Wi-Fi", "Staff", "Price"]
    page.click("#aspects thead >> text=Aspect")
    assert aspects(page) == ["Price", "Staff", "Wi-Fi"]
    page.click("#aspects thead >> text=Aspect")
    assert aspects(page) == ["Wi-Fi", "Staff", "Price"]
    for query, found in [("WIFI", ["Wi-Fi"]), ("rude", ["Staff"]), ("(", [])]:
        page.fill("#search", query)
        assert aspects(page) == found


def test_filters_count_afresh(page):
    page.select_option("#group", label="Lakeside")
    assert texts(page, ".row") == ["Staff 240 6025% 18075%", "Price 24 1250% 1250%"]
    assert texts(page, ".change") == []
    page.select_option("#confidence", label="70% or more")
    assert texts(page, ".row")[1] == "Price 12 00% 12100%"
    page.click(".row >> text=Price")
    assert texts(page, ".details .words li") == ["fair 12"]
    assert {source.split()[0] for source in texts(page, "cite")} == {"Lakeside"}


def download(page):
    with page.expect_download() as started:
        page.click("#download")
    return parse(started.value.path())


def parse(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC))


def test_the_page_and_the_command_give_the_same_csv(page, hotel):
    assert download(page) == parse(hotel.with_suffix(".csv"))


def test_markup_stays_text_and_fits_a_phone(browser, tmp_path):
    long = "w" * 300
    results = [
        result(
            f"[=<x-a onclick=alert(3)>|-] {{<svg/onload=alert(4)>}} </script> [{long}|+] \ud83d",
            **{MARKUP: [MARKUP, long][number % 2], f"date {MARKUP}": f"0{number % 9 + 1}/02/2025"},
        )
        for number in range(20)
    ]
    report = make_report(tmp_path, results, by=MARKUP, title=MARKUP)
    with open_page(browser, report, width=360) as page:
        page.click(".lead.negative li")
        page.click(".lead.positive li")
        assert page.title() == page.inner_text("h1") == MARKUP
        assert page.inner_text("#comparison h2") == f"By {MARKUP}"
        assert MARKUP in texts(page, "#matrix tbody th")
        assert "<svg onload=alert(2)>" in page.inner_text("#notes")
        assert "ambiguous" in page.inner_text(".warning")
        assert texts(page, ".details mark")[0] == "=<x-a onclick=alert(3)>"
        assert page.locator("svg, x-a").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert download(page)[1][0] == "'=<x-a onclick=alert(3)>"


def test_fewer_mentions_are_not_called_a_worse_opinion(browser, tmp_path):
    results = [
        result(
            "[soup|+]" if number < (40 if month == 1 else 6) else "Hello", date=f"2025-{month}-1"
        )
        for month in (1, 6)
        for number in range(50)
    ]
    with open_page(browser, make_report(tmp_path, results)) as page:
        assert texts(page, ".change .badge.neutral") == ["▼ mentioned less"]
        assert texts(page, ".change .small") == ["Of those that mention it, from 100% to 100%."]


def test_reviews_with_no_aspects_and_no_columns(browser, tmp_path):
    with open_page(browser, make_report(tmp_path, [result("Hello")])) as page:
        assert page.inner_text("#headline") == "No opinions were found."
        assert page.is_hidden("#trends") and page.is_hidden("#comparison")


def test_a_model_with_other_labels(browser, tmp_path):
    report = make_report(tmp_path, [result("[login|bug] and [themes|wish]")])
    with open_page(browser, report) as page:
        assert texts(page, ".lead h2") == ["Most often bug", "Most often wish"]
        assert texts(page, ".lead .name") == ["Login", "Themes"]


def test_a_preview_without_scripts_shows_the_rankings(browser, hotel):
    with open_page(browser, hotel, java_script_enabled=False) as page:
        assert "Wi-Fi 60 of 60" in " ".join(page.inner_text("pre").split())
