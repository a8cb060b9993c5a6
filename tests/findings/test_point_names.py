import numpy as np
import pytest

from spacy_absa.findings.gists import load_gists
from spacy_absa.findings.point_names import Namer
from spacy_absa.findings.shared_words import SharedWords, Words
from spacy_absa.ml.meanings import WIDTH, unit
from spacy_absa.pipeline.alone import read_quotes
from spacy_absa.text.quotes import Quote


def vectors_of(texts):
    return read_quotes([Quote(text) for text in texts]).vectors()


def name_of(texts, kind="negative"):
    return next(Namer(texts).names([*map(Words, texts)], unit(vectors_of(texts).mean(0)), kind))


def test_the_shipped_vectors_are_those_of_the_bundled_model():
    """If not, run `python -m scripts.bundle gists`."""
    gists = load_gists()
    cosines = (gists.meanings[::100].vectors() * vectors_of(gists.names[::100])).sum(1)
    assert cosines.mean() > 0.9


@pytest.mark.parametrize(
    ("texts", "kind", "name"),
    [
        (["It drains my battery", "drains the battery fast"], "negative", "drains battery"),
        (["The staff were friendly", "such friendly staff"], "positive", "friendly staff"),
        (["Please add a dark mode", "add dark mode please"], "request", "add dark mode"),
    ],
)
def test_a_common_point_gets_one_of_our_names(texts, kind, name):
    assert name_of(texts, kind) == (name, True, kind)


def unlike_any_gist(texts, aspect="", opinions=""):
    statements = [Words(text, aspect, opinions) for text in texts]
    return next(Namer(texts).names(statements, np.zeros(WIDTH, np.float32), "negative"), None)


def test_a_point_that_no_gist_fits_gets_its_own_clause_which_is_not_for_sharing():
    texts = ["The <b>kayak</b> has a wobbly rudder!", "my kayak has a wobbly rudder"] * 3
    assert unlike_any_gist(texts, "rudder", "wobbly")[:2] == ("kayak has a wobbly rudder", False)


def test_a_name_is_the_part_of_a_long_statement_that_holds_the_verdict():
    texts = [
        "We took it out on the lake with the rudder down, and the rudder is wobbly",
        "It was a lovely day for it but of the wobbly rudder",
        "I have to say after a week or two that the wobbly rudder was",
    ]
    assert unlike_any_gist(texts, "rudder", "wobbly").text == "rudder is wobbly"


def test_complaints_may_share_a_subject_and_nothing_more():
    def only_a_subject(*faults):
        return SharedWords([Words(f"the bag {each}", "bag") for each in faults]).only_a_subject()

    assert only_a_subject("had a hole", "is hard to open", "is small", "was wet")
    assert not only_a_subject("had a hole", "has holes", "is small", "was wet")


def test_a_name_claims_no_more_than_the_statements_share():
    texts = [
        f"the chicken was {each}"
        for each in ["raw", "dry", "salty", "burnt", "tough", "cold", "old", "odd"]
    ]
    assert unlike_any_gist(texts, "chicken")[:2] == ("problems with chicken", False)
    assert unlike_any_gist(["raw", "late", "loud", "rude", "dear", "dull"]) is None


def test_a_subject_is_never_shared_though_our_gists_have_the_word():
    texts = [f"Bill was {each}" for each in ["rude", "slow", "late", "cold", "loud", "odd", "off"]]
    assert unlike_any_gist(texts, "Bill").is_ours is False


def test_a_clause_that_names_a_person_is_never_a_name():
    texts = ["Priya was rude", "we found Priya rude", "thanks for nothing ravi", "PRIYA WAS SLOW"]
    typical = [*texts, "the waiter was rude", *["x"] * 5]
    assert list(Namer(typical + texts[:2] * 5).short_clauses(typical)) == ["the waiter was rude"]


def test_a_verdict_that_several_share_is_a_better_name_than_their_subject():
    texts = ["the rudder is wobbly"] * 3 + [
        f"the rudder is {each}" for each in ["red", "odd", "wet", "old", "big", "thin", "bent"]
    ]
    assert unlike_any_gist(texts, "rudder", "wobbly").text == "rudder is wobbly"
