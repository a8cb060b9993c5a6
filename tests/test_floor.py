"""Each shipped model stays above a floor, on sentences of our own that no model learns from."""

from pathlib import Path

import pytest

from scripts.bundle.standoff import decode, read_lines
from spacy_absa import analyze
from spacy_absa.pipeline.loading import load_pipeline

TEXTS = [decode(*line) for line in read_lines(Path(__file__).parent / "data" / "held-out.tsv")]


@pytest.fixture(scope="module", params=["default", "accurate", "multilingual", "sentrl"])
def nlp(request):
    return load_pipeline(request.param)


@pytest.fixture(scope="module")
def pairs(nlp):
    docs = nlp.pipe(text.text for text in TEXTS)
    return [(text.statements, doc._.statements) for text, doc in zip(TEXTS, docs, strict=True)]


def f1(pairs, item):
    sets = [[set(map(item, side)) - {None} for side in pair] for pair in pairs]
    return 2 * sum(len(a & b) for a, b in sets) / sum(len(a) + len(b) for a, b in sets)


@pytest.mark.parametrize("polarity", ["negative", "positive"])
def test_complaints_and_praise_are_heard(pairs, polarity):
    assert f1(pairs, lambda each: each.polarity == polarity or None) >= 0.88


def test_topics_are_right(pairs):
    assert f1(pairs, lambda each: each.topic) >= 0.75


def test_facts_get_no_verdict(pairs):
    facts = [found for labelled, found in pairs if not labelled]
    assert sum(any(s.polarity != "neutral" for s in found) for found in facts) <= len(facts) / 5


def test_a_request_is_told_from_a_fault(nlp):
    doc = nlp("The export crashes every time. Please add a calendar view.")
    marks = [(s.polarity, s.request) for s in doc._.statements]
    assert marks == [("negative", False), ("negative", True)]
    assert doc._.overall_polarity == "negative"


def test_attention_rests_on_the_opinion_words(bundled):
    docs = bundled.pipe(text.text for text in TEXTS)
    found = [each for doc in docs for each in doc._.aspect_polarities if each.opinions]
    hits = [any(each.evidence[0][0] in words for words in each.opinions) for each in found]
    assert sum(hits) / len(hits) >= 0.8


def test_a_bare_phrase_takes_the_side_of_its_question():
    answers = ["Getting hold of a manager", "Reliable wifi", "Keeping the kitchen clean"]
    results = analyze([{"What are your biggest pain points?": each} for each in answers], say=None)
    assert [{s["polarity"] for s in each["statements"]} for each in results] == [{"negative"}] * 3
