"""`doc._.statements`, from the bundled model."""

import dataclasses
import json
import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

TEXT = "Lovely graphics, but it keeps crashing. Not worth the money."


def said(part):
    return [
        (s.span.text, s.aspect and s.aspect.text, s.polarity, s.topic) for s in part._.statements
    ]


def results(doc):
    return [statement.to_dict() for statement in doc._.statements]


def test_verdicts_with_and_without_an_aspect(bundled):
    doc = bundled(TEXT)
    assert said(doc) == [
        ("Lovely graphics", "graphics", "positive", "Look and design"),
        ("it keeps crashing", None, "negative", "Reliability"),
        ("Not worth the money", None, "negative", "Price and value"),
    ]
    assert said(doc[8:]) == said(doc)[2:]
    assert [aspect.span.text for aspect in doc._.aspect_polarities] == ["graphics"]
    assert doc._.topic_polarities == {
        "Look and design": "positive",
        "Reliability": "negative",
        "Price and value": "negative",
    }


def test_a_statement_is_immutable_and_gives_plain_json(bundled):
    first = bundled(TEXT)._.statements[0]
    assert json.loads(json.dumps(first.to_dict())) == {
        "text": "Lovely graphics",
        "start": 0,
        "end": 15,
        "aspect": {"text": "graphics", "start": 7, "end": 15},
        "polarity": "positive",
        "confidence": max(first.scores.values()),
        "scores": first.scores,
        "opinions": [{"text": "Lovely", "start": 0, "end": 6}],
        "topic": "Look and design",
        "request": False,
    }
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.topic = None


@pytest.mark.parametrize("text", ["We drove up on a Friday.", "", " \n ", "The", "i", "-", "N/A"])
def test_a_fact_gives_none(bundled, text):
    assert bundled(text)._.statements == []


def test_a_topic_with_praise_and_a_complaint_is_mixed(bundled):
    doc = bundled("The soup was delicious. The steak was burnt. We also had rice.")
    assert doc._.topic_polarities == {"Food and drink": "mixed"}


def test_given_aspects_are_all_the_statements(bundled):
    doc = bundled.make_doc(TEXT)
    doc.spans["aspects"] = [doc[1:2]]
    assert said(bundled(doc)) == said(bundled(TEXT))[:1]


def test_statements_follow_edits_of_the_aspects(bundled):
    doc = bundled("Great food but the service was dreadful!")
    doc.spans["aspects"] = [doc.char_span(6, 10, "neutral")]
    assert [row[1:3] for row in said(doc)] == [("food", "neutral")]


def test_statements_survive_saving_and_processes(bundled):
    doc = bundled(TEXT)

    def through_docbin(**options):
        data = DocBin(docs=[doc], **options).to_bytes()
        return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))

    assert said(through_docbin()) == said(doc)
    assert results(through_docbin(store_user_data=True)) == results(doc)
    assert results(pickle.loads(pickle.dumps(doc))) == results(doc)
    assert said(Doc.from_docs([doc, bundled(TEXT)])) == 2 * said(doc)
    assert [said(each) for each in bundled.pipe([TEXT] * 2, n_process=2)] == [said(doc)] * 2


@pytest.mark.parametrize("name", ["statements", "aspect_polarities"])
def test_pickling_a_record_names_the_plain_form(bundled, name):
    with pytest.raises(TypeError, match=r"to_dict\(\)"):
        pickle.dumps(bundled(TEXT)._.get(name))


WORDS = ["food", "great", "never again", "but", ".", "\n", "😡", "<br>", "<b>", "&amp;", "Ã©", " "]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*WORDS, "\u200b", "𝐛𝐚𝐝", " ", " "]), max_size=14).map("".join))
def test_any_text_gives_sound_statements(bundled, text):
    doc = bundled(text)
    assert doc.text == text
    named = [statement for statement in doc._.statements if statement.aspect is not None]
    assert [(s.aspect, s.scores) for s in named] == [
        (aspect.span, aspect.scores) for aspect in doc._.aspect_polarities
    ]
    assert all(s.span.start <= s.aspect.start < s.aspect.end <= s.span.end for s in named)
    assert all(text[row["start"] : row["end"]] == row["text"] != "" for row in results(doc))
