"""The page, in a real browser."""

import io
import random
import re
from contextlib import contextmanager

import pytest
from pypdf import PdfReader
from report_samples import hotel_year, make_report, read_csv, result, said

from benchmarks.browser import launch, open_page
from spacy_absa.report import page as page_module

MARKUP = "</script><script>alert(1)</script><svg onload=alert(2)><!--\"'&#=+%41"
DESKTOP, PHONE = 1280, 320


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
    return started.value.suggested_filename, read_csv(started.value.path())


def printed(page):
    return [
        " ".join(each.extract_text().split()) for each in PdfReader(io.BytesIO(page.pdf())).pages
    ]


def top_of(page, selector):
    return page.locator(selector).first.bounding_box()["y"]


def test_the_first_screen_says_what_to_fix_and_what_is_new(page):
    assert texts(page, "#totals, #headline") == [
        "480 reviews · 1 Jan 2025 to 20 Dec 2025 · rated 4.4 of 5",
        "44% of reviews have a complaint. Rude staff is the commonest problem and the "
        "costliest, at 0.50 stars overall.",
    ]
    assert texts(page, "#fix li") == [
        "Rude staff 120 25% of reviews −2.0 stars each −0.50 overall The Staff were rude.",
        "Wi-Fi was slow ▲ new 60 13% of reviews −1.0 stars each −0.13 overall The Wi-Fi was slow",
        "Other complaints 24 5% of reviews no clear cost",
    ]
    assert texts(page, "#news li")[:2] == [
        "Wi-Fi was slow ▲ new From 0% to 25% of reviews since Jul 2025.",
        "Harbour: stars ▼ down From 4.5 to 4.0 stars since Jul 2025. Led by Wi-Fi was slow.",
    ]
    assert top_of(page, "#others") < 720
    assert texts(page, "#others .name") == ["Add a sauna", "Kind staff"]
    assert texts(page, "#trends h3")[::2] == ["Average rating", "Number of reviews"]


def test_order_and_bars_follow_the_same_number(browser, tmp_path):
    kinds = [("It crashes", 1, 20), ("Too crowded", 4, 40), ("Hi", 5, 40)]
    reviews = [
        result(said(words, "-0"[stars == 5], "Bugs"), stars=stars)
        for words, stars, size in kinds
        for _ in range(size)
    ]

    def bars():
        widths = [each.bounding_box()["width"] for each in page.locator("#fix .fill").all()]
        return texts(page, "#fix .name"), round(widths[1] / widths[0], 2)

    with opened(browser, make_report(tmp_path, reviews)) as page:
        assert "launch is the costliest problem, at 0.80 stars" in page.inner_text("#headline")
        assert bars() == (["Too crowded", "Crashes on launch"], 0.5)
        page.click("text=By cost")
        assert bars() == (["Crashes on launch", "Too crowded"], 0.5)
        assert texts(page, "#fix .cost b") == ["−0.80", "−0.40"]


def test_a_group_is_set_beside_all_others(page):
    assert texts(page, ".standouts.negative li")[0] == (
        "Harbour · Wi-Fi was slow 25% of reviews, against 0%"
    )
    page.click(".matrix >> text=Harbour")
    assert texts(page, ".matrix tbody tr") == [
        "Harbour 240 4.3 ▼ 53% 25% 25% 5% 5%",
        "All others 240 4.5 35% 25% 0% 5% 5%",
    ]
    assert "0% elsewhere" in page.inner_text("#fix")


def test_every_figure_opens_the_reviews_that_it_counts(page):
    page.click(".opener >> text=Service")
    # Chromium limits how fast the address may change.
    page.evaluate("history.pushState = () => {}")
    figures = page.evaluate(
        """() => [...document.querySelectorAll("main .figure:not(.link)")].map((figure, place) => {
            const column = figure.closest(".columns");
            if (column && place % 7) return null;
            figure.click();
            const count = document.querySelector("#list .top .quiet").textContent;
            document.querySelector("#list .close").click();
            const shown = column ? figure.ariaLabel.split(/[,:]/).at(-1) : figure.textContent;
            return [shown, parseInt(count)];
        }).filter(Boolean)"""
    )
    assert len(figures) > 60
    for shown, count in figures:
        if counts := re.findall(r"(?<![\d.])\d+(?![\d.%])", shown):
            assert int(counts[0]) == count, shown
        else:
            assert count or shown == "0%", shown
    page.click("#news li:first-child p .figure >> nth=1")
    assert texts(page, "#list .top > p") == ["60 reviews · 1 Jul 2025 to 20 Dec 2025"]


def test_a_list_has_every_review_whole_and_marked(page):
    page.click("#fix >> text=60")
    assert texts(page, "#list h2, #list .top > p") == ["Wi-Fi was slow", "60 reviews"]
    page.focus("#list .close")
    page.keyboard.press("PageDown")
    page.wait_for_function("() => document.querySelector('.reviews').scrollTop > 200")
    assert texts(page, "#list li")[0] == (
        "Harbour · 20 Dec 2025 · rated 2 of 5 · row 479 "
        "The Staff were rude. The Wi-Fi was slow in room 20. Wi-Fi was slow: complaint"
    )
    assert texts(page, "#list mark") == ["The Wi-Fi was slow"] * 20
    sources = texts(page, "#list cite")
    for _ in range(2):
        page.click("#list >> text=Next")
        sources += texts(page, "#list cite")
    assert (len(set(sources)), focused(page)) == (60, "Next")
    name, rows = download(page, "#list .save")
    assert (name, len(rows)) == ("wi-fi-was-slow.csv", 60) and rows[0] == {
        **{"row": "479", "date": "2025-12-20", "branch name": "Harbour", "rating": "2"},
        **{"polarity": "negative", "point": "Wi-Fi was slow", "topic": "Internet"},
        "aspect": "Wi-Fi",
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
    assert texts(page, ".details .negative q") == ["Not worth it."] * 3
    assert page.locator(".details .chart").count() == 2
    page.keyboard.press("Enter")
    assert (texts(page, ".details"), focused(page)) == ([], "Value")
    page.click(".opener >> text=Service")
    assert texts(page, ".details .chips li")[0] == "rude staff 120"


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
        lambda: (page.locator("#search").press_sequentially("fair"), page.keyboard.press("Tab")),
        lambda: page.click("#news .figure"),
    ):
        step()
        steps.append(shown())
    assert len({url for url, *_ in steps}) == 7
    assert texts(page, "#totals")[0].startswith("12 reviews of Lakeside with “fair”")
    page.reload()
    assert shown() == steps.pop()
    for earlier in reversed(steps):
        page.go_back()
        page.wait_for_url(earlier[0])
        assert shown() == earlier


def test_a_link_lands_on_its_open_row_and_a_reload_stays_where_it_was(page):
    page.click(".opener >> text=Service")
    link = page.url
    page.evaluate("scrollTo(0, 700)")
    page.reload()
    page.wait_for_selector("main")
    assert page.evaluate("scrollY") == 700
    other = page.context.new_page()
    other.goto(link)
    other.wait_for_selector("main")
    assert 0 <= top_of(other, ".row.open") < 300


def test_the_search_is_near_the_start_and_typing_seldom_changes_the_address(page):
    page.evaluate(
        """() => { window.calls = 0; for (const name of ["pushState", "replaceState"]) {
            const own = history[name].bind(history);
            history[name] = (...given) => (calls++, own(...given)); } }"""
    )
    for _ in range(3):
        page.keyboard.press("Tab")
    page.keyboard.type("the staff were rude in room twenty")
    page.wait_for_url(re.compile("twenty"))
    assert page.evaluate("calls") < 10


def test_an_unknown_group_is_pointed_out(page):
    page.evaluate("location.hash = 'group=Hilltop'")
    assert "no branch name “Hilltop”" in page.wait_for_selector("#unknown").inner_text()
    page.select_option("#group", label="Harbour")
    assert page.is_hidden("#unknown")


def test_a_damaged_address_shows_the_whole_report(page):
    before = page.inner_text("main")
    page.evaluate("location.hash = 'group=__proto__&confidence=x&sort=%&open=1&page=-1&reviews=2'")
    page.reload()
    page.wait_for_selector("main")
    assert page.inner_text("main") == before


def test_a_column_sorts_by_the_number_shown(page):
    page.click("#table thead >> text=Complaints")
    assert (names(page), focused(page)) == (["Service", "Internet", "Value", "Rooms"], "Complaints")
    page.keyboard.press("Enter")
    assert names(page) == ["Rooms", "Value", "Internet", "Service"]
    page.click("#table .switcher >> text=Aspects")
    page.click("#table thead >> text=Aspect")
    assert names(page) == ["Price", "Sauna", "Staff", "Wi-Fi"]


def test_a_chart_is_read_by_keyboard(page):
    chart = page.locator("#trends .chart").nth(1)
    assert texts(chart, ".ticks span:visible") == ["Jan 2025", "Jun 2025", "Dec 2025"]
    chart.locator("[tabindex='0']").focus()
    page.keyboard.press("ArrowLeft")
    assert focused(page) == texts(chart, ".readout")[0] == "Nov 2025: 53%, 21 of 40"
    page.keyboard.press("Enter")
    assert texts(page, "#list .top > p") == ["21 reviews · 1 Nov 2025 to 30 Nov 2025"]


def test_a_download_has_what_is_on_screen_as_the_command_writes_it(page, hotel):
    def values(rows):
        return [{k: re.sub(r"\.0$", "", v).replace("-0", "0") for k, v in r.items()} for r in rows]

    written = values(read_csv(hotel.with_suffix(".csv")))
    for part, kinds in [("#fix", ("problem", "rest")), ("#table", ("topic",))]:
        saved = values(download(page, f"{part} .save")[1])
        assert saved == [row for row in written if row["kind"] in kinds]
    page.select_option("#group", label="Harbour")
    page.fill("#search", "room")
    name, rows = download(page, "#table .save")
    assert name == "topics_harbour_saying-room.csv"
    assert [(row["aspect"], row["negative"]) for row in rows] == [
        ("Service", "18"),
        ("Internet", "60"),
    ]


def test_print_has_what_is_on_screen_and_states_the_filters(page):
    page.select_option("#group", label="Harbour")
    page.click(".opener >> text=Internet")
    paper = " ".join(printed(page))
    for part in ("Branch name: Harbour", "What to fix first", "What is new", "Usual phrases"):
        assert part in paper.replace("ﬁ", "fi")
    page.click("#fix >> text=Wi-Fi was slow")
    paper = " ".join(printed(page))
    assert paper.count("in room") == 20 and "60 reviews · Harbour" in paper
    assert "What is new" not in paper


def test_a_printed_table_has_its_headings_on_each_page(browser, tmp_path):
    reviews = [result(said(f"[thing {number}]", "+")) for number in range(150)]
    with opened(browser, make_report(tmp_path, reviews)) as page:
        for _ in range(3):
            page.click("#table .more")
        sheets = [each for each in printed(page) if "Thing" in each]
        assert len(sheets) > 1 and all("Reviews Balance Complaints" in each for each in sheets)


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_nothing_overflows_and_no_word_is_cut(browser, hotel, width):
    with opened(browser, hotel, width) as page:
        page.click(".opener >> text=Service")
        page.click(".details .all .figure")
        faults = page.evaluate(
            """() => {
            const faults = [...document.querySelectorAll("html, body :not(.matrix *, .chart *)")]
                .filter((each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
                .map((each) => each.className || each.tagName);
            const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
            for (const range = new Range(); texts.nextNode();) {
                for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
                    range.setStart(texts.currentNode, word.index);
                    range.setEnd(texts.currentNode, word.index + word[0].length);
                    const lines = new Set([...range.getClientRects()].map((box) => box.y));
                    if (lines.size > 1) faults.push(word[0]);
                }
            }
            return faults; }"""
        )
        assert faults == []


def test_a_search_filters_every_figure(page):
    page.fill("#search", "rooms")
    assert texts(page, "#totals")[0].startswith("60 reviews with “rooms” · 11 Jul 2025")
    assert texts(page, "#fix .name, #fix .count b") == ["Wi-Fi was slow", "60", "Rude staff", "18"]
    assert texts(page, ".row")[0].startswith("Service 60 18 30%")
    assert [row.split()[:2] for row in texts(page, ".matrix tbody tr")][0] == ["Harbour", "60"]
    assert texts(page, ".badge, .cost") == []


def test_search_finds_whole_words(browser, tmp_path):
    reviews = [
        result("I saw a RAT."),
        result("A fair rate, separately billed. Long,  long  wait!"),
        result("The wait at the café wasn’t long. Wait for the dishes"),
        result(
            "服务很好 😀 Two rats, so long.Then wait", said("[Wi-Fi] is {slow}", "-", "Internet")
        ),
        result("Dead batteries (and a dish)"),
    ]
    with opened(browser, make_report(tmp_path, reviews)) as page:
        for query, rows in [
            ("rat", [1, 4]),
            ("rats", [1, 4]),
            ("rat*", [1, 2, 4]),
            ("(rat?)", [1, 4]),
            ("battery. dishes,", [5]),
            ("long wait", [2, 3, 4]),
            ('"long wait"', [2]),
            ("CAFE wasn't", [3]),
            ("服务", [4]),
            ("wifi", [4]),
            ("(.*", []),
            ("cafe 服务", []),
        ]:
            page.fill("#search", query)
            assert texts(page, "#news cite") == [f"row {row}" for row in rows], query
        page.fill("#search", "rat")
        assert texts(page, "#news u") == ["RAT", "rats"]


def test_long_lists_open_whole(browser, tmp_path):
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
        assert texts(page, ".matrix tbody tr")[-1] == "All others 960 13% 13%"
        for part, items, first, whole in [("#news", "li", 4, 14), (".matrix", "tbody tr", 7, 31)]:
            assert len(texts(page, f"{part} {items}")) == first
            page.click(f"{part} .more")
            assert (len(texts(page, f"{part} {items}")), focused(page)) == (whole, "Show fewer")


def test_too_little_to_tell_is_said_and_a_peak_is_not_clipped(browser, tmp_path):
    reviews = [result("Hi", date="2025-01-01", shop="A", stars=5)] * 11
    reviews += [result(said("Bad", "-", "Tea"), date="2025-06-01", shop="B", stars=1)] * 2
    reviews.append(result(said("Bad", "-", "Toast"), date="2025-06-01", shop="B", stars=1))
    with opened(browser, make_report(tmp_path, reviews, by="shop")) as page:
        assert "Too few reviews to find specific problems" in page.inner_text("#fix")
        assert texts(page, "#fix .name") == ["Tea"]
        assert "Too little history" in page.inner_text("#news")
        assert "too few to tell" in page.inner_text("#groups")
        page.click(".opener >> text=Tea")
        assert texts(page, ".details .scale span") == ["80%", "40%", "0%"]


def test_a_change_in_who_writes_is_pointed_out_and_is_no_news(browser, tmp_path):
    sizes = {("Good", 1): 10, ("Bad", 1): 90, ("Good", 6): 90, ("Bad", 6): 10}
    reviews = [
        result(said("Ugh", "-") if shop == "Bad" else "Hi", shop=shop, date=f"2025-{month}")
        for (shop, month), size in sizes.items()
        for _ in range(size)
    ]
    with opened(browser, make_report(tmp_path, reviews, by="shop")) as page:
        assert texts(page, "#trends p")[0] == (
            "From 90% to 10% of reviews since Jun 2025, but mostly from a shift in which shop they "
            "come from."
        )
        assert texts(page, "#news li") == []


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
        page.fill("#search", MARKUP)
        assert page.input_value("#search") in page.inner_text("#headline")
        page.fill("#search", "<svg/onload=alert(4)>")
        page.select_option("#group", label=f"-{MARKUP}")
        assert download(page, "#fix .save")[1][0]["aspect"] == f"'={MARKUP}"
        page.click("#fix .figure")
        page.reload()
        page.wait_for_selector("#list li")
        assert "<" not in page.url
        assert page.title() == page.inner_text("h1") == MARKUP
        assert texts(page, "#list h2") == [f"Complaints about ={MARKUP}"]
        assert texts(page, "#list mark b") == ["=<x-a onclick=alert(3)>"] * 10
        assert "ambiguous" in page.inner_text("body > .warning")
        assert page.locator("svg, x-a").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE
        row = download(page, "#list .save")[1][0]
        assert row["text"].startswith("'@😀 A & ") and row[MARKUP] == f"'-{MARKUP}"
    shared = make_report(tmp_path, reviews, by=MARKUP, title=MARKUP, no_text=True)
    with opened(browser, shared, PHONE) as page:
        assert f"={MARKUP}" in page.inner_text("main") and page.locator("svg, script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE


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
        page.click("#fix .figure")
        saved = [row["text"] for row in download(page, "#list .save")[1]]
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
        assert page.is_hidden("#trends") and page.is_hidden("#groups")


def test_a_model_with_other_labels_and_no_topics(browser, tmp_path):
    reviews = [result(said("[login]", "bug"), said("[themes]", "wish"))] * 2
    with opened(browser, make_report(tmp_path, reviews)) as page:
        assert texts(page, ".lead h2") == ["Most often bug", "Most often wish"]
        assert texts(page, ".lead .name") == names(page) == ["Login", "Themes"]


def test_a_preview_without_scripts_shows_the_rankings(browser, hotel):
    with open_page(browser, hotel, java_script_enabled=False) as page:
        assert page.is_visible("pre") and "rude staff 120 25%" in texts(page, "pre")[0]
