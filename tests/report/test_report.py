import csv
import random
from datetime import date, timedelta

import numpy as np
import pytest
from report_samples import hotel_year, result, save
from typer.testing import CliRunner

from spacy_absa.cli import app
from spacy_absa.cli.report import write_report
from spacy_absa.report import page
from spacy_absa.report.columns import read_groups
from spacy_absa.report.dates import read_dates
from spacy_absa.report.findings import find_changes, find_standouts
from spacy_absa.report.options import Options
from spacy_absa.report.periods import cut_periods
from spacy_absa.report.quotes import ASPECT, OPINION, PLAIN, excerpt
from spacy_absa.report.rows import ranked
from spacy_absa.report.saved import read_saved
from spacy_absa.report.statistics import fisher, wilson
from spacy_absa.report.summary import summarise
from spacy_absa.text.spellings import spelling_keys


@pytest.fixture
def summary_of():
    return lambda results, **options: summarise(results, Options(**options))


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["aspect"]: row for row in csv.DictReader(file)}


def test_command_writes_page_csv_and_brief(tmp_path):
    results = save(tmp_path / "r.jsonl", hotel_year())
    html, table = tmp_path / "r.html", tmp_path / "r.csv"
    options = ["-o", str(html), "--csv", str(table), "--by", "BRANCH"]
    run = CliRunner().invoke(app, ["report", str(results), *options])
    assert run.exit_code == 0
    assert "Wi-Fi 60 of 60 100% (94-100%) slow" in " ".join(run.stdout.split())
    assert "Dates are from the column 'date'." in run.stderr
    assert html.read_text("utf-8").startswith("<!doctype html>")
    staff = read_csv(table)["staff"]
    figures = ["reviews", "negative", "negative_share", "negative_low", "negative_words"]
    assert [staff[name] for name in figures] == ["480", "120", "0.25", "0.213", "rude"]


def test_an_unfinished_run_is_refused(tmp_path):
    results = save(tmp_path / "r.jsonl.partial", hotel_year()[:5])
    run = CliRunner().invoke(app, ["report", str(results), "-o", str(tmp_path / "r.html")])
    assert "unfinished run" in str(run.exception)


def test_three_mentions_do_not_outrank_three_hundred(summary_of):
    results = [result("[lift|-]")] * 3 + [result("[bed|-]")] * 120 + [result("[bed|+]")] * 180
    assert [row.name for row in ranked(summary_of(results).rows, "negative")] == ["bed", "lift"]


def test_a_much_loved_aspect_does_not_lead_the_complaints(summary_of):
    results = [result("[food|+]")] * 270 + [result("[food|-]")] * 30 + [result("[noise|-]")] * 25
    assert ranked(summary_of(results).rows, "negative")[0].name == "noise"


def test_a_review_counts_once_for_each_verdict(summary_of):
    (row,) = summary_of([result("[Price|-], [prices|-], [price|+]")]).rows
    assert (row.name, row.total, row.count("negative"), row.count("positive")) == ("price", 1, 1, 1)


@pytest.mark.parametrize(
    "spellings",
    [
        ["price", "Prices", "PRICE", "the price"],
        ["wifi", "Wi-Fi", "wi fi"],
        ["battery", "batteries"],
        ["dish", "dishes"],
        ["knife", "knives"],
        ["flavor", "flavours"],
        ["decor", "décor"],
    ],
)
def test_spellings_are_one(spellings):
    assert len(set(spelling_keys(spellings).values())) == 1


def test_different_things_stay_apart():
    words = ["glass", "gloss", "bus", "bun", "C++", "C#", "tour", "tor", "!", "?"]
    assert len(set(spelling_keys(words).values())) == len(words)


def test_statistics_match_known_values():
    assert wilson(3, 3) == pytest.approx((0.4385, 1), abs=1e-4)
    assert wilson(120, 300) == pytest.approx((0.3462, 0.4564), abs=1e-4)
    # Of the 70 ways to choose four cups of eight, 17 get three or four right.
    assert fisher(3, 4, 1, 4) == fisher(1, 4, 3, 4) == pytest.approx(2 * 17 / 70)


def test_chance_alone_seldom_gives_a_finding():
    generator, sizes = np.random.default_rng(0), np.full(12, 100)
    trials = [generator.binomial(sizes, 0.08, (30, 2, 12)) for _ in range(40)]
    assert sum(bool(find_changes(counts, sizes)) for counts in trials) <= 4
    assert sum(bool(find_standouts(counts, sizes, counts.sum(1))) for counts in trials) <= 4


def test_a_speciality_comes_after_a_real_difference():
    # Row 0 is sold only by group 0. Row 1 is mentioned as often in both groups.
    counts, mentions = np.array([[[60, 0]], [[10, 40]]]), np.array([[150, 0], [80, 80]])
    found = find_standouts(counts, np.array([200, 200]), mentions)
    assert [(finding.row, finding.part) for finding in found] == [(1, 1), (0, 0)]


@pytest.mark.parametrize(
    "value",
    [
        *["2024-03-25", "2024/3/25", "2024-03-25T23:30:00-08:00", "2024-03-25 09:05:00 UTC"],
        *["25/03/2024", "3/25/2024 15:54", "3/25/24 3:54 PM", "25.03.2024", "25-Mar-24"],
        *["25 March 2024", "March 25th, 2024", "Mon, 25 Mar 2024 10:00:00 GMT"],
        *["Mon Mar 25 10:00:00 +0000 2024", "Reviewed in Canada on March 25, 2024"],
        *["20240325", 20240325, 45376, "45376.5", 1711360000, "1711360000000", 1711360000.0],
    ],
)
def test_spellings_of_a_date(value):
    dates = read_dates([value])
    assert (dates.days, dates.doubt) == ([date(2024, 3, 25)], None)


@pytest.mark.parametrize("value", ["2024-03", "March 2024", "Mar-24", "03/2024"])
def test_a_month_is_its_first_day(value):
    assert read_dates([value]).days == [date(2024, 3, 1)]


@pytest.mark.parametrize(
    "value", ["3 weeks ago", "March 25", "10:30", "5", "n/a", "31/02/2024", "1900-01-01", "9" * 400]
)
def test_what_is_no_date_is_not_guessed(value):
    dates = read_dates([value, None, " "])
    assert (dates.days, dates.unread) == ([None] * 3, [value])


def test_order_of_day_and_month():
    settled = read_dates(["01/02/2024", "25/02/2024"])
    assert (settled.days[0], settled.doubt) == (date(2024, 2, 1), None)
    guessed = read_dates(["01/02/2024"])
    assert guessed.days == [date(2024, 1, 2)]
    assert "ambiguous" in guessed.doubt and "--day-first" in guessed.doubt
    told = read_dates(["01/02/2024"], day_first=True)
    assert (told.days, told.doubt) == ([date(2024, 2, 1)], None)
    assert "both orders" in read_dates(["01/02/2024", "25/02/2024", "02/25/2024"]).doubt


def test_a_stray_date_does_not_flatten_the_chart():
    days = [date(2025, 1, 1) + timedelta(number) for number in range(365)]
    periods = cut_periods([*days, date(1999, 1, 1), None])
    assert (periods.unit, len(periods.labels)) == ("month", 12)
    assert periods.labels[0] == "Jan 2025 and earlier"
    assert periods.of_review[-3:].tolist() == [11, 0, 12]


def test_groups_merge_case_and_gather_the_smallest():
    groups = read_groups(["Shop 10", "shop  10", "Shop 10", "Shop 2", None, "", 5, 5.0])
    assert groups.names == ["5", "Shop 2", "Shop 10", "(blank)"]
    assert groups.of_review.tolist() == [2, 2, 2, 1, 3, 3, 0, 0]
    many = read_groups(range(130))
    assert (many.names[-1], (many.of_review == 100).sum()) == ("(all others)", 30)


def test_what_is_left_out_is_said(summary_of):
    results = [result("[bed|+]", Date=day) for day in ("2025-01-01", "2025-02-01", "soon")]
    summary = summary_of([*results, result(" ") | {"warning": "line 5: too many cells"}])
    assert summary.warnings == ["Trends leave out 1 review with no readable date, such as 'soon'."]
    assert "1 row with no text" in summary.notes[1] and "1 broken row" in summary.notes[2]


def test_a_column_named_like_a_date_must_hold_dates(summary_of):
    assert summary_of([result("[bed|+]", time="12 minutes")]).periods.labels == []


def quote_of(marked):
    each = result(marked)
    aspect = each["aspects"][0]
    opinions = [(opinion["start"], opinion["end"]) for opinion in aspect["opinions"]]
    return excerpt(each["text"], (aspect["start"], aspect["end"]), opinions)


def test_a_quote_is_the_sentence_without_html():
    assert quote_of("Hi 😀.<br />Mr. Li's <b>[fish &amp; chips|+]</b> were\t{hot}! Bye.") == [
        ("Mr. Li's ", PLAIN),
        ("fish & chips", ASPECT),
        (" were ", PLAIN),
        ("hot", OPINION),
        ("!", PLAIN),
    ]


def test_a_long_sentence_is_cut_between_words():
    text = "".join(run for run, _ in quote_of("and so " * 99 + "[bed|+]" + " and so" * 99))
    assert len(text) < 240 and text[0] == text[-1] == "…"
    assert set(text.strip("…").split()) == {"and", "so", "bed"}


def test_a_quote_always_marks_its_aspect():
    generator = random.Random(0)
    pieces = ["word", " ", ". ", "\n", "<br>", "&amp;", "<i>", "😀", "é", "x" * 150]
    for _ in range(300):
        before, after = ("".join(generator.choices(pieces, k=8)) for _ in range(2))
        runs = quote_of(f"{before}[bed|+]{after}")
        assert [run for run, kind in runs if kind == ASPECT] == ["bed"]


def test_csv_keeps_formulas_as_text_and_negation_with_its_word(tmp_path):
    results = save(tmp_path / "r.jsonl", [result("[=1+1|-] was not very {good}")])
    write_report(results, tmp_path / "r.html", csv=tmp_path / "r.csv")
    assert read_csv(tmp_path / "r.csv")["'=1+1"]["negative_words"] == "not good"


def test_terminal_gets_no_control_characters(tmp_path, capsys):
    write_report(
        save(tmp_path / "r.jsonl", [result("[bed\x1bc|-] {\x07bad}")]), tmp_path / "r.html"
    )
    assert capsys.readouterr().err.replace("\n", "").isprintable()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_results_saved_by_a_windows_shell(tmp_path, encoding):
    path = save(tmp_path / "r.jsonl", [result("[café|+]")], encoding)
    assert summarise(read_saved(path), Options()).rows[0].name == "café"


def test_the_page_is_bounded_and_the_csv_is_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MAX_ROWS", 10)
    monkeypatch.setattr(page, "QUOTE_BYTES", 500)
    results = [result(f"[thing {number}|+] is the subject here") for number in range(25)]
    write_report(save(tmp_path / "r.jsonl", results), tmp_path / "r.html", csv=tmp_path / "r.csv")
    html = (tmp_path / "r.html").read_text("utf-8")
    assert "leaves out the 15 rarest aspects" in html
    assert 0 < html.count("is the subject here") < 10
    assert len(read_csv(tmp_path / "r.csv")) == 25


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "no reviews with text"),
        ("branch,review\nA,Good\n", "line 1: not a result .it is not JSON"),
        ('{"text": "a", "aspects": []}\n{"text": "a", "asp', "line 2: .* cut short"),
        ('{"text": "Good"}', "it has no 'aspects'"),
        ("[1]", "wrong type"),
        ('{"text": "ab", "aspects": [{"text": "x", "start": 0, "end": 1}]}', "not at characters"),
    ],
)
def test_bad_results_are_refused(tmp_path, content, message):
    (tmp_path / "r.jsonl").write_text(content)
    with pytest.raises(ValueError, match=message):
        write_report(tmp_path / "r.jsonl", tmp_path / "r.html")
    assert not (tmp_path / "r.html").exists()


@pytest.mark.parametrize(
    "output, options, message",
    [
        ("r.html", {"by": "shop"}, "`by`: there is no column 'shop', only 'branch'"),
        ("r.html", {"date": "branch"}, "holds no dates .* such as 'Harbour'"),
        ("r.pdf", {}, "must end in .html"),
        ("nowhere/r.html", {}, "no folder"),
        ("results", {}, "overwrite the input"),
    ],
)
def test_bad_options_are_refused(tmp_path, output, options, message):
    results = save(tmp_path / "results", [result("[bed|+]", branch="Harbour")])
    with pytest.raises(ValueError, match=message):
        write_report(results, tmp_path / output, **options)
