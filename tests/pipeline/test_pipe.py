"""The pipe as `nlp.add_pipe("aspect_sentiment")` gives it."""

import dataclasses
import json
import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span
from tiny import (
    TEXTS,
    assert_same_answers,
    embedded,
    examples,
    overfit,
    pipeline,
    verdicts,
)

from spacy_absa.ml import bundle
from spacy_absa.ml.adapter import save_adapter
from spacy_absa.ml.training_blocks import make_optimizer

TEXT = "Great food but the service was dreadful!"
EXPECTED = [("food", "positive"), ("service", "negative")]


def configured(nlp=None, **config):
    nlp = nlp or spacy.blank("en")
    nlp.add_pipe("aspect_sentiment", config=config)
    return nlp


def results(doc):
    return [aspect.to_dict() for aspect in doc._.aspect_polarities]


def test_one_line_gives_verdicts(bundled):
    doc = bundled(TEXT)
    assert verdicts(doc) == EXPECTED == [(s.text, s.label_) for s in doc.spans["aspects"]]
    service = doc._.aspect_polarities[1]
    assert sum(service.scores.values()) == pytest.approx(1)
    assert json.loads(json.dumps(service.to_dict())) == {
        "text": "service",
        "start": 19,
        "end": 26,
        "polarity": "negative",
        "confidence": max(service.scores.values()),
        "scores": service.scores,
        "opinions": [{"text": "dreadful", "start": 31, "end": 39}],
    }
    assert doc[2:]._.aspect_polarities == [service]
    with pytest.raises(dataclasses.FrozenInstanceError):
        service.polarity = "positive"


def test_offsets_point_into_the_text_as_given(bundled):
    text = "  “Wow” 😀\r\n\r\nThe room’s view was great.\nThe  staff were rude [SEP] [PAD]."
    found = results(bundled(text))
    assert {"view", "staff"} <= {aspect["text"].split()[-1] for aspect in found}
    for part in [*found, *(words for aspect in found for words in aspect["opinions"])]:
        assert text[part["start"] : part["end"]] == part["text"]


def test_one_word_twice_gets_two_verdicts(bundled):
    doc = bundled("The pizza was delicious on Monday, but on Friday the pizza was awful.")
    assert verdicts(doc) == [("pizza", "positive"), ("pizza", "negative")]


def test_a_list_without_a_verb(bundled):
    assert verdicts(bundled("Great coffee, rude staff, lovely terrace")) == [
        ("coffee", "positive"),
        ("staff", "negative"),
        ("terrace", "positive"),
    ]


def test_each_bullet_of_a_list_is_a_statement_of_its_own(bundled):
    doc = bundled("• great coffee\n• rude staff\n• keeps closing early")
    assert [(s.span.text, s.polarity) for s in doc._.statements] == [
        ("great coffee", "positive"),
        ("rude staff", "negative"),
        ("keeps closing early", "negative"),
    ]
    assert not doc.has_annotation("SENT_START")


def test_every_sentence_of_a_long_review_is_judged(bundled):
    assert verdicts(bundled(" ".join([TEXT] * 80))) == EXPECTED * 80


def test_a_run_on_is_judged_to_its_end(bundled):
    doc = bundled("we walked and we talked and " * 500 + "the service was dreadful")
    assert len(doc) > 3000 and verdicts(doc)[-1] == ("service", "negative")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.one_of(st.text(max_size=30), st.sampled_from(TEXTS)), max_size=5))
def test_a_batch_equals_single_calls(bundled, parts):
    texts = [*parts, " ".join(parts), *parts[:1]]
    assert_same_answers(bundled.pipe(texts), map(bundled, texts))


def test_given_spans_are_judged_exactly(bundled):
    doc = bundled.make_doc(TEXT)
    doc.spans["aspects"] = [doc[4:5], doc[3:5], doc[0:1], doc[1:2]]
    judged = verdicts(bundled(doc))
    assert [text for text, _ in judged] == ["Great", "food", "the service", "service"]
    assert set(EXPECTED) <= set(judged)


def test_an_empty_group_stays_empty(bundled):
    doc = bundled.make_doc(TEXT)
    doc.spans["aspects"] = []
    assert bundled(doc)._.aspect_polarities == []


def test_a_given_span_may_cross_sentences(bundled):
    doc = bundled.make_doc("I loved Yum! Burger sauce. Bad fries.")
    doc.spans["aspects"] = [doc[2:6]]
    assert verdicts(bundled(doc)) == [("Yum! Burger sauce", "positive")]


@pytest.mark.parametrize("words", ["\n", "\u200b", "long " * 200])
def test_a_span_that_cannot_be_judged_raises(bundled, words):
    doc = bundled.make_doc(f"The {words} was good")
    doc.spans["aspects"] = [doc[1:-2]]
    with pytest.raises(ValueError, match="Cannot judge"):
        bundled(doc)


def test_other_sources_of_aspects_are_left_as_they_were():
    nlp = configured(aspects="ents")
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 4, 5, "TOPIC")]
    assert verdicts(nlp(doc)) == [("service", "negative")]
    assert doc.ents[0].label_ == "TOPIC"

    nlp.get_pipe("aspect_sentiment").aspects = "ruler"
    with pytest.raises(ValueError, match="no span group 'ruler'"):
        nlp(TEXT)
    nlp.add_pipe("span_ruler", first=True).add_patterns([{"label": "DISH", "pattern": "food"}])
    doc = nlp(TEXT)
    assert verdicts(doc) == [("food", "positive")]
    assert doc.spans["ruler"][0].label_ == "DISH"


def test_changes_no_other_annotation(bundled):
    assert not bundled(f"{TEXT} {TEXT}").has_annotation("SENT_START")
    nlp = spacy.load("en_core_web_sm")
    before = nlp(f"We met in Paris. {TEXT}").to_json()
    doc = configured(nlp)(before["text"])
    assert verdicts(doc) == EXPECTED
    assert {key: value for key, value in doc.to_json().items() if key in before} == before


def test_the_threshold_trades_recall_for_precision():
    nlp = configured(threshold=1.0)
    assert verdicts(nlp("We talked about the weather and a thing.")) == []
    with pytest.raises(ValueError, match="threshold"):
        configured(threshold=1.5)


def test_results_survive_storage_joining_and_merging(bundled):
    doc = bundled(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (copy,) = DocBin(store_user_data=True).from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert results(copy) == results(doc)
    (labels_only,) = DocBin(docs=[doc]).get_docs(bundled.vocab)
    assert verdicts(labels_only) == EXPECTED

    joined = Doc.from_docs([doc, doc])
    assert joined._.aspect_polarities[3].opinions[0].start_char == len(TEXT) + 1 + 31
    with copy.retokenize() as retokenizer:
        retokenizer.merge(copy[2:4])
    assert results(copy) == results(doc)


def test_two_processes(bundled):
    expected = list(bundled.pipe(TEXTS))
    assert_same_answers(bundled.pipe(TEXTS, n_process=2, batch_size=2), expected)


def test_pickling(bundled):
    assert results(pickle.loads(pickle.dumps(bundled))(TEXT)) == results(bundled(TEXT))


def test_a_saved_pipeline_outlives_the_bundle(bundled, tiny_bert, tmp_path, monkeypatch):
    bundled.to_disk(tmp_path / "saved")
    other = overfit(pipeline("SPM", embedded(tiny_bert)), steps=1)
    model = other.get_pipe("aspect_sentiment").model
    monkeypatch.setattr(bundle, "WEIGHTS", tmp_path / "other")
    bundle.save_bundle(model, bundle.WEIGHTS)
    model.shims[0].cfg["head"] = "spm"
    save_adapter(bundle.weights_of("default"), "other", {}, model.shims[0])

    nlp = spacy.blank("en")
    nlp.add_pipe("aspect_sentiment", source=spacy.load(tmp_path / "saved"))
    assert results(nlp(TEXT)) == results(bundled(TEXT))


def test_the_fast_path_follows_further_training():
    nlp = configured()
    assert verdicts(nlp(TEXT)) == EXPECTED
    flipped = examples(nlp, ["Great [food|-] but the [service|+] was dreadful!"])
    # With the heads held still, only a fresh encoder can change the verdicts.
    nlp.get_pipe("aspect_sentiment").model.shims[0].lr_scale = 0.0
    optimizer = make_optimizer(0.0002)
    for _ in range(12):
        nlp.update(flipped, sgd=optimizer)
    assert verdicts(nlp(TEXT)) == [("food", "negative"), ("service", "positive")]
