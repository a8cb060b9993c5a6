from itertools import pairwise

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.pipeline.sentences import MAX_BYTES, byte_size, split

NLP = spacy.blank("en")


def sentences(doc):
    return [doc[start:end].text.strip() for start, end in split(doc)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Good food!!! 😀", "Slow service."],
        ["Mr. Lee paid $4.50.", "fair"],
        ["And the service? Dreadful."],
        ['He said "never."', "We left."],
    ],
)
def test_sentence_ends(expected):
    assert sentences(NLP(" ".join(expected))) == expected


def test_a_wrapped_line_goes_on():
    assert sentences(NLP("The soup was\ncold\nNice view")) == ["The soup was\ncold", "Nice view"]


def test_the_docs_own_sentences_are_used():
    doc = NLP("good food. bad wine")
    doc[1].is_sent_start = True
    assert sentences(doc) == ["good", "food.", "bad wine"]
    doc[3].is_sent_start = False
    assert sentences(doc) == ["good", "food. bad wine"]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["word " * 40, "é" * 90 + " ", ", ", ". ", "\n", "but "])))
def test_windows_tile_the_doc_and_fit_the_encoder(parts):
    doc = NLP("".join(parts))
    windows = split(doc)
    assert sum(end - start for start, end in windows) == len(doc)
    assert all(one[1] == two[0] for one, two in pairwise(windows))
    assert all(byte_size(doc[start:end].text) <= MAX_BYTES for start, end in windows)
