import json

import pytest
from report_samples import hotel_year, known_points, make_report, read_csv, result, said, save
from typer.testing import CliRunner

from spacy_absa import read_results
from spacy_absa.cli import app
from spacy_absa.report import check_report_options

FIRST_RELEASE = {
    "row": 1,
    "text": "We came by car. The bed was awful.",
    "fields": {"branch": "Harbour"},
    "aspects": [
        {"text": "bed", "start": 20, "end": 23, "polarity": "negative", "confidence": 0.9}
        | {"opinions": [{"text": "awful", "start": 28, "end": 33}]}
    ],
}


def report(results, *flags):
    outputs = ["-o", results.with_suffix(".html"), "--csv", results.with_suffix(".csv")]
    with known_points():
        return CliRunner().invoke(app, ["report", *map(str, [results, *outputs, *flags])])


def test_the_command_writes_page_csv_and_summary(tmp_path):
    run = report(save(tmp_path / "r.jsonl", hotel_year()), "--by", "BRANCH_NAME")
    printed = " ".join(run.stdout.split())
    assert printed.startswith(
        "480 reviews, rated 4.4 of 5 What to fix first reviews share cost "
        'rude staff 120 25% -2.0 "The Staff were rude." '
        'Wi-Fi was slow 60 13% -1.0 new since Jul 2025 "The Wi-Fi was slow" '
        "Requests reviews share cost add a sauna 24 5% unclear"
    )
    assert "Stars (Harbour): down, from 4.5 to 4.0 stars since Jul 2025 Led by Wi-Fi" in printed
    assert "Dates are from the column 'date'." in run.stderr
    assert (tmp_path / "r.html").read_text("utf-8").startswith("<!doctype html>")
    rows = {row["aspect"]: row for row in read_csv(tmp_path / "r.csv")}
    assert [(name, row["kind"]) for name, row in rows.items()][:5] == [
        ("rude staff", "problem"),
        ("Wi-Fi was slow", "problem"),
        ("add a sauna", "request"),
        ("Other complaints", "rest"),
        ("kind staff", "strength"),
    ]
    wifi = [rows["Wi-Fi was slow"][name] for name in ("topic", "trend", "quote")]
    assert wifi == ["Internet", "new since Jul 2025", "The Wi-Fi was slow"]
    figures = ["reviews", "negative", "negative_share", "negative_low", "negative_words", "kind"]
    assert [rows["staff"][name] for name in figures] == [
        "480",
        "120",
        "0.25",
        "0.213",
        "rude",
        "aspect",
    ]
    assert (rows["Service"]["includes"], rows["Service"]["rating_difference"]) == ("staff", "-2.0")
    assert rows["Value"]["negative_words"] == "not worth it"


def test_flags_that_leave_things_out(tmp_path):
    flags = [
        "--ignore",
        "service",
        "--ignore",
        "wifi",
        "--min-confidence",
        "0.7",
        "--ignore",
        "sauna",
    ]
    assert report(save(tmp_path / "r.jsonl", hotel_year()), *flags).exit_code == 0
    rows = [(row["aspect"], row["reviews"]) for row in read_csv(tmp_path / "r.csv")]
    assert rows == [("Value", "24"), ("price", "24")]


def test_results_of_the_first_release_give_its_columns_and_rows(tmp_path):
    (tmp_path / "r.jsonl").write_text(json.dumps(FIRST_RELEASE))
    run = report(tmp_path / "r.jsonl", "--by", "branch", "--month-first", "--title", "Beds")
    assert (
        "Nothing specific that 2 reviews share" in run.stdout and "own with --topics" in run.stderr
    )
    (row,) = read_csv(tmp_path / "r.csv")
    ends = ["", "_share", "_low", "_high", "_words"]
    verdicts = [label + end for label in ("negative", "positive") for end in ends]
    assert list(row) == [
        "aspect",
        "reviews",
        *verdicts,
        "includes",
        "kind",
        "topic",
        "trend",
        "quote",
    ]
    assert (row["aspect"], row["negative_words"]) == ("bed", "awful")


def test_an_unfinished_run_is_refused(tmp_path):
    run = report(save(tmp_path / "r.jsonl.partial", hotel_year()[:5]))
    assert "unfinished run" in str(run.exception)


def test_csv_keeps_formulas_as_text_and_negation_with_its_word(tmp_path):
    make_report(tmp_path, [result(said("[=1+1] was not very {good}", "-"))], csv=tmp_path / "r.csv")
    (row,) = read_csv(tmp_path / "r.csv")
    assert (row["aspect"], row["negative_words"]) == ("'=1+1", "not good")


def test_the_terminal_gets_no_control_characters(tmp_path):
    results = [result(said("[bed\x1bc] {\x07bad}", "-", "A\x1bc"))] * 2
    run = report(save(tmp_path / "r.jsonl", results))
    assert "A c" in run.stdout and run.output.replace("\n", "").isprintable()


def test_a_notebook_gets_tables_in_which_text_stays_text(tmp_path):
    results = [result(said("It crashes <svg onload=alert(1)>", "-", "Bugs"))] * 2
    with known_points():
        view = read_results(save(tmp_path / "r.jsonl", results))._repr_html_()
    assert "<b>crashes on launch</b>" in view and "&lt;svg" in view and "<svg" not in view


def test_results_with_no_text_are_refused(tmp_path):
    with pytest.raises(ValueError, match="no reviews with text"):
        make_report(tmp_path, [result(" ")])
    assert not (tmp_path / "r.html").exists()


@pytest.mark.parametrize(
    "output, options, message",
    [
        ("r.html", {"date": "branch"}, "`date`: .* holds no dates .* such as 'Harbour'"),
        ("r.html", {"rating": "branch"}, "`rating`: .* holds no ratings.* such as 'Harbour'"),
        ("results", {}, "overwrite the input"),
    ],
)
def test_options_that_do_not_fit_the_results_are_refused(tmp_path, output, options, message):
    results = read_results(save(tmp_path / "results", [result("Hi", branch="Harbour")]))
    with pytest.raises(ValueError, match=message):
        results.report(tmp_path / output, **options)


@pytest.mark.parametrize(
    "output, options, message",
    [
        ("r.html", {"by": "shop"}, "`by`: there is no column 'shop', only 'branch'"),
        ("r.html", {"rating": "stars"}, "`rating`: there is no column 'stars'"),
        ("r.html", {"min_confidence": 80}, "from 0 to 1"),
        ("r.html", {"ignore": [" "]}, "`ignore` takes the name"),
        ("r.html", {"topics": {}}, "no topics"),
        ("r.html", {"bye": "branch"}, "no option `bye`"),
        ("r.pdf", {}, "must end in .html"),
        ("nowhere/r.html", {}, "no folder"),
    ],
)
def test_options_are_checked_before_any_review_is_read(tmp_path, output, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        check_report_options(["branch"], path=tmp_path / output, **options)
