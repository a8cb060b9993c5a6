"""The user's own topics."""

import pytest
import spacy

from spacy_absa.pipeline.topics import TopicPlacer
from spacy_absa.text.quotes import saved_quotes

TOPICS = {"Crashes": ["bugs"], "Price": ["cost", "too expensive"], "Parking": [], "Staff": []}
PLACED = {
    "It freezes all the time.": "Crashes",
    "Not worth the money.": "Price",
    "There was nowhere to leave the car.": "Parking",
    "The receptionist was rude.": "Staff",
    "The soup was delicious.": None,
}


def with_topics(topics):
    nlp = spacy.blank("en")
    nlp.add_pipe("aspect_sentiment", config={"topics": topics})
    return nlp


def topics_of(doc):
    return [statement.topic for statement in doc._.statements]


def test_statements_are_placed_by_meaning_also_after_saving(tmp_path):
    nlp = with_topics(TOPICS)
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path)):
        assert {doc.text: topics_of(doc)[0] for doc in each.pipe(PLACED)} == PLACED


def test_saved_statements_are_placed_again(bundled):
    saved = [doc._.statements[0].to_dict() for doc in bundled.pipe(PLACED)]
    quotes = [quote for statement in saved for quote in saved_quotes([statement])]
    assert TopicPlacer(TOPICS).place(quotes) == list(PLACED.values())


def test_a_listed_word_wins_for_its_own_statement_only():
    nlp = with_topics({"Odd": ["waiter", "crash"], "Food": [], "Staff": []})
    assert topics_of(nlp("The pasta and the waiters were wonderful.")) == ["Food", "Odd"]
    assert topics_of(nlp("It keeps crashing.")) == ["Odd"]


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ({}, "no topics"),
        ({" ": []}, "needs a name"),
        ({"Price": "cost"}, "a list of example words"),
        ({"Price": ["fee"], "Bank": ["Fee"]}, "already an example of 'Price'"),
    ],
)
def test_bad_topics_are_refused(topics, message):
    with pytest.raises(ValueError, match=message):
        with_topics(topics)
