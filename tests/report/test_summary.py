import pytest
from report_samples import numbered, result, said

from spacy_absa.findings.by_column import read_groups
from spacy_absa.findings.scope import Options
from spacy_absa.findings.subjects import ranked
from spacy_absa.findings.summary import summarise
from spacy_absa.findings.wording import as_words
from spacy_absa.report import top_text
from spacy_absa.text.spellings import spelling_keys


def summary_of(results, **options):
    return summarise(numbered(results), Options(**options))


def complaints(results, **options):
    return [row.name for row in ranked(summary_of(results, **options).main, "negative")]


def about(topic, polarity, reviews):
    return [result(said("Words", polarity, topic))] * reviews


def test_three_mentions_do_not_outrank_three_hundred():
    results = about("Lift", "-", 3) + about("Bed", "-", 120) + about("Bed", "+", 180)
    assert complaints(results) == ["Bed", "Lift"]


def test_a_much_loved_topic_does_not_lead_the_complaints():
    results = about("Food", "+", 270) + about("Food", "-", 30) + about("Noise", "-", 25)
    assert complaints(results) == ["Noise", "Food"]


def test_verdicts_on_the_whole_and_on_no_topic_do_not_lead():
    results = about("Overall", "-", 50) + about(None, "-", 40) + about("Noise", "-", 5)
    assert complaints(results) == ["Noise", "Overall"]
    assert summary_of(results).everything.counts["negative"] == 95


def test_the_summary_gives_the_phrases_that_set_a_topic_apart():
    sizes = {("bad", "Food"): 20, ("bad", "Staff"): 20, ("bland", "Food"): 10, ("meh", "Food"): 1}
    results = [result(said(f"{{{w}}}", "-", t)) for (w, t), n in sizes.items() for _ in range(n)]
    assert top_text(numbered(results)).splitlines()[3].endswith(" bland, bad")


def test_a_review_counts_once_for_each_verdict():
    sides = [("[Price]", "-"), ("[prices]", "-"), ("[price]", "+"), ("A rip-off", "-")]
    _, topic, aspect = summary_of([result(*(said(*each, "Value") for each in sides))]).rows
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
    assert [row.name for row in summary.rows[1:]] == ["Noise", "noise"]
    assert summary.notes == [
        "The counts leave out 2 statements about 'room', 'FOOD'.",
        "Nothing was left out for 'pool': no topic or aspect is so named.",
        "The counts leave out 1 statement with a confidence under 80%.",
    ]


def test_texts_that_the_model_could_not_read_are_left_out():
    english, german = about("Bed", "+", 1)[0], about("Tea", "-", 1)[0] | {"language": "de"}
    summary = summary_of([english, german, german])
    assert (len(summary.reviews), [row.name for row in summary.topics]) == (1, ["Bed"])
    assert "leave out 2 texts not in English (de 2)" in summary.warnings[0]
    assert complaints([english, german | {"multilingual": True}]) == ["Tea"]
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
    assert summary.warnings == [
        "Trends leave out 1 review with no readable date, such as 'soon'.",
        "The figures on ratings leave out 2 reviews: 1 blank and 1 unreadable, such as 'Like'.",
    ]
    assert "1 row with no text" in summary.notes[2] and "1 broken row" in summary.notes[3]


def test_a_column_with_a_usual_name_must_hold_dates_or_ratings():
    summary = summary_of([result("Hi", time="12 minutes", score=score) for score in (40, 97)])
    assert (summary.periods.labels, summary.ratings) == ([], None)


def test_groups_merge_case_and_gather_the_smallest():
    groups = read_groups(["Shop 10", "shop  10", "Shop 10", "Shop 2", None, "", 5, 5.0])
    assert groups.names == ["5", "Shop 2", "Shop 10", "(blank)"]
    assert groups.of_review.tolist() == [2, 2, 2, 1, 3, 3, 0, 0]
    many = read_groups(range(130))
    assert (many.names[-1], (many.of_review == 100).sum()) == ("(all others)", 30)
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
