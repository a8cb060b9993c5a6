"""Surveys, translations and odd texts, with the bundled model."""

import pytest

from spacy_absa.analysis.extract import extract

GOOD, BAD = "positive", "negative"


@pytest.mark.parametrize(
    ("answer", "side", "sides"),
    [
        ("Long hours", BAD, {BAD}),
        ("The parking", BAD, {BAD}),
        ("Management. Pay.", BAD, {BAD}),
        ("Friendlier staff", BAD, {BAD}),
        ("Better coffee and more seats", BAD, {BAD}),
        ("Please be more helpful", BAD, {BAD}),
        ("The canteen", GOOD, {GOOD}),
        ("No queues", GOOD, {GOOD}),
        ("<b>Small</b> classes", GOOD, {GOOD}),
        ("Nothing, the staff were lovely", BAD, {GOOD}),
        ("Excellent service", BAD, {GOOD}),
        ("The food was terrible.", GOOD, {BAD}),
        ("Nothing. Rude staff.", GOOD, {BAD}),
        ("Could be better", BAD, {BAD}),
        ("Not enough", BAD, {BAD}),
        *(
            (blank, side, set())
            for blank in ("Nothing", "n/a", "No Negative", "-", "", "Nothing I can think of.")
            for side in (GOOD, BAD)
        ),
        *(
            (placeholder, side, set())
            for placeholder in (
                "Did not answer",
                "[No response]",
                "Respondent skipped this question",
            )
            for side in (GOOD, BAD, None)
        ),
        ("They did not answer", BAD, {BAD}),
        ("Well done", BAD, {GOOD}),
        ("Lovely people who come when you need them", BAD, {GOOD}),
        ("No time", BAD, {BAD}),
        ("I don't like it", BAD, {BAD}),
        ("No problems", GOOD, {GOOD}),
        ("Nothing I would like to add at this time", BAD, set()),
        ("No complaints at all!", BAD, set()),
        ("N/A", None, set()),
    ],
)
def test_the_question_sets_the_side_of_a_bare_answer(bundled, answer, side, sides):
    [found] = extract(bundled, [answer], [side])
    statements = found["statements"]
    assert {each["polarity"] for each in statements} == sides
    for each in statements:
        assert answer[each["start"] : each["end"]] == each["text"]
        assert each["confidence"] == max(each["scores"].values())
    named = [(s["aspect"]["text"], s["polarity"]) for s in statements if s["aspect"]]
    assert named == [(aspect["text"], aspect["polarity"]) for aspect in found["aspects"]]
