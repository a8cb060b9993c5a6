import json

import pandas
import pytest
from table_samples import GRID, RECORDS, TEXTS, column, opened, records

from spacy_absa.files.values import kind_of
from spacy_absa.files.writers import TABLE_WRITERS, OutputTable

REPLY = "Thank you for your review, and come again."
PAGES = [{"page": 1, "results": RECORDS[:2]}, {"page": 2, "results": RECORDS[2:]}]
# By name: what a service or a scraper saves, and the column that the texts should come out in.
SAVED = {
    "wrapped": ({"count": 3, "reviews": RECORDS, "next": None}, "text"),
    "wrapped twice": ({"result": {"name": "Inn", "reviews": RECORDS}}, "text"),
    "beside a description": ({"about": "A small inn by the sea.", "list": RECORDS}, "text"),
    "beside a message": ({"message": "The request went well.", "data": RECORDS}, "text"),
    "beside a comment": ({"comment": "Exported on Monday.", "items": RECORDS}, "text"),
    "strings": ({"reviews": TEXTS}, "text"),
    "keyed": ({f"r{record['id']}": record for record in RECORDS}, "text"),
    "keyed strings": (dict(zip(["r1", "r2", "r3"], TEXTS, strict=True)), "text"),
    "Firebase": ({"reviews": dict(zip(["-Na", "-Nb", "-Nc"], RECORDS, strict=True))}, "text"),
    "grouped": ({"North": RECORDS[:2], "South": RECORDS[2:]}, "text"),
    "pages": (PAGES, "results.text"),
    "lists of pages": ([RECORDS[:2], RECORDS[2:]], "text"),
    "Google Sheets": ({"range": "A1:B4", "values": GRID}, "text"),
    "nested": ([{"review": each, "reply": {"text": REPLY}} for each in RECORDS], "review.text"),
    "GraphQL": ({"data": {"edges": [{"node": each} for each in RECORDS]}}, "node.text"),
    "Elasticsearch": ({"hits": {"hits": [{"_source": each} for each in RECORDS]}}, "_source.text"),
    "App Store feed": (
        {"feed": {"entry": [{"title": {"label": "Hm"}, "content": {"label": t}} for t in TEXTS]}},
        "content.label",
    ),
    "Google Play": (
        [
            {"comments": [{"userComment": {"text": text}}, {"developerComment": {"text": REPLY}}]}
            for text in TEXTS
        ],
        "comments.userComment.text",
    ),
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", SAVED)
def test_the_records_are_found_wherever_they_lie(save, name, indent):
    content, text_column = SAVED[name]
    assert column(save(json.dumps(content, indent=indent), "a.json"), text_column) == TEXTS


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table"])
@pytest.mark.parametrize("index", [[0, 1, 2], [5, 2, 9], ["a", "b", "c"]])
@pytest.mark.parametrize("name", ["text", "Opinion of stay"])
def test_what_pandas_writes(save, orient, index, name):
    frame = pandas.DataFrame({"stars": [1, 5, 2], name: TEXTS}, index=index)
    found = records(save(frame.to_json(orient=orient), "a.json"))
    assert [(each["stars"], each[name]) for each in found] == list(frame.itertuples(False, None))


def test_a_dump_shows_its_rows_beside_its_own_comment(save):
    dump = [{"comment": "Export to JSON"}, {"type": "database"}, {"data": RECORDS}]
    assert [each.get("data.text") for each in records(save(json.dumps(dump), "a"))][2:] == TEXTS


def test_a_record_with_its_own_text_keeps_its_lists_and_opens_its_objects(save):
    record = {"text": TEXTS[0], "replies": [{"text": REPLY}] * 2}
    path = save(json.dumps(record | {"by": {"name": "Ann", "home": {"town": "Ely"}}}), "a.json")
    assert records(path) == [record | {"by.name": "Ann", "by.home.town": "Ely"}]


def test_a_null_object_has_null_fields(save):
    path = save(json.dumps([{"review": None}, {"review": {"text": "Good", "stars": 5}}]), "a.json")
    assert records(path)[0] == {"review.text": None, "review.stars": None}


def test_a_look_up_table_stays_one_value(save):
    saved = [{"text": "Good", "votes": {"a" * number: 1}} for number in range(1, 60)]
    assert records(save(json.dumps(saved), "a.json")) == saved


@pytest.mark.parametrize("between", ["", "\n", ",\n", "\n\ufeff"])
@pytest.mark.parametrize("indent", [None, 2])
def test_objects_may_follow_one_another(save, between, indent):
    content = between.join(json.dumps(record, indent=indent) for record in RECORDS)
    assert records(save(content, "a.json")) == RECORDS


def test_a_nested_field_can_be_asked_for(save):
    path = save(json.dumps([{"text": "No", "a": {"b": {"c": text}}} for text in TEXTS]), "a.json")
    assert column(path, "a.b.c", "a.b.c") == TEXTS


def test_the_records_that_are_passed_over_are_mentioned(save):
    path = save(json.dumps({"faq": [{"text": "Is there a lift here?"}], "reviews": RECORDS}), "a")
    assert opened(path).notes == ["Reading the records in 'reviews', and not those in 'faq'."]


def test_what_python_writes_and_the_standard_forbids_is_read(save):
    path = save('[{"text": "a\tb", "n": NaN}, {"text": "Cut \\ud83d", "n": 1}]', "a.json")
    first, second = records(path)
    assert (first["text"], str(first["n"]), second["text"]) == ("a\tb", "nan", "Cut \ufffd")


@pytest.mark.parametrize("suffix", TABLE_WRITERS)
def test_half_an_emoji_in_a_key_can_be_written_out(save, tmp_path, suffix):
    content = {"text": "Good", "a\ud83d": 1, "b\ude00": 2, "more": [{"b\ud83d": "\ude00"}]}
    (found,) = records(save(json.dumps(content), "a.jsonl"))
    kinds = {name: {kind_of(value)} for name, value in found.items()}
    TABLE_WRITERS[suffix](
        OutputTable(kinds, [list(found.values())]), out := tmp_path / f"o{suffix}"
    )
    (again,) = records(out)
    assert list(again) == ["text", "a\\ud83d", "b\\ude00", "more"]
    assert json.loads(again["more"]) == content["more"]
