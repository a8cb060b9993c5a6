import pytest
from table_samples import as_csv, column, opened

STRAY = '"Cosy means tiny'


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("later", "texts"),
    [
        (["Good food", "Bad wine"], None),
        (['The shelf is 6"', "Good food"], None),
        (["Good food", 'The shelf is 6"'], None),
        (['"Good, but dear"', "Bad wine"], ["Good, but dear", "Bad wine"]),
        (['"One line\nand another"'], ["One line\nand another"]),
    ],
)
def test_a_stray_quote_swallows_no_row(save, separator, later, texts):
    lines = [f"{number}{separator}{text}\n" for number, text in enumerate([STRAY, *later], 1)]
    first, *rest = opened(save(f"id{separator}text\n" + "".join(lines))).rows()
    assert (first.values["text"], first.problem) == (STRAY, "a quote is never closed")
    assert [row.values["text"] for row in rest] == (texts or later)
    assert not any(row.problem for row in rest)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"It cost\n1,200 rupees"', "It cost\n1,200 rupees"),
        ('"Good bed\nYes, really\nNo, not the food"', "Good bed\nYes, really\nNo, not the food"),
        ('"Cosy" means tiny', '"Cosy" means tiny'),
        ('"He said \\"no\\", twice"', 'He said "no", twice'),
        ('"He said \\"no\\".\nWe left."', 'He said "no".\nWe left.'),
        ('"So-so :\\"', "So-so :\\"),
    ],
)
def test_quotes_that_are_meant_keep_their_cell(save, cell, text):
    assert column(save(f'id,text\n1,{cell}\n2,"Fine"\n'), "text") == [text, "Fine"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "later",
    [
        ["Good food", "Bad wine"],
        ["Good food", 'The shelf is only 6"', "Bad wine"],
        ['I ordered the 12.5"', "Bad wine"],
        ["Good food", 'They said "no" twice', "Bad wine"],
        ["Good food", '"Cheap means nasty'],
    ],
)
def test_a_stray_quote_in_one_column_joins_no_reviews(save, later, end):
    assert column(save(end.join(["text", STRAY, *later, ""])), "text") == [STRAY, *later]


def test_lines_that_may_be_one_review_or_several_are_asked_about(save):
    path = save(f'text\n{STRAY}\nGood food\nThey call it luxury"\nBad wine\n')
    with pytest.raises(ValueError, match="line 2: a quote opens here and closes on line 4"):
        opened(path)


@pytest.mark.parametrize(
    ("texts", "end"),
    [
        (["Good bed\nBad food", "Fine"], "\n"),
        (["Good bed.\n\nBad food.\n\nFine view.", "Fine"], "\n"),
        (["Bed 5\nFood 2\nView 4", "Fine"], "\r\n"),
        (["Bed 5\nFood 2\nView 4", "Fine, thanks"], "\n"),
    ],
)
def test_a_review_of_several_lines_in_one_column_stays_whole(save, texts, end):
    content = as_csv([["text"], *([text] for text in texts)], lineterminator=end)
    assert column(save(content), "text") == texts
