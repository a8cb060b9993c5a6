"""Made-up groups whose answer is known."""

import numpy as np
import pytest
from report_samples import overview_of, result, said
from scipy.stats import binomtest

from spacy_absa.findings.group_gaps import find_rating_gaps, find_weak_points
from spacy_absa.findings.significance import wilson


def reviews(shop, size, *verdicts):
    """Each verdict is a statement and how many of the reviews make it, one each."""
    parts = [words for words, count in verdicts for _ in range(count)]
    return [result(words, shop=shop) for words in parts + ["Hi"] * (size - len(parts))]


def judged(results):
    overview = overview_of(results, by="shop")
    return [
        (overview.summary.groups.names[each.gap.group], each.series.subject.name, each.side)
        for each in overview.evidence.standouts
        if each.series.subject.kind != "all" or each.measure == "rating"
    ]


@pytest.mark.parametrize("words, name", [("Packed", "Crowds"), ("Too crowded", "too crowded")])
def test_what_people_mention_only_to_complain_is_a_weak_point(words, name):
    bad, good = said(words, "-", "Crowds"), said("Lively", "+", "Crowds")
    results = reviews("Club", 100, (bad, 26), (good, 3))
    results += reviews("Bar", 1000, (bad, 25), (good, 3))
    assert judged(results) == [("Club", name, "negative")]


@pytest.mark.parametrize("complaints", [3, 6])
def test_a_pizza_chain_does_not_stand_out_for_being_about_pizza(complaints):
    bad, good = said("A soggy [pizza]", "-", "Pizza"), said("Fine [pizza]", "+", "Pizza")
    results = reviews("Chain", 200, (bad, 15 * complaints), (good, 15 * (10 - complaints)))
    results += reviews("Cafe", 1000, (bad, 5 * complaints), (good, 5 * (10 - complaints)))
    assert judged(results) == []


def test_a_pizza_chain_with_worse_pizza_does():
    bad, good = said("A soggy [pizza]", "-", "Pizza"), said("Fine [pizza]", "+", "Pizza")
    results = reviews("Chain", 200, (bad, 90), (good, 60))
    results += reviews("Cafe", 1000, (bad, 10), (good, 40))
    assert sorted(judged(results)) == [
        ("Cafe", "Pizza", "positive"),
        ("Chain", "soggy pizza", "negative"),
    ]
    worse = [s.gap for s in overview_of(results, by="shop").evidence.standouts if s.gap.group == 1]
    assert (0.6, 0.2) in [(gap.inside, gap.outside) for gap in worse if gap.among_mentions]


def test_a_dish_that_only_one_shop_sells_is_not_compared():
    bad, good = said("A soggy [pizza]", "-", "Pizza"), said("Fine [pizza]", "+", "Pizza")
    assert judged(reviews("Chain", 100, (bad, 15), (good, 4)) + reviews("Cafe", 500)) == []


def test_stars_are_compared():
    usual = {"A": [5, 4, 4, 2], "B": [5, 4, 3, 3], "C": [4, 4, 4, 3], "Low": [1, 2, 4, 3]}
    results = [
        result("Hi", shop=shop, stars=each) for shop, stars in usual.items() for each in stars * 8
    ]
    assert judged(results) == [("Low", "anything", "negative")]


def test_chance_and_longer_reviews_seldom_give_a_standout():
    generator, false = np.random.default_rng(0), np.zeros(2)
    for _ in range(40):
        groups = generator.integers(0, 12, 1200)
        lengths = generator.integers(1, 5, 1200) * (1 + 2 * (groups == 0))
        complaints = generator.random((20, 1200)) < 1 - 0.97**lengths
        stars = generator.choice([0.2, 0.8, 1], 1200, p=[0.1, 0.2, 0.7])
        false += [
            bool(find_weak_points(complaints, np.zeros_like(complaints), groups, lengths)),
            bool(find_rating_gaps(stars, groups)),
        ]
    assert false.max() <= 3


@pytest.mark.parametrize("count, total", [(0, 4), (3, 3), (120, 300)])
def test_the_interval_is_that_of_scipy(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert wilson(count, total) == pytest.approx(expected, abs=1e-4)
