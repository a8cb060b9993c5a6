import pytest
from table_samples import TEXTS, as_csv, column, opened, records


@pytest.mark.parametrize(
    "beside",
    [
        ["7", "8", "9"],
        ["2025-01-02", "2025-01-03", "2025-01-04"],
        ["R-9", "R-10", "R-11"],
        ["B001E4KFG0", "B00813GRG4", "B000LQOCH0"],
        ["ann@example.org", "bo@example.org", "cy@example.org"],
        ["North", "South", "North"],
    ],
)
@pytest.mark.parametrize("first", ["Great", "Why is the shower always cold?"])
def test_a_first_row_is_data_where_a_cell_is_like_those_below(save, beside, first):
    texts = [first, *TEXTS[1:]]
    path = save(as_csv(zip(beside, texts, strict=True)))
    assert column(path, "column 2") == texts
    assert "read as data" in opened(path).notes[0]


@pytest.mark.parametrize(
    "first", [TEXTS[0], "Loved it!", "the shower was cold", "I love your garden and your staff."]
)
def test_a_first_row_is_data_where_it_holds_a_remark(save, first):
    texts = [first, *TEXTS[1:]]
    assert column(save(as_csv(zip(["Ann", "Bo", "Cy"], texts, strict=True))), "column 2") == texts
    assert column(save(as_csv([text] for text in texts)), "column 1") == texts


@pytest.mark.parametrize(
    "heading",
    [
        "Tell us about your stay.",
        "Q3. Please describe what was not right.",
        "What did you think of the hotel",
        "Reason for the score given",
        "Why? Please give details.",
        "guest_opinion",
    ],
)
def test_a_question_or_a_request_is_a_heading(save, heading):
    alone = save(as_csv([text] for text in [heading, *TEXTS]))
    assert column(alone, heading) == TEXTS and not opened(alone).notes
    paired = save(as_csv(zip(["Name", "Ann", "Bo", "Cy"], [heading, *TEXTS], strict=True)))
    assert column(paired, heading) == TEXTS


def test_a_statement_to_agree_with_is_a_heading(save):
    path = save("Guest,The staff were very kind.\nAnn,Agree\nBo,Disagree\n")
    assert column(path, "The staff were very kind.") == ["Agree", "Disagree"]


def test_a_first_row_that_could_be_either_is_data_if_a_column_is_asked_for_by_number(save):
    path = save(as_csv([["Ann", "Great"], ["Bo", TEXTS[0]]]))
    assert opened(path).doubtful_header and not opened(path, "Great").doubtful_header
    assert column(path, "column 2", "column 2") == ["Great", TEXTS[0]]


@pytest.mark.parametrize("name", ["review", "Avis", "0"])
def test_the_unnamed_index_of_pandas_does_not_hide_the_header(save, name):
    assert column(save(as_csv([["", name], *enumerate(TEXTS)])), name) == TEXTS


def test_a_title_in_the_second_column_is_no_header(save):
    path = save(as_csv([["", "Guest feedback"], ["id", "Avis"], *enumerate(TEXTS)]))
    assert column(path, "Avis") == TEXTS


CODES = ["StartDate", "Status", "ResponseId", "Q1", "Q2"]
QUESTIONS = ["Start Date", "Response Type", "Response ID", "How was it?", "Tell us\nmore."]
IMPORT_IDS = ['{"ImportId":"startDate","timeZone":"Europe/London"}', *['{"ImportId":"QID1"}'] * 4]
ANSWERS = [["2025-01-02 10:00:00", "IP Address", "R_1a", "9", text] for text in TEXTS]


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ([CODES, QUESTIONS, IMPORT_IDS], "Tell us more."),
        ([CODES, QUESTIONS], "Tell us more."),
        ([QUESTIONS, IMPORT_IDS], "Tell us more."),
        ([CODES, IMPORT_IDS], "Q2"),
    ],
)
@pytest.mark.parametrize("deleted_columns", [0, 3])
def test_the_header_rows_of_qualtrics_are_no_answers(save, header, name, deleted_columns):
    rows = [row[deleted_columns:] for row in header + ANSWERS]
    assert column(save(as_csv(rows)), name) == TEXTS
    assert column(save(as_csv(rows, delimiter="\t").encode("utf-16"), "a.tsv"), name) == TEXTS


def test_a_qualtrics_column_can_be_asked_for_by_its_code(save):
    assert column(save(as_csv([CODES, QUESTIONS, IMPORT_IDS, *ANSWERS])), "Q2", "Q2") == TEXTS


@pytest.mark.parametrize("deleted_columns", [0, 1])
def test_the_two_header_rows_of_surveymonkey_are_joined(save, deleted_columns):
    rows = [
        ["Respondent ID", "Rate these", "", "Why did you come?", "Tell us more"],
        ["", "Bed", "Food", "Response", "Open-Ended Response"],
        ["1140", "Good", "Bad", "Work", TEXTS[0]],
    ]
    (found,) = records(save(as_csv(row[deleted_columns:] for row in rows)))
    assert list(found.items())[-4:] == [
        ("Rate these - Bed", "Good"),
        ("Rate these - Food", "Bad"),
        ("Why did you come?", "Work"),
        ("Tell us more", TEXTS[0]),
    ]
