"""The pipelines and DocBins of f6542e1 open whole. tests/data/v2/make_pipelines.py made them."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

V2 = Path(__file__).parent / "data" / "v2"
GIVEN = json.loads((V2 / "given.json").read_text())
LABELS = ("text", "start", "end", "aspect", "polarity", "topic")


def docs_of(name):
    return list(DocBin().from_disk(V2 / name).get_docs(spacy.blank("en").vocab))


def dicts(doc):
    return [statement.to_dict() for statement in doc._.statements]


def only(keys, statements):
    return [{key: statement[key] for key in keys} for statement in statements]


def test_a_pipeline_gives_its_statements_also_once_saved_again(tmp_path):
    shutil.unpack_archive(V2 / "bundled.zip", tmp_path / "old")
    spacy.load(tmp_path / "old").to_disk(tmp_path / "new")
    for folder in ("old", "new"):
        nlp = spacy.load(tmp_path / folder)
        for text, given in GIVEN["bundled"].items():
            found = dicts(nlp(text))
            assert only([*LABELS, "opinions"], found) == only([*LABELS, "opinions"], given) != []
            for new, old in zip(found, given, strict=True):
                assert new["scores"] == pytest.approx(old["scores"], abs=0.05)


def test_a_docbin_opens_whole():
    expected = [[each | {"request": False} for each in own] for own in GIVEN["docs"]]
    assert list(map(dicts, docs_of("user-data.spacy"))) == expected
    plain = docs_of("plain.spacy")
    assert [only(LABELS, dicts(doc)) for doc in plain] == [only(LABELS, own) for own in expected]
    assert plain[1]._.overall_polarity == "negative"


@pytest.mark.parametrize("name", ["plain.spacy", "user-data.spacy"])
def test_a_docbin_that_is_judged_again_loses_nothing(bundled, name):
    for doc, given in zip(bundled.pipe(docs_of(name)), GIVEN["docs"], strict=True):
        assert only(["aspect", "polarity"], dicts(doc)) == only(["aspect", "polarity"], given)
