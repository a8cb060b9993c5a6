import pytest
from table_samples import column, opened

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
