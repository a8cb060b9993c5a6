"""A survey's answers, which the bundled model reads under the side of their question."""

import pytest

from spacy_absa.pipeline.texts import statements_of

GOOD, BAD = "positive", "negative"


@pytest.mark.parametrize(
    ("answer", "side", "sides"),
    [
        ("Long hours", BAD, {BAD}),
        ("The parking", BAD, {BAD}),
        ("The parking", GOOD, {GOOD}),
        ("<b>Small</b> classes", GOOD, {GOOD}),
        ("Nothing, the staff were lovely", BAD, {GOOD}),
        ("Excellent service", BAD, {GOOD}),
        ("The food was terrible.", GOOD, {BAD}),
        ("They did not answer the phone", BAD, {BAD}),
        *(
            (blank, side, set())
            for blank in (
                "Nothing",
                "n/a",
                "No Negative",
                "-",
                "",
                "[No response]",
                "Did not answer",
            )
            for side in (GOOD, BAD, None)
        ),
    ],
)
def test_the_question_sets_the_side_of_a_bare_answer(bundled, answer, side, sides):
    [statements] = statements_of(bundled, [answer], [side])
    assert {each["polarity"] for each in statements} == sides
    assert all(answer[each["start"] : each["end"]] == each["text"] for each in statements)
