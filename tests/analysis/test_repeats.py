"""Which rows are the same review. No model is needed."""

import json
from datetime import datetime

import pytest

import spacy_absa
from spacy_absa.analysis.appending import _deleted
from spacy_absa.analysis.opening import count_once
from spacy_absa.analysis.saved import Snapshot

LONG, OTHER = "The soup was cold when it came.", "The bread was stale and far too dear."


def line(row, text, fields):
    return json.dumps({"row": row, "text": text, "fields": fields, "statements": []}) + "\n"


def lines(export):
    return [line(row, *review) for row, review in enumerate(export, 1)]


def counted(*exports, id_column=None):
    """The same, whether the files are joined or given one by one."""
    files = [[each.encode() for each in lines(export)] for export in exports]
    joined = [each for file in files for each in file]
    apart, together = (
        [
            (r["text"], r["fields"])
            for r in count_once(list(map(Snapshot, given)), id_column).records
        ]
        for given in (files, [joined])
    )
    assert apart == together
    return apart


@pytest.mark.parametrize("name", ["id", "Review ID", "reviewId", "ResponseId"])
def test_an_id_with_a_usual_name_is_found_and_the_newer_text_wins(name):
    first = [("Good", {name: 1}), ("Good", {name: 2}), (LONG, {name: 3})]
    second = [(OTHER, {name: "3"}), ("Good", {name: 4})]
    assert [text for text, _ in counted(first, second)] == ["Good", "Good", OTHER, "Good"]


def test_a_named_id_wins_and_must_tell_reviews_apart():
    exports = [(LONG, {"ref": "a"})], [(OTHER, {"ref": "a"})]
    assert len(counted(*exports)) == 2 and counted(*exports, id_column="Ref") == exports[1]
    with pytest.raises(ValueError, match="'ref' does not tell reviews apart"):
        counted([(f"Review {n}", {"ref": "a"}) for n in range(9)], id_column="ref")


def test_an_id_that_numbers_products_loses_no_review():
    export = [(LONG, {"id": "B01"}), (OTHER, {"id": "B01"}), ("Good", {"id": "B02"})]
    assert counted(export) == export


def branch(name, count=12, column="branch"):
    return [
        (f"Visit {n} to {name} was no fun.", {"review id": 1001 + n, column: name})
        for n in range(count)
    ]


def test_two_sources_that_number_their_reviews_alike_are_told_apart():
    north, south = branch("North", 3, "where"), branch("South", column="where")
    assert counted(north, south) == counted(north + south, south, south) == north + south
    with pytest.raises(ValueError, match="does not tell reviews apart"):
        counted(branch("North", column="where"), south, id_column="review id")


def test_an_id_holds_within_each_branch_and_through_a_branch_s_renaming():
    north, south = branch("North", 1), branch("South")
    edited = [(OTHER, north[0][1])]
    assert counted(north, south, edited) == south + edited
    renamed = [(text, fields | {"branch": "Quay"}) for text, fields in south]
    assert counted(south, renamed) == renamed


def test_an_export_of_edits_alone_is_known_by_its_writers():
    old, new = (
        [(text, {"review id": 1001 + n, "author": f"A{n}"}) for n in range(4)]
        for text in (LONG, OTHER)
    )
    assert counted(old, new) == new


def test_the_later_date_wins_in_any_order_and_other_fields_are_kept():
    old = [(LONG, {"id": 7, "date": "25/02/2025", "shop": "A"})]
    new = [(OTHER, {"id": 7, "date": "2025-03-01"})]
    assert counted(old, new) == counted(new, old) == [(OTHER, old[0][1] | new[0][1])]


def test_an_id_that_counts_each_export_s_lines_is_ignored():
    texts = [f"{LONG} That was visit {n}." for n in range(6)]
    exports = [[(t, {"id": n}) for n, t in enumerate(part, 1)] for part in (texts[:4], texts[2:])]
    assert [text for text, _ in counted(*exports)] == texts


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize(
    "exports", ["abc d", "a bcd", "a b", "ab cd", "a bac", "abc d e", "abcde abcef", "abcd abd"]
)
def test_one_or_two_line_numbers_that_clash_replace_no_review(exports, start):
    def numbered(letters):
        return [
            (" ".join(f"{letter}{word}" for word in range(6)), {"id": n})
            for n, letter in enumerate(letters, start)
        ]

    kept = counted(*map(numbered, exports.split()))
    assert sorted(text[0] for text, _ in kept) == sorted(set(exports) - {" "})
    # As `append` saves them, in one file.
    assert counted(kept) == kept


@pytest.mark.parametrize(
    "later",
    [
        [(OTHER, {"id": 1}), ("Fine", {"id": 3})],
        [(OTHER, {"id": 1}), ("Good", {"id": 2})],
        [(LONG.replace("cold", "warm"), {"id": 1})],
        [(OTHER, {"id": 1, "author": "Kim"})],
    ],
)
def test_the_first_review_can_still_be_edited(later):
    kept = counted([(LONG, {"id": 1, "author": "Kim"}), ("Good", {"id": 2})], later)
    assert [text for text, fields in kept if fields["id"] == 1] == [later[0][0]]


@pytest.mark.parametrize(
    ("text", "one", "other", "in_one_export", "in_two"),
    [
        (LONG, {}, {}, 1, 1),
        (LONG, {"shop": "A"}, {"shop": "B"}, 2, 2),
        (LONG, {"shop": "A", "old": "x"}, {"Shop": "A", "new": "y"}, 1, 1),
        ("Good", {}, {}, 2, 2),
        ("Good", {"stars": 5}, {"stars": 5}, 2, 2),
        ("Good", {"date": "2025-01-02"}, {"date": "2025-01-02"}, 2, 1),
        ("Good", {"date": "2025-01-02 10:31"}, {"date": "2025-01-02 10:31"}, 1, 1),
        ("Good", {"author": "Kim"}, {"author": "Kim"}, 1, 1),
        (LONG, {"date": "01/02/2025"}, {"date": "02/01/2025"}, 2, 2),
        (LONG, {"date": "1/12/2025"}, {"date": "12/1/2025"}, 2, 2),
        (LONG, {"date": "2025-01-02"}, {"date": "2025-02-01"}, 2, 2),
        # As a spreadsheet saves them again.
        (LONG, {"date": "2/26/2016", "n": "2,1"}, {"date": "2016-02-26", "n": "2.10"}, 1, 1),
        (
            LONG,
            {"at": "2/26/2016 3:04 PM"},
            {"at": datetime(2016, 2, 26, 15, 4, 5).isoformat()},
            1,
            1,
        ),
        (LONG, {"date": "26-Feb-16"}, {"date": "February 26, 2016"}, 1, 1),
        (LONG, {"id": "1.23457E+17"}, {"id": "123456789012345678"}, 1, 1),
    ],
)
def test_without_an_id_a_repeat_is_the_same_in_every_field(text, one, other, in_one_export, in_two):
    assert len(counted([(text, one), (text, other)])) == in_one_export
    assert len(counted([(text, one)], [(text, other)])) == in_two


def test_overlapping_exports_keep_each_of_those_who_wrote_the_same_word_on_a_day():
    monday, tuesday = (("Good", {"date": f"2025-01-0{day}"}) for day in (6, 7))
    assert (
        counted([monday] * 3 + [tuesday], [tuesday] * 2, [tuesday] * 2)
        == [monday] * 3 + [tuesday] * 2
    )


def test_the_report_says_what_it_left_out_and_numbers_later_files_on(tmp_path):
    paths = [tmp_path / "one.jsonl", tmp_path / "two.jsonl"]
    paths[0].write_text(line(1, LONG, {"id": 7}))
    paths[1].write_text("".join(lines([(LONG, {"id": 7}), (OTHER, {"id": 8})])))
    notes = []
    results = spacy_absa.read_results(*paths, say=notes.append)
    assert [record["row"] for record in results] == [1, 2, 3]
    results.report(tmp_path / "report.html")
    assert "Each review counts once, going by the column 'id': 1 repeat is left out." in notes
    assert "1 repeat is left out" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("numbers", "missing", "places"),
    [
        ([5, None, 7, 8, 9, None], {6}, {1}),
        ([None, 9, 8, None, 6], {7}, {3}),
        # Nothing was deleted, or it cannot be told which was.
        ([None, 5, None, 6, None], set(), set()),
        ([None, None, 2, 3], {1}, set()),
        ([None, None, 8, 9, None], {2, 3, 4, 5, 6, 7}, set()),
        ([5, None, None, 7], {6}, set()),
        ([9, 2, None, 7, 4], {3}, set()),
    ],
)
def test_a_deleted_review_is_known_by_the_gap_that_it_left(numbers, missing, places):
    assert _deleted(numbers, set(range(1, 10)) - missing) == places
