"""Surveys, translations and odd texts, with the bundled model."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.extract import MAX_CHARACTERS, extract
from spacy_absa.analysis.readable import readable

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


ENGLISH, GERMAN = "The food was delicious.", "Das Essen war sehr lecker und nicht teuer."


@pytest.mark.parametrize(
    "text",
    [
        f"(Translated by Google) {ENGLISH}\n\n(Original)\n{GERMAN}",
        f"{GERMAN}<br><br>(Translated by Google)<br>{ENGLISH}",
        f"(Translated by Google) {GERMAN} (Original) {ENGLISH}",
        f"(Translated by Google) {ENGLISH} (Original) {ENGLISH}",
        f"{ENGLISH} (Translated by Google)",
    ],
)
def test_one_half_of_a_translated_review_counts(bundled, text):
    assert readable(text).text.strip() == ENGLISH
    [found] = extract(bundled, [text])
    assert [(a["text"], a["start"]) for a in found["aspects"]] == [("food", text.index("food"))]


@pytest.mark.parametrize("unit", ["!", "😀", "(.", "👨‍👩‍👧", "&#33;"])
def test_a_run_of_signs_up_to_the_limit_leaves_offsets_right(bundled, unit):
    text = f"The food was delicious{unit * (99_000 // len(unit))}The service was terrible."
    assert len(text) <= MAX_CHARACTERS and len(readable(text).text) < 100
    [found] = extract(bundled, [text])
    assert [(a["start"], a["polarity"]) for a in found["aspects"]] == [
        (text.index("food"), GOOD),
        (text.index("service"), BAD),
    ]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.text("a1's!😀_ ", min_size=1, max_size=3), st.integers(1, 400))))
def test_the_tokenizer_never_gets_a_long_stretch_and_no_letter_is_lost(parts):
    text = "".join(unit * count for unit, count in parts[:5])
    cleaned = readable(text)
    assert all(len(stretch) <= 300 for stretch in cleaned.text.split())
    letters = [cleaned.starts[i] for i, each in enumerate(cleaned.text) if each.isalnum()]
    assert letters == [i for i, each in enumerate(text) if each.isalnum()]
