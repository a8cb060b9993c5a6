import pytest
from table_samples import as_csv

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
        ({"text": "Good", "quoted": {"text": PROSE}}, "text"),
        ({"said": f"{PROSE}.", "author": {"profile": {"text": PROSE}}}, "said"),
        ({"about": f"{PROSE}.", "review": {"text": PROSE}}, "review.text"),
        ({"title": {"label": PROSE}, "content": {"label": PROSE}}, "content.label"),
        ({"review": PROSE, "product": PROSE, "blurb": PROSE, "motto": PROSE}, "review"),
        ({"comment": PROSE, "description": PROSE, "translation": PROSE}, "comment"),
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
        {"Lectures": PROSE, "Course content": PROSE},
        {"Lectures": PROSE, "Content": PROSE, "Marking": PROSE},
        {"Customer feedback": PROSE, "Action taken": PROSE, "Root cause": PROSE},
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


POSTS = ["The app keeps crashing on my phone.", "The staff were rude to us.", "Cold, dirty room."]


def read(tmp_path, columns, *args):
    """From a CSV whose first row is the keys of `columns`."""
    path = tmp_path / "a.csv"
    path.write_text(as_csv([columns, *zip(*columns.values(), strict=True)]), newline="")
    with open_source(path, *args) as source:
        return [review.text for review in source.reviews()]


@pytest.mark.parametrize("name", ["Post", "Review"])
@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Likes", ["12 likes", "1 like", "1.2K likes"]),
        ("Likes", ["3 people liked this", "1,204 people liked this", "9 people liked this"]),
        ("Dislikes", ["4 votes", "none", "7 votes"]),
        ("Likes", ["Ann Lee", "Bo", "Cy Ray"]),
        ("Complaint", ["Resolved", "Open", "Closed"]),
        ("Complaint", ["Closed with explanation", "Awaiting customer reply", "Not yet resolved"]),
        ("Complaint", ["Waiting on the customer", "Sent to the kitchen team", "On hold"]),
        ("Complaints", ["Billing", "Late delivery", "Staff"]),
        ("Negative", ["Yes", "No", "Yes"]),
    ],
)
def test_counts_statuses_and_categories_are_no_answers(tmp_path, name, heading, cells):
    assert read(tmp_path, {name: POSTS, heading: cells}) == POSTS


def test_a_pair_of_counts_is_no_pair_of_answers(tmp_path):
    counts = {"Likes": ["12 likes", "3 likes", "0"], "Dislikes": ["1 dislike", "0", "2 dislikes"]}
    assert read(tmp_path, {"Post": POSTS, **counts}) == POSTS


@pytest.mark.parametrize("heading", ["Cons", "What could we do better?"])
def test_short_answers_are_read_beside_the_reviews(tmp_path, heading):
    answers = ["No", "Parking", "2 lifts"]
    assert read(tmp_path, {"Review": POSTS, heading: answers})[1::2] == answers


def test_complaints_are_read_where_they_are_written_out(tmp_path):
    assert read(tmp_path, {"Status": ["Open", "Open", "Closed"], "Complaint": POSTS}) == POSTS


@pytest.mark.parametrize(
    "headings",
    [
        ["Lectures", "Course content", "Marking", "Labs", "Library", "Clubs"],
        ["Teaching", "Assessment and feedback", "Support"],
        ["Room comments", "Food comments", "Staff comments", "Other comments"],
        ["How was your room?", "How was your meal?", "Comments"],
    ],
)
def test_equal_answer_columns_are_all_read(tmp_path, headings):
    columns = {"Rating": [1, 2, 3], **dict.fromkeys(headings, POSTS)}
    assert len(read(tmp_path, columns)) == 3 * len(headings)


@pytest.mark.parametrize(
    "first",
    [
        "Why is the wifi so slow?",
        "Why do you charge twice?",
        "Can you add a dark mode?",
        "What happened to your app?",
        "Is there a way to improve battery life?",
        "How do I rate your app?",
        "Terrible customer service",
        "Waste of time",
        "Five stars",
        "Great content",
        "Share button broken",
        "Worst thing ever",
        "Love the new design",
        "Good",
        "meh",
    ],
)
def test_a_first_review_that_could_be_a_header_is_asked_about(tmp_path, first):
    for columns in ({first: POSTS}, {"Ann": ["Bo", "Cy", "Di"], first: POSTS}):
        number = f"column {len(columns)}"
        with pytest.raises(ValueError, match=f"a header or a review.*`text_column='{number}'`"):
            read(tmp_path, columns)
        assert read(tmp_path, columns, number) == [first, *POSTS]
        assert read(tmp_path, columns, first) == POSTS


@pytest.mark.parametrize(
    "heading",
    [
        "Guest feedback",
        "Responses",
        "Opinion",
        "reviewText",
        "Pain points",
        "Any other comments?",
        "How was your stay?",
        "What went well?",
        "Why did you give this score?",
    ],
)
def test_a_plain_header_is_not_asked_about(tmp_path, heading):
    assert read(tmp_path, {heading: POSTS}) == POSTS


@pytest.mark.parametrize("first", ["Fake reviews", "No comment", "Notes vanish after syncing"])
def test_a_review_with_a_word_of_a_heading_is_asked_about(tmp_path, first):
    with pytest.raises(ValueError, match="a header or a review"):
        read(tmp_path, {first: POSTS})


def test_another_column_can_show_that_a_row_is_a_header(tmp_path):
    assert read(tmp_path, {"Hotel": ["Ritz", "Savoy", "Oak"], "Impressions": POSTS}) == POSTS
    assert read(tmp_path, {"Ort": ["Ulm", "Hof"] * 6, "Meinung": POSTS * 4}) == POSTS * 4


HEADINGS = {
    "negative": """cons; Dislikes; Negative_Review; dislikedText; What could be improved;
        What should we improve?; What could we do better?; How could we improve?;
        Q4. What did you like least?; What didn't you like?; What did you not enjoy?;
        Suggestions for improvement; What would you like to see improved?;
        Is there anything we could have done better?; The worst part of your stay;
        What did not go well?; What do you dislike about the app?; Pain points; Painpoints;
        What are your biggest pain points at work?; Main frustrations; Challenges faced;
        What problems did you run into?; Describe your biggest challenge; What annoys you most?;
        The hardest part of the job""",
    "positive": """Pros; likes; Positive_Review; likedText; What did you like?; What was good?;
        What do you like best about the app?; What went well?; What did we do well?;
        Best thing about the course; What did you most enjoy?""",
    None: """Review; Why?; Consent; Prospects; How did you like your stay?; Good value?;
        Is there anything you would like to tell us?; What would you like to add?;
        What did you like or dislike?; Pros and cons; What was good and what was bad?;
        What went well, and what could we improve?; Did your health improve?;
        How has the course helped you improve?; Issue; No issues;
        What problems is the product solving for you?""",
}


@pytest.mark.parametrize(
    ("heading", "side"),
    [(each.strip(), side) for side, own in HEADINGS.items() for each in own.split(";")],
)
def test_the_side_of_a_heading(heading, side):
    assert side_of(heading) == side
