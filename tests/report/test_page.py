"""The page, in a real browser."""

import gzip
import io
import random
import re
from base64 import b64decode
from contextlib import contextmanager

import pytest
from pypdf import PdfReader
from report_samples import hotel_year, make_report, read_csv, result, said

from scripts.browser import launch, open_page
from spacy_absa.report import page as page_module

MARKUP = "</script><script>alert(1)</script><svg onload=alert(2)><!--\"'&#=+%41"
DESKTOP, PHONE = 1200, 360


@pytest.fixture(scope="module")
def browser():
    with launch() as browser:
        yield browser


@contextmanager
def opened(browser, path, width=DESKTOP):
    with open_page(browser, path, width) as page:
        page.wait_for_selector("main")
        yield page


@pytest.fixture(scope="module")
def hotel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    return make_report(folder, hotel_year(), by="branch_name", csv=folder / "r.csv")


@pytest.fixture
def page(browser, hotel):
    with opened(browser, hotel) as page:
        yield page


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def names(page):
    return texts(page, ".opener")


def focused(page):
    return page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent")


def download(page, selector):
    with page.expect_download() as started:
        page.click(selector)
    return read_csv(started.value.path())


def printed(page):
    pages = PdfReader(io.BytesIO(page.pdf())).pages
    return " ".join(" ".join(each.extract_text() for each in pages).split())


def test_the_page_says_what_to_fix_what_it_costs_what_changed_and_where(page):
    assert texts(page, "#totals") == ["480 reviews · 1 Jan 2025 to 20 Dec 2025 · rated 4.4 of 5"]
    assert texts(page, ".lead.negative li")[0] == "Internet slow 60 of 60 reviews 100% (94–100%)"
    assert texts(page, ".lead.positive .name") == ["Service", "Value"]
    assert texts(page, "#costs tbody tr")[0] == "Service 120 25% −2.00 −2.00 to −2.00 −0.50"
    assert "association" in page.inner_text("#costs")
    assert texts(page, ".changes h4")[0].startswith("Complaints about Internet")
    assert texts(page, ".changes h4 + p")[0] == "From 0% of reviews to 25% since Jul 2025."
    assert texts(page, ".mix") == []
    assert texts(page, ".group-changes h4") == ["Harbour: complaints ▲ up"]
    assert texts(page, ".group-changes h4 + p") == ["From 30% of reviews to 65% since Jul 2025."]
    assert page.inner_text("#groups h2") == "By branch name"
    assert texts(page, ".standouts.negative li") == ["Harbour · all its reviews 48% against 30%"]
    assert texts(page, ".talk li")[0] == "Harbour · Internet 25% against 0%"
    assert texts(page, ".matrix tbody tr")[1].startswith("Lakeside 30% 72 of 240 25% 60 of 240")


def test_every_figure_opens_as_many_reviews_as_it_counts(page):
    page.click(".opener >> text=Service")
    figures = page.evaluate(
        """() => [...document.querySelectorAll("main .figure")].map((figure, place) => {
            const column = figure.closest(".columns");
            if (column && place % 7) return null;
            figure.click();
            const count = document.querySelector("#list .top .quiet").textContent;
            const counts = [...document.querySelectorAll("#list .switcher button")];
            document.querySelector("#list .close").click();
            const shown = column ? figure.ariaLabel.split(",")[1] : figure.textContent;
            return [shown, parseInt(count), counts[0].textContent];
        }).filter(Boolean)"""
    )
    assert len(figures) > 60
    for shown, count, of_all in figures:
        if counts := re.findall(r"(?<![\d.])\d+(?![\d.%])", shown):
            assert int(counts[0]) == count, shown
        else:
            assert count or shown == "0%", shown
        if len(counts) == 2 and "%" in shown and not shown.startswith(" "):
            assert of_all == f"All {counts[1]}", shown


def test_a_list_has_every_review_whole_and_marked(page):
    page.click(".lead.negative .count .figure")
    assert texts(page, "#list h2, #list .top > p") == ["Complaints about Internet", "60 reviews"]
    assert texts(page, "#list li")[0] == (
        "Harbour · 20 Dec 2025 · rated 2 of 5 · row 479 "
        "The Staff were rude. The Wi-Fi was slow in room 20. Internet: complaint"
    )
    assert texts(page, "#list mark") == ["The Wi-Fi was slow"] * 20
    sources = texts(page, "#list cite")
    for _ in range(2):
        page.click("#list >> text=Next")
        sources += texts(page, "#list cite")
    assert (len(set(sources)), focused(page)) == (60, "Next")
    rows = download(page, "#list .save")
    assert len(rows) == 60 and rows[0] == {
        **{"row": "479", "date": "2025-12-20", "branch name": "Harbour", "rating": "2"},
        **{"polarity": "negative", "topic": "Internet", "aspect": "Wi-Fi"},
        "statement": "The Wi-Fi was slow",
        "text": "The Staff were rude. The Wi-Fi was slow in room 20.",
    }
    page.keyboard.press("Escape")
    page.wait_for_url(re.compile(r"html$"))
    assert focused(page) == "60"


def test_a_topic_opens_to_aspects_phrases_trend_and_quotes(page):
    page.press(".opener >> text=Value", "Enter")
    assert focused(page) == "Value"
    assert texts(page, ".details .chips li") == ["not worth it 24", "price 24", "fair 24"]
    assert texts(page, ".details .negative mark") == ["Not worth it."] * 3
    assert page.locator(".details .chart").count() == 2
    page.keyboard.press("Enter")
    assert (texts(page, ".details"), focused(page)) == ([], "Value")


def test_a_link_a_reload_and_back_show_the_same(page):
    def shown():
        page.wait_for_selector("main")
        values = [page.input_value(f"#{name}") for name in ("group", "confidence", "search")]
        return page.url, page.inner_text("body"), values

    steps = [shown()]
    for step in (
        lambda: page.select_option("#group", label="Lakeside"),
        lambda: page.select_option("#confidence", label="70% or more"),
        lambda: page.click("#table thead >> text=Complaints"),
        lambda: page.click(".opener >> text=Value"),
        lambda: page.locator("#search").press_sequentially("fair"),
        lambda: page.click("#found .figure"),
    ):
        step()
        steps.append(shown())
    assert len({url for url, *_ in steps}) == 7
    assert texts(page, "#totals")[0].startswith("240 reviews of Lakeside")
    assert texts(page, ".row")[0] == "Valuetopic 12 0 0% 12 100%"
    page.reload()
    assert shown() == steps.pop()
    for earlier in reversed(steps):
        page.go_back()
        page.wait_for_url(earlier[0])
        assert shown() == earlier


def test_a_damaged_address_shows_the_whole_report(page):
    before = page.inner_text("main")
    page.evaluate("location.hash = 'group=__proto__&confidence=x&sort=%&open=1&page=-1&reviews=2'")
    page.reload()
    page.wait_for_selector("main")
    assert page.inner_text("main") == before


def test_a_column_sorts_by_the_number_shown(page):
    page.click("#table thead >> text=Complaints")
    assert (names(page), focused(page)) == (["Service", "Internet", "Value"], "Complaints")
    page.keyboard.press("Enter")
    assert names(page) == ["Value", "Internet", "Service"]
    page.click("#table .switcher >> text=Aspects")
    page.click("#table thead >> text=Aspect")
    assert names(page) == ["Price", "Staff", "Wi-Fi"]


def test_a_chart_is_read_by_keyboard(page):
    chart = page.locator(".changes .chart").first
    assert texts(chart, ".ticks span:visible") == ["Jan 2025", "Jun 2025", "Dec 2025"]
    chart.locator("[tabindex='0']").focus()
    page.keyboard.press("ArrowLeft")
    assert focused(page) == texts(chart, ".readout")[0] == "Nov 2025: 25%, 10 of 40"
    page.keyboard.press("Enter")
    assert texts(page, "#list .top > p") == ["10 reviews · Nov 2025"]


def test_the_page_and_the_command_give_the_same_csv(page, hotel):
    def values(rows):
        return [{k: re.sub(r"\.0$", "", v).replace("-0", "0") for k, v in r.items()} for r in rows]

    assert values(download(page, "#download")) == values(read_csv(hotel.with_suffix(".csv")))


def test_print_has_what_is_on_screen_and_states_the_filters(page):
    page.select_option("#group", label="Harbour")
    page.click(".opener >> text=Internet")
    paper = printed(page)
    for part in ("Branch name: Harbour", "Top complaints", "Is it changing?", "Usual phrases"):
        assert part in paper
    assert paper.count("was slow") == page.inner_text("main").count("was slow") > 3
    page.click(".lead.negative .count .figure")
    paper = printed(page)
    assert paper.count("was slow") == 20 and "60 reviews · Harbour" in paper
    assert "Top complaints" not in paper


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_nothing_overflows(browser, hotel, width):
    with opened(browser, hotel, width) as page:
        page.click(".opener >> text=Service")
        page.click(".details .all .figure")
        spilling = page.evaluate(
            """[...document.querySelectorAll("html, dialog, .chart, .card:not(.matrix *)")]
            .filter((each) => each.scrollWidth > each.clientWidth + 1)
            .map((each) => each.className)"""
        )
        assert spilling == []


def test_search_finds_whole_words(browser, tmp_path):
    reviews = [
        result("I saw a RAT."),
        result("A fair rate, separately billed. Long, long wait!"),
        result("The wait at the café wasn’t long"),
        result("服务很好 😀", said("[Wi-Fi] is {slow}", "-", "Internet")),
        *(result(said(f"[thing {number}]", "+", "Things")) for number in range(200)),
    ]
    with opened(browser, make_report(tmp_path, reviews)) as page:
        for query, rows, found in [
            ("rat", [1], []),
            ("rat*", [1, 2], []),
            ("long wait", [2, 3], []),
            ('"long wait"', [2], []),
            ("CAFE wasn't", [3], []),
            ("服务", [4], []),
            ("slow", [4], ["Internet", "Wi-Fi"]),
            ("wifi", [], ["Internet", "Wi-Fi"]),
            ("199", [204], ["Things", "Thing 199"]),
            ("(.*", [], []),
        ]:
            page.fill("#search", query)
            assert texts(page, "#found cite") == [f"row {row}" for row in rows], query
            assert names(page) == found, query
        page.fill("#search", "cafe 服务")
        assert texts(page, "#found cite") == []
        page.fill("#search", "rat*")
        assert texts(page, "#found u") == ["RAT", "rate"]


def test_long_lists_say_their_length_and_open_whole(browser, tmp_path):
    reviews = [
        result(
            said("Bad", "-", "Tea") if shop < 12 and month > 1 else "Hi",
            shop=shop,
            date=f"2025-{month}",
        )
        for shop in range(30)
        for month in (1, 6)
        for _ in range(20)
    ]
    with opened(browser, make_report(tmp_path, reviews, by="shop")) as page:
        for part, items, first, whole in [
            (".group-changes", ".change", 3, 12),
            (".standouts.negative", "li", 5, 12),
            (".matrix", "tbody tr", 10, 30),
        ]:
            assert texts(page, f"{part} .cut") == [f"Showing {first} of {whole}. Show all {whole}"]
            page.click(f"{part} .more")
            assert (len(texts(page, f"{part} {items}")), focused(page)) == (whole, "Show fewer")


def test_too_little_to_tell_is_said_and_a_peak_is_not_clipped(browser, tmp_path):
    reviews = [result("Hi", date="2025-01-01", shop="A", stars=5)] * 12
    reviews.append(result(said("Bad", "-", "Tea"), date="2025-06-01", shop="B", stars=1))
    with opened(browser, make_report(tmp_path, reviews, by="shop")) as page:
        assert "only 13 reviews" in page.inner_text("#overview")
        assert "Too little to tell" in page.inner_text("#costs")
        assert "Too little history" in page.inner_text("#trends")
        assert "too few to tell" in page.inner_text("#groups")
        page.click(".opener")
        assert texts(page, ".details .scale span") == ["100%", "50%", "0%"]


def test_a_change_in_who_writes_is_pointed_out(browser, tmp_path):
    sizes = {("Good", 1): 10, ("Bad", 1): 90, ("Good", 6): 90, ("Bad", 6): 10}
    reviews = [
        result(said("Ugh", "-") if shop == "Bad" else "Hi", shop=shop, date=f"2025-{month}")
        for (shop, month), size in sizes.items()
        for _ in range(size)
    ]
    with opened(browser, make_report(tmp_path, reviews, by="shop")) as page:
        assert texts(page, ".overall:first-child p") == [
            "From 90% of reviews to 10% since Jun 2025.",
            "Mostly a shift in which shop the reviews come from.",
        ]


def test_fewer_mentions_are_not_called_a_worse_opinion(browser, tmp_path):
    reviews = [
        result(
            said("Yum", "+", "Soup") if n < (40 if month == 1 else 6) else "Hi",
            date=f"2025-{month}",
        )
        for month in (1, 6)
        for n in range(50)
    ]
    with opened(browser, make_report(tmp_path, reviews)) as page:
        assert texts(page, ".changes .badge") == ["▼ talked about less"]
        assert texts(page, ".changes .small") == ["Of those that mention it, from 100% to 100%."]


def test_users_text_stays_text_and_fits_a_phone(browser, tmp_path):
    long = "w" * 300
    reviews = [
        result(
            "@😀 <b>A</b> &amp; \ud83d </script>",
            said("[=<x-a onclick=alert(3)>] {<svg/onload=alert(4)>}", "-", f"={MARKUP}"),
            said(f"[{long}]", "+", long),
            **{MARKUP: [f"-{MARKUP}", long][n % 2], f"date {MARKUP}": f"0{n % 9 + 1}/02/2025"},
        )
        for n in range(20)
    ]
    with opened(browser, make_report(tmp_path, reviews, by=MARKUP, title=MARKUP), PHONE) as page:
        page.select_option("#group", label=f"-{MARKUP}")
        page.click(".lead.positive .link")
        page.fill("#search", MARKUP)
        assert download(page, "#download")[0]["aspect"] == f"'={MARKUP}"
        page.click(".lead.negative .figure")
        page.reload()
        page.wait_for_selector("#list li")
        assert "<" not in page.url and page.input_value("#search") == MARKUP
        assert page.title() == page.inner_text("h1") == MARKUP
        assert texts(page, "#list h2") == [f"Complaints about ={MARKUP}"]
        assert texts(page, "#list mark b") == ["=<x-a onclick=alert(3)>"] * 10
        assert "ambiguous" in page.inner_text("body > .warning")
        assert page.locator("svg, x-a").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE
        row = download(page, "#list .save")[0]
        assert row["text"].startswith("'@😀 A & ") and row[MARKUP] == f"'-{MARKUP}"


def test_a_page_without_text_holds_no_rare_words(browser, tmp_path):
    reviews = [result(said("Rude [staff]", "-", "Service"), "Call 555-0100.")] * 3
    reviews.append(result(said("[Priya] was {snooty}", "-", "Service")))
    report = make_report(tmp_path, reviews, no_text=True)
    blocks = re.findall(r'type="text/plain">([^<]+)', html := report.read_text("utf-8"))
    held = html + "".join(gzip.decompress(b64decode(block)).decode() for block in blocks)
    assert '"staff"' in held and not re.search("Priya|snooty|555-0100|Rude", held)
    with opened(browser, report) as page:
        page.fill("#search", "staff")
        page.click(".lead.negative .figure")
        assert texts(page, "#list cite") == ["row 1", "row 2", "row 3", "row 4"]
        assert list(download(page, "#list .save")[0]) == ["row", "polarity", "topic", "aspect"]


def test_text_past_the_size_limit_is_left_out_and_said(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(page_module, "MAX_BYTES", 250_000)
    words = random.Random(0)
    reviews = [
        result(said("Bad", "-", "Tea"), words.randbytes(5000).hex(" ", 3), date=f"2025-01-{day}")
        for day in range(1, 29)
    ]
    report = make_report(tmp_path, reviews)
    assert report.stat().st_size <= 250_000
    with opened(browser, report) as page:
        kept = int(re.search(r"latest (\d+) of 28", page.inner_text("body > .warning"))[1])
        page.click(".lead.negative .figure")
        saved = [row["text"] for row in download(page, "#list .save")]
        assert kept and saved == [each["text"] for each in reviews[::-1][:kept]] + [""] * (
            28 - kept
        )


def test_a_survey_shows_its_questions(browser, tmp_path):
    answers = [
        result(said("😀 Good [pay]", "+", "Pay")) | {"row": 1, "column": "likes"},
        result(said("Long [hours]", "-", "Hours")) | {"row": 1, "column": "to_improve"},
    ]
    with opened(browser, make_report(tmp_path, answers)) as page:
        page.click("#totals .figure")
        assert texts(page, "#list .text") == ["Likes 😀 Good pay To improve Long hours"]
        assert texts(page, "#list mark b") == ["pay", "hours"]


def test_reviews_with_no_opinions_and_no_columns(browser, tmp_path):
    with opened(browser, make_report(tmp_path, [result("Hello")])) as page:
        assert page.inner_text(".headline") == "No opinions were found."
        assert page.is_hidden("#costs") and page.is_hidden("#groups")


def test_a_model_with_other_labels_and_no_topics(browser, tmp_path):
    reviews = [result(said("[login]", "bug"), said("[themes]", "wish"))]
    with opened(browser, make_report(tmp_path, reviews)) as page:
        assert texts(page, ".lead h2") == ["Most often bug", "Most often wish"]
        assert texts(page, ".lead .name") == names(page) == ["Login", "Themes"]


def test_a_preview_without_scripts_shows_the_rankings(browser, hotel):
    with open_page(browser, hotel, java_script_enabled=False) as page:
        assert page.is_visible("pre") and "Internet 60 of 60" in texts(page, "pre")[0]
