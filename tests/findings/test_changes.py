"""Made-up histories whose answer is known."""

import random
from datetime import date, timedelta

import numpy as np
import pytest
from report_samples import overview_of, result, said

from spacy_absa.findings.periods import cut_periods
from spacy_absa.findings.shifts import find_shifts, find_volume_shift
from spacy_absa.findings.timeline import Timeline
from spacy_absa.report.stories import tell_change

START = date(2025, 1, 1)
CRASH, PRAISE = said("It crashes.", "-", "Bugs"), said("Nice art.", "+", "Art")


def history(review, days=360, per_day=4, seed=0):
    """`review` gives the parts and the fields of one, from its day and a roll of the dice."""
    dice, results = random.Random(seed), []
    for day in range(days):
        for _ in range(per_day(day) if callable(per_day) else per_day):
            parts, fields = review(day, dice.random)
            results.append(result(*parts, date=str(START + timedelta(day)), **fields))
    return results


def news(results, **options):
    return [(n.title, n.story.trend, n.story.when) for n in overview_of(results, **options).news()]


def everything(results, **options):
    overview = overview_of(results, **options)
    return [tell_change(each, overview.summary) for each in overview.evidence.changes()]


def crashing(chance):
    return lambda day, roll: ([PRAISE, *[CRASH] * (roll() < chance(day))], {})


@pytest.mark.parametrize("first", [0, 40, 200])
def test_a_week_of_complaints_is_a_spike_and_no_fall(first):
    results = history(crashing(lambda day: 0.73 if first <= day < first + 7 else 0.2), per_day=8)
    overview = overview_of(results)
    assert sorted((each.title, each.story.trend) for each in overview.news()) == [
        ("Complaints", "spike"),
        ("crashes on launch", "spike"),
    ]
    for each in overview.changes:
        start, end = (day - START.toordinal() for day in (each.shift.start, each.shift.end))
        assert abs(start - first) <= 2 and abs(end - first - 7) <= 2


def test_a_recent_spike_is_not_hidden_by_an_older_step():
    results = history(crashing(lambda day: 0.6 if day < 120 or 300 <= day < 307 else 0.1))
    trends = [trend for title, trend, _ in news(results) if title == "crashes on launch"]
    assert trends == ["spike", "down"]


def test_a_rare_new_problem_is_found():
    found = news(history(crashing(lambda day: 0.1 * (day >= 334))))
    assert ("crashes on launch", "new", "since Dec 2025") in found


def test_a_topic_that_people_mention_only_to_complain_rises():
    def review(day, roll):
        return [said("Noisy.", "-", "Noise") if roll() < (0.14, 0.52)[day > 180] else PRAISE], {}

    assert ("Complaints about Noise", "up", "since Jul 2025") in news(history(review))


def test_longer_reviews_are_no_rise():
    def review(day, roll):
        sentences = 1 + int(roll() * (4, 8)[day > 180])
        return [CRASH if roll() < 0.25 else PRAISE for _ in range(sentences)], {}

    results = history(review, per_day=8)
    assert news(results) == []
    assert "as reviews grew longer" in str(everything(results)[0])


def test_a_shift_between_groups_is_no_change():
    def review(day, roll):
        bad = roll() < (0.2, 0.8)[day > 180]
        complains = roll() < (0.1, 0.7)[bad]
        return [CRASH if complains else PRAISE], {"shop": bad, "stars": 1 if complains else 5}

    results = history(review)
    assert news(results, by="shop") == []
    assert all("which shop" in str(each) for each in everything(results, by="shop"))
    assert news(results)[0] == ("Stars", "down", "since Jul 2025")


def test_falling_stars_lead_with_their_cause_and_bad_news_comes_before_good():
    def review(day, roll):
        late = day > 180
        crashes, rude = roll() < (0.1, 0.5)[late], roll() < (0.2, 0)[late]
        parts = [CRASH] * crashes + [said("Rather rude.", "-", "Staff")] * rude
        # More of them praise as well, which is no good news.
        parts += [PRAISE if roll() < (0.3, 0.9)[late] else "We came."]
        return parts, {"stars": 1 if crashes else 4}

    found = overview_of(history(review)).news()
    assert (found[0].title, found[0].story.trend) == ("Stars", "down")
    assert found[0].drivers == ["crashes on launch"]
    assert [each.side for each in found] == sorted(each.side for each in found)
    assert [each.title for each in found if each.side > 0] == ["rude staff"]


def test_one_shop_of_thirty_is_named_and_has_its_own_time_unit():
    def shop(name, fall, days, per_day):
        def review(day, roll):
            return ["Hi"], {"shop": name, "stars": 1 if roll() < 0.2 + fall * (day > 40) else 5}

        return history(review, days, per_day, seed=name)

    results = [each for name in range(30) for each in shop(name, 0, 360, lambda day: day % 3 == 0)]
    overview = overview_of(results + shop("new", 0.6, 80, 2), by="shop")
    assert [each.title for each in overview.news()] == ["Stars (new)"]
    assert [overview.summary.periods[group].unit for group in (-1, 30)] == ["month", "week"]


def test_a_problem_that_is_new_in_one_shop_of_twenty_is_named():
    def review(day, roll):
        shop = int(20 * roll())
        crashes = roll() < (0.9 if shop == 7 and day >= 334 else 0.05)
        return [CRASH if crashes else said("Dull.", "-", "Art")], {"shop": shop}

    found = news(history(review, per_day=12), by="shop")
    assert [each[:2] for each in found if "crashes" in each[0]] == [("crashes on launch (7)", "up")]


def test_a_flood_of_reviews_is_found():
    results = history(lambda day, roll: (["Hi"], {}), per_day=lambda day: 2 + 8 * (59 <= day < 90))
    (story,) = everything(results)
    assert (story.title, story.trend, story.when) == ("Number of reviews", "spike", "in Mar 2025")


def test_a_steady_history_gives_nothing():
    def review(day, roll):
        parts = [said(f"Word {n}.", "-+"[roll() < 0.6], f"Topic {n}") for n in range(8)]
        parts = [part for part in (*parts, CRASH) if roll() < 0.3] or ["Hi"]
        return parts, {"shop": int(5 * roll()), "stars": 1 + int(5 * roll() ** 0.4)}

    overview = overview_of(history(review), by="shop")
    assert (overview.evidence.changes(), overview.evidence.standouts) == ([], [])


def test_chance_alone_seldom_gives_a_change():
    generator, false = np.random.default_rng(0), np.zeros(3)
    for _ in range(60):
        days = np.sort(generator.integers(0, 365, 800)) + START.toordinal()
        lengths = generator.integers(1, 9, 800)
        timeline = Timeline(days, lengths, generator.integers(0, 4, 800), cut_periods(days))
        flags = generator.random((40, 800)) < np.linspace(0.002, 0.1, 40)[:, None] * lengths
        stars = generator.choice([0.2, 0.8, 1], (1, 800), p=[0.1, 0.2, 0.7])
        false += [
            bool(find_shifts(timeline, flags, np.ones(40))),
            bool(find_shifts(timeline, stars, -np.ones(1))),
            bool(find_volume_shift(timeline)),
        ]
    assert false.max() <= 3
