"""A page or a CSV for sharing holds counts, and names that we or the user wrote."""

import re
from html import unescape

from report_samples import hotel_year, make_report, read_csv, result, said

from spacy_absa.findings.by_column import read_groups


def shared(folder, results, **options):
    """The page's words, and everything in both files."""
    page = make_report(folder, results, no_text=True, csv=folder / "r.csv", **options)
    html = page.read_text("utf-8")
    words = unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", html, flags=re.S))
    return " ".join(words.split()), html + (folder / "r.csv").read_text("utf-8-sig")


def test_it_has_the_answers_and_no_word_of_a_review(tmp_path):
    named = said("[Priya] was {snooty} and slow", "-", "Service"), said("[Tomasz] sang", "+")
    results = hotel_year() + [result(*named, branch_name="Harbour", date="ask Priya")] * 30
    words, held = shared(tmp_path, results, by="branch_name", ignore=["Tomasz", "Quenby"])
    assert not re.search(
        "Priya|snooty|Tomasz|Quenby|Wi-Fi|and slow|in room|Not worth|<script", held
    )
    assert "rude staff 120 24% of reviews -2.0" in words
    assert "unnamed problem under Internet new since Jul 2025 90" in words
    assert "Lakeside 240 reviews, rated 4.5 of 5" in words
    rows = {row["aspect"]: row for row in read_csv(tmp_path / "r.csv")}
    assert (rows["Service"]["negative"], rows["rude staff"]["kind"]) == ("150", "problem")


def test_no_figure_gives_one_review_away(tmp_path):
    def with_stray(**fields):
        stray = result(said("Damp", "-", "Cellar"), **{"stars": 1, "date": "2026-01-09"} | fields)
        return shared(tmp_path, [*hotel_year(), stray], by="branch_name")

    words, held = with_stray(branch_name="Annex")
    assert not re.search(r"Annex|Cellar|9 Jan|row \d", held)
    assert "Jan 2026: few reviews" in held and "(smaller groups) 241 reviews" in words
    assert with_stray(branch_name="Attic", date="2026-01-20")[1] == held


def test_a_verdict_of_a_few_is_neither_shown_nor_left_to_subtraction(tmp_path):
    results = [result(said("Lovely", "+", "Garden"), id=n) for n in range(7)]
    words, _ = shared(tmp_path, [*results, result(said("Weedy", "-", "Garden"), id=7)])
    assert "Negative Positive Garden over 7 few 7" in words
    (row,) = read_csv(tmp_path / "r.csv")
    figures = {name: cell for name, cell in row.items() if cell}
    assert figures == {"aspect": "Garden", "positive": "7", "kind": "topic"}


def test_a_few_reviews_give_only_their_number(tmp_path):
    results = [result(said("Damp", "-", "Cellar"), stars=2, date="01/02/2025", who="Ann")] * 2
    words, held = shared(tmp_path, results, by="who")
    assert "2 reviews" in words and "What to fix first Nothing specific" in words
    assert not re.search("Ann|Cellar|01/02|rated", held)


def test_small_groups_are_pooled_and_the_pool_is_not_small():
    groups = read_groups(["A"] * 30 + ["B"] * 12 + ["C"] * 9 + ["D"], least=10)
    assert groups.names == ["A", "B", "(smaller groups)"]
    assert read_groups(["A"] * 30 + ["B"] * 12 + ["C"], least=10).names == ["A", "(smaller groups)"]
