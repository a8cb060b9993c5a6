"""A Doc that already has results: judged again, saved, joined or cut."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_absa.ml.verdict import Verdict

TEXT = "Lovely graphics, but it keeps crashing. Not worth the money."
OTHER = "The waiter was rude. Never again."


def said(doc):
    return [(s.span.text, s.aspect and s.aspect.text, s.polarity) for s in doc._.statements]


def reloaded(doc, **options):
    data = DocBin(docs=[doc], **options).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


def test_a_second_run_gives_the_same(bundled):
    doc = bundled(TEXT)
    first = [statement.to_dict() for statement in doc._.statements]
    assert any(statement["aspect"] is None for statement in first)
    assert [statement.to_dict() for statement in bundled(doc)._.statements] == first


@pytest.mark.parametrize("store_user_data", [False, True])
def test_a_saved_doc_takes_other_topics(bundled, store_user_data, monkeypatch):
    doc = reloaded(bundled(TEXT), store_user_data=store_user_data)
    before = said(doc)
    monkeypatch.setattr(bundled.get_pipe("aspect_sentiment"), "topics", {"Crashes": ["crash"]})
    assert said(bundled(doc)) == before
    assert doc._.topic_polarities == {"Crashes": "negative"}


@pytest.mark.parametrize("first", [TEXT, "We drove up on a Friday."])
def test_a_fresh_doc_joined_to_a_judged_one_is_judged(bundled, first):
    joined = Doc.from_docs([bundled(first), bundled.make_doc(OTHER)])
    assert said(bundled(joined)) == said(bundled(f"{first} {OTHER}"))
    assert ("The waiter was rude", "waiter", "negative") in said(joined)


@pytest.mark.parametrize("edited", [False, True])
def test_given_aspects_stay_given(bundled, edited):
    doc = bundled(TEXT) if edited else bundled.make_doc(TEXT)
    doc.spans["aspects"] = [doc[11:12]]
    for _ in range(2):
        doc = reloaded(bundled(doc))
        assert [aspect for _, aspect, _ in said(doc)] == ["money"]


def test_a_span_as_a_doc_keeps_its_statements(bundled):
    doc = bundled(f"{OTHER} {TEXT} {OTHER}")
    span = doc.char_span(len(OTHER) + 1, len(OTHER) + 1 + len(TEXT))
    part = span.as_doc(copy_user_data=True)

    def details(owner):
        return [(s.topic, s.scores, [o.text for o in s.opinions]) for s in owner._.statements]

    assert len(said(span)) >= 3 and said(part) == said(span) and details(part) == details(span)
    assert [aspect.span.text for aspect in part._.aspect_polarities] == ["graphics"]
    (cut,) = doc[span.start + 1 : span.start + 2].as_doc(copy_user_data=True)._.aspect_polarities
    assert (cut.span.text, cut.opinions) == ("graphics", ())


def test_predicting_changes_nothing(bundled):
    pipe, doc = bundled.get_pipe("aspect_sentiment"), bundled.make_doc("<p>Great food</p><p>Rude")
    before = doc.to_bytes()
    (verdicts,) = pipe.predict([doc])
    assert doc.to_bytes() == before
    pipe.set_annotations([doc], [verdicts])
    assert [s.to_dict() for s in doc._.statements] == [v.to_dict(doc.text) for v in verdicts]


@pytest.mark.parametrize("aspect", [None, (22, 31)])
def test_a_request_survives_every_kind_of_saving(bundled, aspect):
    doc = bundled.make_doc("Love it. Please add a dark mode.")
    verdicts = [
        Verdict((0, 7), None, "positive", {"positive": 1.0}, [], [], False),
        Verdict((9, 31), aspect, "negative", {"negative": 1.0}, [], [], False, request=True),
    ]
    bundled.get_pipe("aspect_sentiment").set_annotations([doc], [verdicts])
    copies = [reloaded(doc), reloaded(doc, store_user_data=True), Doc.from_docs([doc])]
    copies += [Doc(doc.vocab).from_bytes(doc.to_bytes()), doc[:].as_doc(copy_user_data=True)]
    for copy in copies:
        assert said(copy) == said(doc)
        assert [statement.request for statement in copy._.statements] == [False, True]
        assert copy._.overall_polarity == "positive"
