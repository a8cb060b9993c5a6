import numpy as np
import pytest
from report_samples import numbered, result, said
from scipy.stats import binomtest

from spacy_absa.findings.changes import find_changes, find_standouts
from spacy_absa.findings.evidence import ALL, Evidence
from spacy_absa.findings.scope import Options
from spacy_absa.findings.significance import wilson
from spacy_absa.findings.summary import summarise


def evidence_of(results):
    summary = summarise(numbered(results), Options(by="shop"))

    def named(findings):
        return [
            (
                "all" if each["group"] == ALL else summary.groups.names[each["group"]],
                summary.rows[each["row"]].name,
                "talk" if each["label"] is None else summary.labels[each["label"]],
                *[summary.periods.labels[each["since"]] for _ in range("since" in each)],
            )
            for each in findings
        ]

    evidence = Evidence(summary)
    return named(evidence.changes(0)), named(evidence.standouts(0)), evidence.enough_history()


@pytest.mark.parametrize("count, total", [(0, 4), (3, 3), (120, 300)])
def test_the_interval_is_that_of_scipy(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert wilson(count, total) == pytest.approx(expected, abs=1e-4)


def test_chance_alone_seldom_gives_a_finding():
    generator, sizes = np.random.default_rng(0), np.full(12, 100)
    trials = [generator.binomial(sizes, 0.08, (60, 12)) for _ in range(40)]
    assert sum(bool(find_changes(counts, sizes)) for counts in trials) <= 4
    assert sum(bool(find_standouts(counts, sizes)) for counts in trials) <= 4


def test_a_rise_spread_over_many_topics_is_found_and_dated_in_one_shop_of_fifty():
    results = [
        result(
            said("Bad", "-", f"Topic {n}") if n < (9 if shop == 7 and month > 5 else 3) else "Hi",
            shop=shop,
            date=f"2025-{month}-1",
        )
        for shop in range(50)
        for month in range(1, 11)
        for n in range(10)
    ]
    results.append(result("Hi", shop="new", date="2025-10-1"))
    changes, _, enough = evidence_of(results)
    assert [each for each in changes if each[1] == "anything"] == [
        ("7", "anything", "negative", "Jun 2025")
    ]
    assert enough == [True] * 51 + [False]


def test_the_share_of_all_reviews_is_tested_too():
    results = [
        result(
            said("Bad", "-") if n < (38 if month < 4 else 87) else "Hi",
            shop=1,
            date=f"2025-{month}",
        )
        for month in range(1, 7)
        for n in range(100)
    ]
    assert evidence_of(results)[0] == [("all", "anything", "negative", "Apr 2025")]


def test_a_speciality_is_talked_about_more_and_not_judged_worse():
    def reviews(shop, topic, complaints, mentions):
        sides = ["-"] * complaints + ["+"] * (mentions - complaints)
        return [result(said("Words", side, topic), shop=shop) for side in sides]

    pizzeria = reviews("Pizzeria", "Pizza", 60, 200) + reviews("Pizzeria", "Staff", 10, 80)
    cafe = reviews("Cafe", "Pizza", 6, 20) + reviews("Cafe", "Staff", 50, 80)
    standouts = evidence_of(pizzeria + cafe + reviews("Cafe", "Tea", 14, 180))[1]
    assert [each for each in standouts if each[2] == "negative"] == [("Cafe", "Staff", "negative")]
    assert ("Pizzeria", "Pizza", "talk") in standouts
