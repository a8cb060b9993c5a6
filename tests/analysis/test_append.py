"""Next week's export, added to results that people may have corrected."""

import csv
import json
from functools import partial
from pathlib import Path

import openpyxl
import pytest

import spacy_absa
from spacy_absa.analysis.judge import Judge

TEXTS = [
    "The food was delicious but the service was terrible.",
    "<p>The <b>bed</b> was\n awful, I am sorry to say.</p>",
    "We drove up on a Friday in May.",
    "=The waiter was very rude to all of us.",
    "The garden was lovely at this time of year.",
    "The coffee was excellent, as it always is.",
]
REVIEWS = [
    {"review": text, "date": f"2025-01-{day:02}", "topic": "Stay"}
    for day, text in enumerate(TEXTS, 11)
]
FORMATS = ["out.jsonl", "out.csv", "out.xlsx", "out.parquet"]


@pytest.fixture(autouse=True)
def judged(tmp_path, monkeypatch):
    """The texts that reach the model."""
    monkeypatch.chdir(tmp_path)
    texts, call = [], Judge.__call__

    def noting(self, own, sides):
        texts.extend(own)
        return call(self, own, sides)

    monkeypatch.setattr(Judge, "__call__", noting)
    return texts


def add(reviews, name="out.jsonl", **options):
    notes = []
    results = spacy_absa.analyze(reviews, output=name, append=True, say=notes.append, **options)
    assert gist(results) == gist(spacy_absa.read_results(name))
    return " ".join(notes)


def gist(results):
    keys = ("start", "end", "polarity", "topic", "aspect", "request")
    return [
        (
            *(record[key] for key in ("row", "text", "overall")),
            {name: str(value) for name, value in record["fields"].items() if value},
            [[each[key] for key in keys] for each in record["statements"]],
        )
        for record in results
    ]


def saved(name):
    return list(spacy_absa.read_results(name))


def verdicts(record):
    return [
        (each["aspect"] and each["aspect"]["text"], each["polarity"], each["topic"])
        for each in record["statements"]
    ]


def correct(name, change):
    """Edit the table's rows, and save it as a German Excel would."""
    if name.endswith(".csv"):
        with open(name, encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            row["confidence"] = row["confidence"][:6].replace(".", ",")
            row["request"] = {"False": "FALSCH", "True": "WAHR"}.get(row["request"])
            row["date"] = ".".join(reversed(row["date"].split("-")))
    else:
        names, *cells = openpyxl.load_workbook(name).active.values
        rows = [dict(zip(names, row, strict=True)) for row in cells]
    rows = change(rows) or rows
    names = list(dict.fromkeys(key for row in rows for key in row))
    table = [names, *([row.get(key) for key in names] for row in rows)]
    if name.endswith(".csv"):
        with open(name, "w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=";").writerows(table)
    else:
        book = openpyxl.Workbook()
        for row in table:
            book.active.append(row)
        for cell in (cell for row in book.active for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
        book.save(name)


@pytest.mark.parametrize("name", FORMATS)
def test_overlapping_exports_give_what_one_run_gives(name, judged):
    add(REVIEWS[:4], name)
    assert "2 new, 0 edited and 2 seen before" in add(REVIEWS[2:], name)
    before = Path(name).read_bytes()
    assert "needs no change" in add(REVIEWS, name) and Path(name).read_bytes() == before
    assert judged == TEXTS
    assert gist(saved(name)) == gist(spacy_absa.analyze(REVIEWS))
    assert [path.name for path in Path().iterdir()] == [name]


@pytest.mark.parametrize("name", FORMATS)
def test_an_edited_review_keeps_its_number_and_columns_come_and_go(name, judged):
    first = [{"ref": f"r{n}", "text": TEXTS[n], "stars": 3, "old": "x"} for n in range(3)]
    add(first, name, id_column="ref")
    judged.clear()
    second = [
        {"ref": "r9", "text": TEXTS[5], "stars": 5, "new": "y"},
        {"ref": "r1", "text": TEXTS[4], "stars": 5, "new": "y"},
        {"ref": "r0", "text": TEXTS[0], "stars": 1, "new": "y"},
    ]
    assert "'ref', the reviews are 1 new, 1 edited and 1 seen" in add(second, name)
    assert judged == [TEXTS[5], TEXTS[4]]
    assert [(row, text, fields) for row, text, _, fields, _ in gist(saved(name))] == [
        (1, TEXTS[0], {"ref": "r0", "stars": "1", "old": "x", "new": "y"}),
        (2, TEXTS[4], {"ref": "r1", "stars": "5", "old": "x", "new": "y"}),
        (3, TEXTS[2], {"ref": "r2", "stars": "3", "old": "x"}),
        (4, TEXTS[5], {"ref": "r9", "stars": "5", "new": "y"}),
    ]


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_a_survey_s_row_is_one_review(name):
    rows = [{"id": n, "pros": "The canteen", "cons": "The parking"} for n in (7, 8)]
    add(rows[:1], name)
    add([rows[0] | {"cons": "The stairs"}, rows[1]], name)
    assert [(each["row"], each["side"], each["text"]) for each in saved(name)] == [
        (1, "positive", "The canteen"),
        (1, "negative", "The stairs"),
        (2, "positive", "The canteen"),
        (2, "negative", "The parking"),
    ]


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("first", [["pros"], ["pros", "cons"]])
def test_a_new_answer_is_added_and_one_that_the_export_lacks_is_kept(name, first):
    row = {"id": 7, "pros": "The canteen", "cons": "The parking", "other": TEXTS[5]}
    for columns in (first, ["pros", "other"]):
        export = [{key: row[key] for key in ("id", *columns)}]
        add(export, name, text_column=columns)
    assert [each["text"] for each in saved(name)] == [row[key] for key in (*first, "other")]
    assert verdicts(saved(name)[-1])[0][:2] == ("coffee", "positive")
    assert "needs no change" in add(export, name, text_column=columns)


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("dated", [True, False])
def test_an_older_export_does_not_undo_an_edit(name, dated):
    old, new = (
        [{"id": 7, "text": TEXTS[n], "stars": n} | ({"date": f"2025-01-1{n}"} if dated else {})]
        for n in (1, 4)
    )
    for export in [new] if dated else [old, new]:
        add(export, name)
    assert "needs no change" in add(old, name)
    (record,) = saved(name)
    assert (record["text"], str(record["fields"]["stars"])) == (TEXTS[4], "4")


def test_an_edit_keeps_people_s_notes_and_the_corrections_of_other_answers():
    row = {"id": 7, "one": TEXTS[0], "two": "The bed was awful."}
    add([row], "out.xlsx", text_column=["one", "two"])

    def change(rows):
        for each, note in zip(rows, "ABC", strict=True):
            each |= {"note": note, "topic": "Mine"}

    correct("out.xlsx", change)
    edited = [row | {"one": TEXTS[5]}]
    spacy_absa.analyze(edited, text_column=["one", "two"], output="out.xlsx", append=True)
    one, two = saved("out.xlsx")
    assert (one["text"], one["fields"]["note"]) == (TEXTS[5], "A; B")
    assert (verdicts(two)[0][2], two["fields"]["note"]) == ("Mine", "C")


def test_a_new_review_is_not_taken_for_a_deleted_one_that_the_site_removed_too():
    add(REVIEWS[3::-1], "out.xlsx")
    correct("out.xlsx", lambda rows: [row for row in rows if row["row"] != 1])
    assert "1 new" in add([REVIEWS[5], *REVIEWS[2::-1]], "out.xlsx")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
@pytest.mark.parametrize("other", [{"threshold": 0.6}, {"topics": {"Sleep": ["bed"]}}])
def test_other_settings_are_refused_until_the_old_reviews_are_judged_again(name, other):
    add(REVIEWS[:4], name)
    before = Path(name).read_bytes()
    with pytest.raises(ValueError, match=f"would use .*{min(other)}=.*analyze {name} itself"):
        add(REVIEWS[2:], name, **other)
    assert Path(name).read_bytes() == before
    spacy_absa.analyze(name, output="new.jsonl", **other)
    add(REVIEWS[2:], "new.jsonl", **other)
    assert gist(saved("new.jsonl")) == gist(spacy_absa.analyze(REVIEWS, **other))
    notes = []
    spacy_absa.read_results([name, "new.jsonl"], say=notes.append).report("report.html")
    assert any("different models or settings" in note for note in notes)


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_forgetting_append_does_not_replace_what_it_gathered(name):
    add(REVIEWS[:2], name)
    with pytest.raises(ValueError, match="gathered with `append=True`"):
        spacy_absa.analyze(REVIEWS[2:3], output=name)
    assert len(spacy_absa.analyze(REVIEWS[2:3], output=name, overwrite=True)) == 1


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_corrections_reach_the_records_and_outlast_an_addition(name, judged):
    add(REVIEWS[:5], name)

    def change(rows):
        food, service, bed, plain, _, garden = rows
        food |= {"polarity": "Negative ", "topic": "Kitchen", "checked by": "AB"}
        service |= {"polarity": None, "aspect": None, "checked by": "CD"}
        bed |= {"topic": "kitchen", "request": "yes"}
        added = {"aspect": "may", "polarity": "pos"}
        return [garden, plain, added, bed, food, service]

    correct(name, change)
    corrected = gist(saved(name))
    assert [verdicts(record)[0][:2] for record in saved(name)] == [
        ("food", "negative"),
        ("bed", "negative"),
        ("May", "positive"),
        ("garden", "positive"),
    ]
    first, second, *_ = saved(name)
    assert len(first["statements"]) == 1 and first["overall"] == "negative"
    assert verdicts(first)[0][2] == verdicts(second)[0][2] and second["statements"][0]["request"]
    assert first["fields"]["topic"] == "Stay"

    judged.clear()
    assert "1 that you deleted" in add(REVIEWS, name)
    assert judged == TEXTS[5:] and gist(saved(name))[:-1] == corrected
    correct(name, lambda rows: judged.extend(row["checked by"] for row in rows))
    assert {"AB", "CD"} <= set(judged)


def test_a_table_s_columns_may_be_moved_and_capitalised():
    results = spacy_absa.analyze([TEXTS[0]], output="out.xlsx")
    kept = ["text", "topic", "polarity", "aspect", "statement", "overall", "request", "row"]
    correct("out.xlsx", lambda rows: [{name.title(): row[name] for name in kept} for row in rows])
    assert gist(saved("out.xlsx")) == gist(results)


@pytest.mark.parametrize("name", FORMATS)
def test_odd_texts_and_values_are_known_again(name):
    texts = ["Good\r\nfood.\x0b", "'=Bad _x000D_ bed", " +1 great\xa0staff 😀 ", "", "10", "-"]
    values = [None, "007", 2**60, 1.5, True, ["a", {"b": 1}]]
    rows = [{"id": 2**60 + n, "text": texts[n], "=odd": values[n]} for n in range(6)]
    add_all = partial(spacy_absa.analyze, rows, text_column="text", output=name, append=True)
    first = [(record["text"], verdicts(record)) for record in add_all()]
    before = Path(name).read_bytes()
    assert [(record["text"], verdicts(record)) for record in add_all()] == first
    assert Path(name).read_bytes() == before


def test_a_corrected_table_outranks_the_json_lines_beside_it():
    spacy_absa.analyze(REVIEWS[1:2], output="out.jsonl").write("out.xlsx")
    correct("out.xlsx", lambda rows: rows[0].update(topic="Mattresses"))
    for names in (["out.jsonl", "out.xlsx"], ["out.xlsx", "out.jsonl"]):
        spacy_absa.read_results(names).report("report.html", csv="summary.csv")
        assert "Mattresses" in Path("summary.csv").read_text("utf-8")


def test_a_report_under_the_same_topics_keeps_a_corrected_one():
    topics = {"Sleep": ["bed"], "Furniture": []}
    spacy_absa.analyze(REVIEWS[1:2], output="out.xlsx", topics=topics)
    correct("out.xlsx", lambda rows: rows[0].update(topic="Furniture"))
    spacy_absa.read_results("out.xlsx").report("report.html", csv="summary.csv", topics=topics)
    summary = Path("summary.csv").read_text("utf-8")
    assert "Furniture" in summary and "Sleep" not in summary


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"polarity": "negtive"}, "'polarity' is 'negtive', which is none of"),
        ({"polarity": None, "confidence": None}, "'polarity' is empty"),
        ({"aspect": "soup"}, "'aspect' is 'soup', which is not in the review's text"),
        ({"statement": "Too loud"}, "'statement' is 'Too loud'"),
        ({"confidence": "high"}, "'confidence' must be a number"),
        ({"confidence": 7}, "'confidence' must be from 0 to 1"),
        ({"request": "maybe"}, "'request' must be TRUE or FALSE"),
        ({"row": None}, "'row' must be the review's number"),
        ({"row": 1}, "'text' differs from that of review 1"),
    ],
)
def test_a_bad_cell_is_named_by_its_row(name, cells, message):
    spacy_absa.analyze([REVIEWS[1], REVIEWS[4]], output=name)
    correct(name, lambda rows: rows[1].update(cells))
    with pytest.raises(ValueError, match=f"{name}, row 3: {message}"):
        spacy_absa.read_results(name)


def test_adding_refuses_a_file_that_it_would_damage():
    Path("reviews.csv").write_text("text\nGood\n")
    Path("other.jsonl").write_text(json.dumps({"review": "Good"}))
    add(REVIEWS[:1], "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.create_sheet("Pivot")
    book.save("out.xlsx")
    refusals = {
        "reviews.csv": "no column 'row'",
        "other.jsonl": "not a result",
        "out.xlsx": "Pivot",
    }
    for name, message in refusals.items():
        with pytest.raises(ValueError, match=message):
            add(REVIEWS, name)
    assert len(saved("out.xlsx")) == 1


def test_corrections_that_are_saved_during_the_run_are_not_replaced(monkeypatch):
    add(REVIEWS[:1], "out.csv")
    call = Judge.__call__

    def meanwhile(self, texts, sides):
        correct("out.csv", lambda rows: rows[0].update(topic="Kitchen"))
        return call(self, texts, sides)

    monkeypatch.setattr(Judge, "__call__", meanwhile)
    with pytest.raises(ValueError, match="was changed during the run"):
        add(REVIEWS, "out.csv")
    add(REVIEWS, "out.csv", resume=True)
    assert len(saved("out.csv")) == 6 and verdicts(saved("out.csv")[0])[0][2] == "Kitchen"
