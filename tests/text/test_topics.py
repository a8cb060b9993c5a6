import pytest

from spacy_absa.text.listed import ListedWords
from spacy_absa.text.topics import parse_topics


def test_a_file_gives_names_with_any_examples():
    content = "# Ours\nParking\nPrice: cost; 'too dear'\r\n\nprice: fee,\nQueues:\n"
    expected = {"Parking": [], "Price": ["cost", "too dear", "fee"], "Queues": []}
    assert parse_topics(content, "t.txt") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# nothing\n", "t.txt has no topics"),
        ("Price\n: cost", "line 2: a topic needs a name"),
        ("Price, cost, fee", "line 1: put a colon"),
        ("A: fee\nB: Fee", "line 2: 'Fee' is already an example of 'A'"),
        ("\n".join(f"T{n}" for n in range(5001)), "line 5001: there may be at most 5,000"),
    ],
    ids=["empty", "no name", "no colon", "one example twice", "too many"],
)
def test_a_bad_file_is_refused_by_its_line(content, message):
    with pytest.raises(ValueError, match=message):
        parse_topics(content, "t.txt")


@pytest.mark.parametrize(
    ("aspect", "clause", "topic"),
    [
        ("breakfast staff", "The breakfast staff were slow", "Staff"),
        ("price of breakfast", "The price of breakfast", "Price"),
        ("WiFi", "No WiFi", "Internet"),
        ("wine", "The wine was far too dear", "Price"),
        (None, "They kicked me out twice", "Internet"),
        ("view", "A priceless view", None),
    ],
)
def test_listed_words_are_found_in_any_form(aspect, clause, topic):
    topics = {"Staff": [], "Food": ["breakfast"], "Price": ["too dear"]}
    listed = ListedWords(topics | {"Internet": ["wi-fi", "kicks me out"]})
    assert listed.topic_of(aspect, clause) == topic
