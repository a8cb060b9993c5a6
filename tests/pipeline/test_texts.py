"""Plain texts to verdicts, as `analyze` and Spark get them."""

import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.ml import parts
from spacy_absa.pipeline.texts import judge_texts, statements_of

WORDS = ["The food", " was great", "Never again", " but ", ".", "\n", "😡", "<br>", "&amp;", "Ã©"]
WORDS += ["  ", "\xa0", "l'accueil", "- ", "N/A", "(Translated by Google)"]


def without_scores(statements):
    return [each | {"confidence": None, "scores": None} for each in statements]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS), max_size=10).map("".join))
def test_the_pipe_reads_a_text_alike(bundled, text):
    assert statements_of(bundled, [text]) == [[s.to_dict() for s in bundled(text)._.statements]]


def test_a_verdict_has_its_vectors(bundled):
    [[verdict]] = judge_texts(bundled, ["The waiter was rude."])
    assert (verdict.meaning**2).sum() == pytest.approx(1)
    assert verdict.topic_scores.sum() == pytest.approx(1) and verdict.vagueness < 0.5


def test_earlier_pipes_give_the_aspects():
    nlp = spacy.blank("en")
    nlp.add_pipe("span_ruler").add_patterns([{"label": "PART", "pattern": "battery"}])
    nlp.add_pipe("aspect_sentiment", config={"aspects": "ruler"})
    text = "<p>Lovely screen, useless <b>battery</b>.</p>"
    [[statement], []] = statements_of(nlp, [text, "Lovely screen."])
    assert (statement["aspect"]["start"], statement["polarity"]) == (text.index("batt"), "negative")


@pytest.mark.parametrize("unit", ["!", "😀", "(.", "👨‍👩‍👧", "&#33;"])
def test_a_long_run_of_signs_leaves_offsets_right(bundled, unit):
    text = f"The food was delicious{unit * (99_000 // len(unit))}The service was terrible."
    [verdicts] = judge_texts(bundled, [text])
    assert [(each.aspect[0], each.polarity) for each in verdicts if each.aspect] == [
        (text.index("food"), "positive"),
        (text.index("service"), "negative"),
    ]


def test_parts_and_threads_change_no_verdict(bundled, monkeypatch):
    texts = [f"We came at {hour}. The soup was cold. It never worked." * hour for hour in range(9)]
    alone = [statements_of(bundled, [text])[0] for text in texts]
    monkeypatch.setattr(parts, "SMALLEST_PART", 1)
    monkeypatch.setattr(parts, "LARGEST_PART", 200)
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        together = statements_of(bundled, texts)
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)
    assert list(map(without_scores, together)) == list(map(without_scores, alone))
    confidences = [[each["confidence"] for each in sum(own, [])] for own in (together, alone)]
    assert confidences[0] == pytest.approx(confidences[1], abs=1e-4)


def test_words_are_kept_only_until_the_vocabulary_has_enough(bundled):
    enough = len(bundled.vocab) + 1
    for word in ("blorptastic", "zorkalicious"):
        judge_texts(bundled, [f"The soup was {word}."], kept_words=enough)
    assert "blorptastic" in bundled.vocab and "zorkalicious" not in bundled.vocab
