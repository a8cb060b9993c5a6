"""Results stay right beside other pipes."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin

TEXT = "In New York City the battery life was dreadful. Never again. I loved the screen"


def said(doc):
    return [(s.aspect and s.aspect[-1].text.split()[-1], s.polarity) for s in doc._.statements]


@pytest.mark.parametrize("later", ["merge_entities", "merge_noun_chunks", "doc_cleaner"])
def test_a_later_pipe_is_harmless(bundled, later):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("aspect_sentiment")
    expected = said(nlp(TEXT))
    assert expected[-2:] == [(None, "negative"), ("screen", "positive")]
    nlp.add_pipe(later)
    saved = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    docs = [nlp(TEXT), Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes())]
    for doc in (*docs, *DocBin().from_bytes(saved).get_docs(nlp.vocab)):
        assert doc.spans["aspects"][-1].text.endswith("screen")
        assert said(doc) == expected
        assert all(statement.confidence for statement in doc._.statements)


def test_a_loaded_doc_follows_a_merge(bundled):
    doc = Doc(bundled.vocab).from_bytes(bundled(TEXT).to_bytes())
    before = [statement.to_dict() for statement in doc._.statements]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:4])
    assert [statement.to_dict() for statement in doc._.statements] == before


@pytest.mark.parametrize("key", ["ruler", "aspects"])
def test_a_given_span_keeps_its_own_label(key):
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": key})
    ruler.add_patterns([{"label": "PART", "pattern": "battery"}])
    pipe = nlp.add_pipe("aspect_sentiment", config={"aspects": key})
    (aspect,) = pipe(nlp("Useless battery."))._.aspect_polarities
    assert (aspect.polarity, aspect.label, aspect.to_dict()["label"]) == (
        "negative",
        "PART",
        "PART",
    )


def test_the_sentences_of_a_long_doc_share_out_its_results(bundled):
    doc = bundled(spacy.blank("en").create_pipe("sentencizer")(bundled.make_doc(f"{TEXT}. " * 30)))
    for name in ("aspect_polarities", "statements"):
        assert [each for sent in doc.sents for each in sent._.get(name)] == doc._.get(name)
    doc.spans["aspects"] = list(doc.spans["aspects"])[:1]
    assert sum(len(sentence._.aspect_polarities) for sentence in doc.sents) == 1
