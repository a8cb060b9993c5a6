"""Labels find their text, and no scoring text reaches a training step."""

import pytest

from scripts.bundle import fit, labelled, reviews, scoring_sets
from scripts.bundle.distil import _corrected
from scripts.bundle.labelled import Lesson, Line, alone, unmarked
from scripts.bundle.standoff import decode, encode
from spacy_absa.training.corpus.records import LabelledText

SCORED = "The lift was broken. Nobody seemed to care, and I didn't get a refund."


@pytest.fixture
def banned(monkeypatch, tmp_path):
    monkeypatch.setattr(scoring_sets, "KEYS", tmp_path / "keys.json")
    monkeypatch.setattr(scoring_sets, "_scoring_texts", lambda: [LabelledText(SCORED, [])])
    monkeypatch.setattr(labelled, "single_sentences", lambda dev: [unmarked("A dev sentence.")])
    caches = scoring_sets.scoring_keys, labelled.banned_keys
    for cached in caches:
        cached.cache_clear()
    yield
    for cached in caches:
        cached.cache_clear()


@pytest.mark.parametrize(
    "copy",
    [
        SCORED,
        "the lift was BROKEN!",
        "Nobody seemed to care , and I did n't get a refund .",
        "A dev  sentence",
    ],
)
def test_a_copy_of_scoring_text_is_dropped(banned, copy):
    kept = labelled.allowed([unmarked(copy), unmarked("The lift was slow.")])
    assert [text.text for text in kept] == ["The lift was slow."]


def test_no_step_holds_a_scored_sentence(banned, bundled):
    review = Lesson([Line(unmarked(t)) for t in ("Nice view.", "The lift was broken.", "Bye.")])
    steps = fit.to_steps(bundled, [[review, *alone([unmarked(SCORED)])]], 600)
    assert [line.text.text for step in steps for lesson in step for line in lesson.lines] == [
        "Nice view.",
        "Bye.",
    ]


def test_copies_of_an_answer_are_all_scored_or_all_learned():
    answers = [f"Ward {number} was clean" for number in range(200)]
    scored = list(map(reviews.is_scored, answers))
    assert scored == [reviews.is_scored(f" {answer.upper()}!") for answer in answers]
    assert 30 < sum(scored) < 70


def test_requests_and_gists_survive_the_stand_off_form():
    text, line = "Please add a dark mode", "0-22,13-22,-,,features,r,add_dark_mode"
    (label,) = decode(text, line).statements
    assert (label.request, label.gist) == (True, "add dark mode")
    assert encode(decode(text, line)) == line
    assert decode("Awful", "0-5,,-,,overall,,.").statements[0].gist == ""
    assert decode("Awful", "0-5,,-,,overall").statements[0].request is None


def test_a_letter_corrects_the_teacher():
    text = "We ordered the soup"
    taught = Line(decode(text, "0-19,15-19,-,,food"))

    def corrected(letter):
        return _corrected(taught, labelled._line(text, f"0-19 {letter}")).text.statements

    assert [label.polarity for label in corrected("n")] == ["neutral"]
    assert [label.gist for label in corrected("c cold_soup")] == ["cold soup"]
    assert corrected("p") == []
