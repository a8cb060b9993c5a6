import pytest
from report_samples import overview_of, result, said, summary_of

from spacy_absa.findings.by_column import read_groups
from spacy_absa.findings.wording import as_words
from spacy_absa.text.spellings import spelling_keys


def complaints(results, **options):
    return [line.subject.name for line in overview_of(results, **options).rankings()[0].lines]


def about(topic, polarity, reviews, words="Words"):
    return [result(said(words, polarity, topic))] * reviews


def test_the_order_is_by_reviews_and_one_review_is_not_ranked():
    results = about("Lift", "-", 3) + about("Bed", "-", 12) + about("Bed", "+", 180)
    assert complaints(results + about("Tea", "-", 1)) == ["Bed", "Lift"]


def test_the_costliest_is_listed_even_if_it_is_not_among_the_commonest():
    results = [
        result(said("Words", "-", f"Topic {n % 6}"), stars=5 - n % 5 // 4) for n in range(90)
    ]
    results += [result(said("Words", "-", "Data loss"), stars=1), result("Hi", stars=5)] * 10
    assert complaints(results) == [*(f"Topic {n}" for n in range(5)), "Data loss"]


def test_verdicts_on_the_whole_and_on_no_topic_do_not_lead():
    results = about("Overall", "-", 50) + about(None, "-", 40) + about("Noise", "-", 5)
    assert complaints(results) == ["Noise"]
    assert "Too few reviews" in overview_of(results).rankings()[0].remark


def test_problems_lead_across_topics_with_requests_apart():
    results = about("Bugs", "-", 3, "It crashes") + about(None, "-", 2, "More crashes")
    results += about("Rooms", "-", 9, "Add a sauna") + about("Food", "-", 30)
    results += about("Staff", "+", 4, "So kind")
    rankings = overview_of(results).rankings()
    assert [(r.heading, r.lines[0].subject.name, r.lines[0].reviews) for r in rankings] == [
        ("What to fix first", "crashes on launch", 5),
        ("Requests", "add a sauna", 9),
        ("What people like", "kind staff", 4),
    ]
    assert rankings[0].lines[0].subject.topic == "Bugs"
    assert complaints(results, ignore="Crashes on launch") == ["Food", "Rooms"]


def test_a_complaint_is_not_quoted_by_words_that_may_be_praise():
    mixed = result(said("Lovely [game], though it crashes now and then", "-"), stars=2)
    mixed["statements"].append(mixed["statements"][0] | {"polarity": "positive"})
    results = [
        mixed,
        result(said("It never crashes, not even on my old phone", "-", None, 0.6), stars=2),
        result(said("No crashes at all since the last update", "-"), stars=5),
        result("Lovely.", said("It crashes whenever I start it up", "-"), "Superb art.", stars=1),
    ]
    assert overview_of(results).rankings()[0].lines[0].quote == "It crashes whenever I start it up"


def test_a_review_counts_once_for_each_verdict():
    sides = [("[Price]", "-"), ("[prices]", "-"), ("[price]", "+"), ("A rip-off", "-")]
    _, topic, aspect = summary_of([result(*(said(*each, "Value") for each in sides))]).subjects
    assert (topic.name, topic.includes, aspect.name) == ("Value", ["price"], "price")
    for row in (topic, aspect):
        assert (row.total, row.counts) == (1, {"negative": 1, "positive": 1})


def test_the_answers_of_one_row_are_one_review():
    answers = [
        result(said("Good [pay]", "+", "Pay")) | {"row": 1, "column": "Pros"},
        result(said("Late [pay]", "-", "Pay")) | {"row": 1, "column": "Cons"},
    ]
    summary = summary_of(answers)
    assert (summary.reviews.texts, summary.topics[0].total) == (["Good pay\nLate pay"], 1)
    assert summary.reviews.statements[1].aspect_span == (14, 17)


def test_ignoring_and_least_confidence():
    results = [
        result(said("[Rooms]", "-", "Comfort"), said("[bed]", "-", "Comfort", 0.7)),
        result(said("[tea]", "-", "Food"), said("[noise]", "-", "Noise")),
    ]
    summary = summary_of(results, ignore=["room", "FOOD", "pool"], min_confidence=0.8)
    assert [row.name for row in summary.subjects[1:]] == ["Noise", "noise"]
    assert summary.remarks.notes == [
        "The counts leave out 2 statements, by choice.",
        "The counts leave out 1 statement with a confidence under 80%.",
    ]
    assert summary.remarks.asides == [
        "Ignored 'room', 'FOOD'.",
        "Nothing was left out for 'pool': nothing here is so named.",
    ]


def test_texts_that_the_model_could_not_read_are_left_out():
    english, german = about("Bed", "+", 1)[0], about("Tea", "-", 1)[0] | {"language": "de"}
    summary = summary_of([english, german, german])
    assert (len(summary.reviews), [row.name for row in summary.topics]) == (1, ["Bed"])
    assert "leave out 2 texts not in English (de 2)" in summary.remarks.warnings[0]
    assert complaints([english, *[german | {"multilingual": True}] * 2]) == ["Tea"]
    with pytest.raises(ValueError, match="None of these reviews is in English"):
        summary_of([german])


def test_saved_statements_are_placed_under_other_topics(tmp_path):
    results = [
        result(
            said("The [waiters] were {rude}", "-", "Old"), said("Far too expensive", "-", "Old")
        ),
        result(said("Lovely [manager]", "+")),
    ]
    (tmp_path / "t.txt").write_text("Staff: waiter, manager\nPrice: cost\nParking", "utf-16")
    topics = summary_of(results, topics=tmp_path / "t.txt").topics
    assert [(row.name, row.total) for row in topics] == [("Staff", 2), ("Price", 1), ("Parking", 0)]
    assert topics[0].includes == ["manager", "waiters"]


def test_what_is_left_out_is_said():
    columns = [("2025-01-01", 4), ("2025-02-01", ""), ("soon", "Like"), ("2025-03-01", 2)]
    results = [result(said("Words", "+", "Bed"), Date=day, Rating=stars) for day, stars in columns]
    summary = summary_of([*results, result(" ") | {"warning": "line 5: too many cells"}])
    assert summary.remarks.warnings == [
        "Trends leave out 1 review with no readable date, such as 'soon'.",
        "The figures on ratings leave out 2 reviews: 1 not rated and 1 unreadable, such as 'Like'.",
    ]
    assert (
        "1 row with no text" in summary.remarks.notes[2]
        and "1 broken row" in summary.remarks.notes[3]
    )


def test_a_column_with_a_usual_name_must_hold_dates_or_ratings():
    summary = summary_of([result("Hi", time="12 minutes", score=score) for score in (40, 97)])
    assert (summary.periods[-1].labels, summary.ratings) == ([], None)


def test_groups_merge_case_and_gather_the_smallest():
    groups = read_groups(["Shop 10", "shop  10", "Shop 10", "Shop 2", None, "", 5, 5.0])
    assert groups.names == ["5", "Shop 2", "Shop 10", "(blank)"]
    assert groups.of_review.tolist() == [2, 2, 2, 1, 3, 3, 0, 0]
    many = read_groups(range(130))
    assert (many.names[-1], (many.of_review == 100).sum()) == ("(smaller groups)", 30)
    assert len(set(read_groups(["x" * 300 + end for end in "ab"]).names)) == 2


@pytest.mark.parametrize(
    "column, words",
    [("branch_name", "branch name"), ("ProductId", "product ID"), ("FFT question", "FFT question")],
)
def test_a_column_is_named_in_words(column, words):
    assert as_words(column) == words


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
