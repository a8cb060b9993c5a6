from pathlib import Path

import pytest
from report_samples import result

from spacy_absa.ml.phrases import phrase_vectors
from spacy_absa.report.options import Options
from spacy_absa.report.summary import summarise
from spacy_absa.report.topics import Topic, TopicMatcher, read_topics

EXAMPLE = Path(__file__).parents[2] / "assets" / "topics.txt"


@pytest.fixture(scope="module")
def hotel():
    return TopicMatcher(read_topics(EXAMPLE), phrase_vectors)


def test_aspects_join_topics_by_words_and_by_meaning(hotel):
    expected = {
        "Waiters": "Staff",
        "breakfast staff": "Staff",
        "view from the bedroom": "Views and grounds",
        "wifi": "Wi-Fi",
        # The file has none of these words.
        "bacon": "Breakfast",
        "lunch": "Restaurant and bar",
        "beer": "Restaurant and bar",
        "courtyard": "Views and grounds",
        "library": None,
        "wheelchair": None,
        "\u200b": None,
        "": None,
    }
    assert dict(zip(expected, hotel.match(list(expected)), strict=True)) == expected


def test_a_topic_counts_a_review_once_and_loses_no_aspect():
    results = [result("[waiter|-], [manager|-], [library|+]"), result("[waiter|+]")]
    rows = summarise(results, Options(topics=EXAMPLE)).rows
    assert [(row.name, row.total) for row in rows if row.total] == [("Staff", 2), ("library", 1)]
    assert (rows[0].count("negative"), rows[0].includes) == (1, ["waiter", "manager"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_topics_as_people_type_them(tmp_path, encoding):
    text = "# Mine\r\n\r\n Café : coffee ,tea;\r\nNoise:\r\ncafé: 'iced latte'"
    (tmp_path / "topics.txt").write_bytes(text.encode(encoding))
    assert read_topics(tmp_path / "topics.txt") == [
        Topic("Café", ["Café", "coffee", "tea", "iced latte"]),
        Topic("Noise", ["Noise"]),
    ]


@pytest.mark.parametrize(
    "text, message",
    [
        ("# Nothing\n", "no topics"),
        ("Food: rice\nService, staff", "line 2: write a topic's name, a colon"),
        ("Food: tea\nDrinks: Tea", "line 2: 'Tea' is already an example of 'Food'"),
    ],
)
def test_bad_topics_are_refused(tmp_path, text, message):
    (tmp_path / "topics.txt").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_topics(tmp_path / "topics.txt")
