import pytest

from spacy_absa.analysis.columns import side_of
from spacy_absa.analysis.source import open_source

PROSE = "The food was really very good"
REPLY = "Thank you for your review, we hope to see you again."


def chosen(record, **options):
    with open_source([record] * 3, **options) as source:
        return [column.name for column in source.columns], source.notes


@pytest.mark.parametrize(
    ("record", "column"),
    [
        ({"Summary": PROSE, "Text": PROSE}, "Text"),
        ({"review": "5", "reviewText": PROSE}, "reviewText"),
        ({"Reviewer": "A B", "What did you think?": PROSE}, "What did you think?"),
        ({"id": "1", "comment": "Good"}, "comment"),
        ({"id": "1", "comment": ""}, "comment"),
        ({"text": "Good", "responseFromOwnerText": PROSE}, "text"),
        ({"content": PROSE, "replyContent": PROSE}, "content"),
        ({"said": PROSE, "Management response comment": PROSE}, "said"),
        ({"said": PROSE, "ours": REPLY}, "said"),
        ({"Response": PROSE, "Response ID": "R_12x"}, "Response"),
        ({"review": "R2xk91", "said": PROSE}, "said"),
        ({"guest_opinion": PROSE, "staff_context": PROSE}, "guest_opinion"),
        ({"product name": "blue travel mug with lid", "said": PROSE}, "said"),
        ({"who": "Dr Ann Marie Lee", "said": PROSE}, "said"),
        ({"text": PROSE, "likes": "12", "liked": "yes", "dislikes": 3}, "text"),
    ],
)
def test_a_plain_text_column_is_found(record, column):
    assert chosen(record)[0] == [column]


@pytest.mark.parametrize(
    "record",
    [
        {"first": PROSE, "second": PROSE},
        {"comment": PROSE, "review": PROSE},
        {"said": "Good", "Reply comment": REPLY},
        {"said": PROSE, "comment": REPLY},
        {"said": "Good", "hotel": "The Grand Harbour Hotel"},
        {"said": PROSE, "internal comment": PROSE},
    ],
)
def test_an_unclear_text_column_is_asked_for(record):
    with pytest.raises(ValueError, match="with `text_column`. The columns are '"):
        chosen(record)


def test_named_columns_are_read_in_the_order_of_the_table():
    record = {"a": PROSE, "B b": PROSE, "c": PROSE}
    assert chosen(record, text_column=["c", "b_b", "c"], praise_column="a")[0] == list(record)
    with pytest.raises(ValueError, match="`praise_column`: there is no column 'd', only 'a', "):
        chosen(record, praise_column="d")
    with pytest.raises(ValueError, match="'a' cannot be both"):
        chosen(record, praise_column="a", complaints_column="a")


def test_plain_headings_are_read_with_a_note_unless_that_is_turned_off():
    record = {"headline": "Fine", "Pros": "Pay", "Cons": "Hours"}
    names, (sides, title) = chosen(record)
    assert names == ["Pros", "Cons"]
    assert "'Pros' as praise and in 'Cons' as complaints" in sides
    assert "`text_column=['headline', 'Pros', 'Cons']`" in title
    with open_source([record], "Cons", guess_sides=False) as source:
        assert (source.columns, source.notes) == ([("Cons", None)], [])
    with open_source([record], "Cons", praise_column="Cons") as source:
        assert source.columns == [("Cons", "positive")]


HEADINGS = {
    "negative": """cons; Dislikes; Negative_Review; dislikedText; What could be improved;
        What should we improve?; What could we do better?; How could we improve?;
        Q4. What did you like least?; What didn't you like?; What did you not enjoy?;
        Suggestions for improvement; What would you like to see improved?;
        Is there anything we could have done better?; The worst part of your stay;
        What did not go well?; What do you dislike about the app?""",
    "positive": """Pros; likes; Positive_Review; likedText; What did you like?; What was good?;
        What do you like best about the app?; What went well?; What did we do well?;
        Best thing about the course; What did you most enjoy?""",
    None: """Review; Why?; Consent; Prospects; How did you like your stay?; Good value?;
        Is there anything you would like to tell us?; What would you like to add?;
        What did you like or dislike?; Pros and cons; What was good and what was bad?;
        What went well, and what could we improve?; Did your health improve?;
        How has the course helped you improve?""",
}


@pytest.mark.parametrize(
    ("heading", "side"),
    [(each.strip(), side) for side, own in HEADINGS.items() for each in own.split(";")],
)
def test_the_side_of_a_heading(heading, side):
    assert side_of(heading) == side
