"""The shipped weights stay above a floor, on sentences of our own that no model learns from."""

from pathlib import Path

import pytest

from scripts.bundle.standoff import decode, read_lines

TEXTS = [decode(*line) for line in read_lines(Path(__file__).parent / "data" / "held-out.tsv")]


@pytest.fixture(scope="module")
def pairs(bundled):
    docs = bundled.pipe(text.text for text in TEXTS)
    return [(text.statements, doc._.statements) for text, doc in zip(TEXTS, docs, strict=True)]


def f1(pairs, item):
    sets = [[set(map(item, side)) - {None} for side in pair] for pair in pairs]
    return 2 * sum(len(a & b) for a, b in sets) / sum(len(a) + len(b) for a, b in sets)


@pytest.mark.parametrize("polarity", ["negative", "positive"])
def test_complaints_and_praise_are_heard(pairs, polarity):
    assert f1(pairs, lambda each: each.polarity == polarity or None) >= 0.9


def test_topics_are_right(pairs):
    assert f1(pairs, lambda each: each.topic) >= 0.75


def test_facts_get_no_verdict(pairs):
    facts = [found for labelled, found in pairs if not labelled]
    assert sum(any(s.polarity != "neutral" for s in found) for found in facts) <= len(facts) / 5
