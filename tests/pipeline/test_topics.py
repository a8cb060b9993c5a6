"""The user's own topics."""

import pytest
import spacy

from spacy_absa.pipeline.topics import TopicPlacer
from spacy_absa.text.listed import ListedWords
from spacy_absa.text.quotes import quotes_of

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
    quotes = [quote for statement in saved for quote in quotes_of([statement])]
    assert TopicPlacer(TOPICS).place(quotes) == list(PLACED.values())


def test_a_listed_word_wins_for_its_own_statement_only():
    nlp = with_topics({"Odd": ["waiter", "crash"], "Food": [], "Staff": []})
    assert topics_of(nlp("The pasta and the waiters were wonderful.")) == ["Food", "Odd"]
    assert topics_of(nlp("It keeps crashing.")) == ["Odd"]


def test_what_is_only_nearest_to_a_narrow_topic_is_not_under_it():
    nlp = with_topics({"Stuck on the loading screen": [], "Drains the battery": []})
    placed = {
        "It gets stuck while loading.": "Stuck on the loading screen",
        "It eats my battery.": "Drains the battery",
        "The sound is broken.": None,
        "It takes too much storage.": None,
    }
    assert {doc.text: topics_of(doc)[0] for doc in nlp.pipe(placed)} == placed


def test_praise_and_complaints_go_to_the_narrow_topic_of_their_side():
    nlp = with_topics({"Bad food": [], "Great food": []})
    assert topics_of(nlp("The food was awful.")) == ["Bad food"]
    assert topics_of(nlp("The food was wonderful.")) == ["Great food"]


@pytest.mark.parametrize(
    ("aspect", "clause", "topic"),
    [
        ("park", "Lovely park next door", None),
        ("books", "Great books", None),
        ("bookings", "They lost both bookings", "Booking"),
        (None, "We parked a mile away", "Parking"),
        ("car", "I could not park the car", "Parking"),
    ],
)
def test_a_thing_is_not_the_action_that_shares_its_stem(aspect, clause, topic):
    assert ListedWords({"Parking": [], "Booking": []}).topic_of(aspect, clause) == topic


def test_a_park_is_not_parking_though_their_vectors_are_alike():
    nlp = with_topics(TOPICS)
    assert topics_of(nlp("The park next door is lovely.")) == [None]
    assert topics_of(nlp("The car park is awful.")) == ["Parking"]
    assert topics_of(nlp("Nowhere to park.")) == ["Parking"]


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
