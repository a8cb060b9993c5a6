"""Requests in labelled files."""

import json

import pytest
import spacy

from spacy_absa.analysis.statement_table import Layout, to_table, write_table
from spacy_absa.training.convert import convert
from spacy_absa.training.corpus.docbin import to_doc
from spacy_absa.training.corpus.read import read_corpus

TEXT = "Add a widget. It crashes. Nice icons."


def table(*requests):
    rows = zip(["widget,-", ",-", "icons,+"], requests, strict=True)
    return "text,aspect,polarity,request\n" + "".join(f"{TEXT},{a},{b}\n" for a, b in rows)


def statement(words, aspect, polarity, request):
    def placed(part):
        return {"text": part, "start": TEXT.index(part), "end": TEXT.index(part) + len(part)}

    verdict = {"polarity": polarity, "confidence": 0.9, "opinions": [], "topic": None}
    return placed(words) | verdict | {"aspect": aspect and placed(aspect), "request": request}


STATEMENTS = [
    statement("Add a widget", "widget", "negative", True),
    statement("It crashes", None, "negative", False),
    statement("Nice icons", "icons", "positive", False),
]
ASPECTS = [each["aspect"] | {"polarity": each["polarity"]} for each in STATEMENTS[::2]]
MARKED = [True, None, False]  # the widget, the icons and the crash


def requests(path):
    [text] = read_corpus(path).texts
    return [label.request for label in text.statements]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", table("TRUE", "FALSE", "FALSE"), MARKED),
        ("a.csv", table("x", "", ""), MARKED),
        ("a.csv", table("1.0", "0.0", "yes"), MARKED),
        ("a.csv", table("FALSE", "FALSE", "FALSE"), [None] * 3),
        ("a.csv", table("1", "2", "3"), [None] * 3),
        ("a.jsonl", json.dumps({"text": TEXT, "statements": STATEMENTS}), MARKED),
        (
            "a.jsonl",
            json.dumps({"text": TEXT, "statements": STATEMENTS, "aspects": ASPECTS}),
            MARKED,
        ),
        (
            "a.jsonl",
            json.dumps({"text": TEXT, "aspects": [ASPECTS[0] | {"request": True}]}),
            [True],
        ),
    ],
)
def test_requests_are_read_and_converted(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    convert(tmp_path / name, tmp_path / "a.spacy")
    assert requests(tmp_path / name) == requests(tmp_path / "a.spacy") == expected


def test_a_bad_cell_is_named_by_its_row(tmp_path):
    (tmp_path / "a.csv").write_text(table("yes", "maybe", "no"))
    with pytest.raises(ValueError, match="line 3: 'request' must be true or false, not 'maybe'"):
        read_corpus(tmp_path / "a.csv")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_every_column_of_a_results_table_is_accepted(tmp_path, suffix):
    record = {"row": 1, "text": TEXT, "overall": "negative", "statements": STATEMENTS}
    record |= {"fields": {"id": 7, "request": "R-7"}, "id_column": "id", "added": "2024-05-01"}
    record |= {"judged_by": "default", "column": "Cons", "side": "negative"}
    write_table(to_table([record], Layout.of([record])), path := tmp_path / f"results{suffix}")
    corpus = read_corpus(path)
    assert requests(path) == MARKED
    assert not corpus.summary()
    assert corpus.texts[0].asked == "negative"
    doc = to_doc(spacy.blank("en"), corpus.texts[0])
    assert [each.request for each in doc._.statements] == [True, False, False]
