"""What every architecture must do, and what each refuses."""

import pickle
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
import spacy
from tiny import (
    LABELLED,
    TEXTS,
    assert_same_answers,
    embedded,
    examples,
    labelled_verdicts,
    listening,
    overfit,
    pipeline,
    verdicts,
)

from scripts import configs
from spacy_absa import render
from spacy_absa.ml.training_blocks import make_optimizer

BILSTM = {"@architectures": "spacy_absa.BiLSTM.v1", "width": 32, "dropout": 0.0}


def parser(vectors=True):
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    nlp.config["initialize"].update(vectors=None, lookups=None, vocab_data=None)
    return with_vectors(nlp) if vectors else nlp


def with_vectors(nlp):
    random = np.random.default_rng(0)
    for word in sorted({t.lower_ for text in TEXTS for t in nlp.make_doc(text)}):
        nlp.vocab.set_vector(word, random.normal(size=16).astype("f"))
    return nlp


def on_vectors(architecture, nlp=None, **arguments):
    nlp = nlp or with_vectors(spacy.blank("en"))
    return pipeline(architecture, BILSTM, nlp, lr_scale=2.0, **arguments)


SYSTEMS = {
    "plain": lambda bert: pipeline("Plain", embedded(bert)),
    "spm-listener": listening,
    "spm-paper": lambda bert: pipeline("SPM", embedded(bert), aspect_from="embeddings", depth=3),
    "sentrl": lambda _: pipeline("SentRL", BILSTM, parser(), dropout=0.0, lr_scale=5.0),
    "sentrl-paper": lambda _: pipeline(
        "SentRL", BILSTM, parser(), version=2, published=True, lr_scale=5.0
    ),
    "sentrl-own-bilstm": lambda _: on_vectors(
        "SentRL", parser(), version=2, published=True, width=32, bilstm_width=32, dropout=0.0
    ),
    "sentrl-transformer": lambda bert: pipeline(
        "SentRL", embedded(bert), parser(vectors=False), policy="random", shortcut=True
    ),
    "bert-sep": lambda bert: pipeline("BertSep", embedded(bert)),
    "bert-att": lambda bert: pipeline("BertAtt", embedded(bert)),
    "svm": lambda _: on_vectors("SVM", parser(), cost=1.0),
    "lstm": lambda _: on_vectors("LSTM", width=32, dropout=0.0),
    "memnet": lambda _: on_vectors("MemNet", dropout=0.0),
    "aoa": lambda _: on_vectors("AOA", width=32, dropout=0.0),
    "ian": lambda _: on_vectors("IAN", width=32, dropout=0.0),
    "tnet-lf": lambda _: on_vectors("TNetLF", width=32, dropout=0.0),
    "ascnn": lambda _: on_vectors("ASCNN", width=32, dropout=0.0),
    "asgcn-dt": lambda _: on_vectors("ASGCN", parser(), directed=True, width=32, dropout=0.0),
    "asgcn-dg": lambda _: on_vectors("ASGCN", parser(), width=32, dropout=0.0),
}
# The LSTM never sees the aspect, so it can learn only one verdict for a sentence.
ONE_VERDICT = [line.replace("|-|", "|+|") if "|+|" in line else line for line in LABELLED]
ONE_VERDICT = [line.replace("|0]", "|+]") for line in ONE_VERDICT]


def lines_for(name):
    return ONE_VERDICT if name == "lstm" else LABELLED


@pytest.fixture(scope="module")
def train(tiny_bert):
    return cache(lambda name: overfit(SYSTEMS[name](tiny_bert), lines_for(name)))


@pytest.fixture(params=SYSTEMS)
def nlp(request, train):
    return train(request.param)


@pytest.mark.parametrize("name", SYSTEMS)
def test_overfits_spans_verdicts_and_opinions(train, name):
    nlp, lines = train(name), lines_for(name)
    docs = list(nlp.pipe(TEXTS))
    assert list(map(verdicts, docs)) == labelled_verdicts(lines)
    opinions = [[words.text for words in a.opinions] for a in docs[0]._.aspect_polarities]
    assert opinions == [["Great"], ["dreadful"]]
    assert nlp.evaluate(examples(nlp, lines))["polarity_acc"] == 1


def test_reloads_to_the_same_answers(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert_same_answers(nlp.pipe(TEXTS), spacy.load(tmp_path).pipe(TEXTS))


def test_a_batch_equals_single_calls(nlp):
    texts = ["", *TEXTS, " \n ", " ".join(TEXTS), "  " + TEXTS[0], TEXTS[0], "\u200b", ""]
    texts += ["food", "The battery  life\nis poor \n"]
    assert_same_answers(nlp.pipe(texts), map(nlp, texts))


def test_a_batch_of_given_aspects_equals_single_calls(nlp):
    def docs():
        for text, ranges in [
            ("food", [(0, 1)]),
            (TEXTS[0], [(0, 2), (1, 2), (2, 8)]),
            ("", []),
            ("The battery  life is poor", [(1, 4), (5, 6)]),
        ]:
            doc = nlp.make_doc(text)
            doc.spans["aspects"] = [doc[start:end] for start, end in ranges]
            yield doc

    assert_same_answers(nlp.pipe(docs()), map(nlp, docs()))


def test_the_suite_covers_every_classifier(train):
    def classifier(config):
        return config["components"]["aspect_sentiment"]["model"]["@architectures"]

    covered = {classifier(train(name).config) for name in SYSTEMS}
    listed = {classifier(configs.load(name)) for name in configs.model_names()}
    assert covered == listed - {"spacy_absa.Bundled.v1"}  # a trained model, and no classifier


def test_judges_the_last_word_of_a_run_on(nlp):
    doc = nlp.make_doc("the food and " * 400 + "service")
    doc.spans["aspects"] = [doc[1:2], doc[-1:]]
    aspects = nlp(doc)._.aspect_polarities
    assert [aspect.span.start for aspect in aspects] == [1, 1200]
    assert all(abs(token.i - 1200) < 200 for token, _ in aspects[1].evidence)


@pytest.mark.parametrize("name", ["plain", "spm-listener"])
def test_survives_pickling(train, name):
    nlp = train(name)
    assert_same_answers(nlp.pipe(TEXTS), pickle.loads(pickle.dumps(nlp)).pipe(TEXTS))


@pytest.mark.parametrize("name", ["sentrl", "sentrl-paper", "sentrl-transformer"])
def test_the_evidence_is_a_walk_on_the_parse(train, name):
    doc = train(name)(TEXTS[0])
    for aspect in doc._.aspect_polarities:
        walk = [token for token, _ in aspect.evidence]
        assert len(walk) == 4 and walk[0] == aspect.span.root
        assert all(a == b or a.head == b or b.head == a for a, b in pairwise(walk))
    assert render(doc).count("<svg") == 2


def test_spms_evidence_is_its_strongest_attention(train):
    doc = train("spm-listener")("I went on Friday. " + TEXTS[0])
    for aspect in doc._.aspect_polarities:
        tokens, weights = zip(*aspect.evidence, strict=True)
        assert all(token.doc is doc and token.i >= 5 for token in tokens)
        assert list(weights) == sorted(weights, reverse=True) and 0 < sum(weights) <= 1.0001
    assert "<svg" not in render(doc)


def test_sentrl_without_a_parse_names_the_cure(train):
    nlp = train("sentrl")
    with nlp.select_pipes(disable="parser"), pytest.raises(ValueError, match="Put a parser"):
        nlp(TEXTS[0])


def test_the_bilstm_without_vectors_names_the_cure(train):
    with pytest.raises(ValueError, match="en_core_web_md"):
        overfit(pipeline("Plain", BILSTM))
    with pytest.raises(ValueError, match="en_core_web_md"):
        train("sentrl").get_pipe("aspect_sentiment")(spacy.blank("en")(TEXTS[0]))


def test_a_listener_without_its_transformer_raises(train):
    nlp = train("spm-listener")
    with nlp.select_pipes(disable="transformer"), pytest.raises(ValueError, match="none ran"):
        nlp(TEXTS[0])


def test_a_transformer_that_cuts_a_sentence_raises(tiny_bert):
    nlp = overfit(listening(tiny_bert, "spacy-transformers.doc_spans.v1"), steps=1)
    with pytest.raises(ValueError, match="cut off"):
        nlp("the food and " * 400)


def test_gradients_reach_the_shared_transformer(tiny_bert):
    nlp = overfit(listening(tiny_bert), steps=0)
    weights = nlp.get_pipe("transformer").model.transformer.encoder.layer[0].output.dense.weight
    before = weights.detach().clone()
    # A batch without aspects must send its gradients too.
    nlp.update(examples(nlp, ["I went on Friday."]), sgd=False)
    nlp.get_pipe("transformer").finish_update(make_optimizer(0.01, weight_decay=0.0))
    assert (weights - before).abs().max() > 0.001


def test_an_untrained_model_gives_no_verdict(tiny_bert):
    nlp = pipeline("SPM", embedded(tiny_bert))
    with pytest.raises(ValueError, match="untrained"):
        nlp(TEXTS[0])
    with pytest.raises(ValueError, match="untrained"):
        overfit(nlp, steps=0)(TEXTS[0])


def test_labels_come_from_the_training_data(tiny_bert):
    nlp = pipeline("Plain", embedded(tiny_bert))
    pairs = examples(nlp)
    for example in pairs:
        spans = list(example.reference.spans["aspects"])
        for span in spans:
            span.label_ = "good" if span.label_ == "positive" else "other"
        example.reference.spans["aspects"] = spans
    nlp.initialize(lambda: pairs)
    assert nlp.get_pipe("aspect_sentiment").labels == ("good", "other")
    with pytest.raises(ValueError, match="'positive'.*not one of"):
        nlp.update(examples(nlp))


def test_training_data_without_aspects_is_refused(tiny_bert):
    with pytest.raises(ValueError, match="No labelled aspects"):
        overfit(pipeline("Plain", embedded(tiny_bert)), ["I went on Friday."])


def test_a_missing_encoder_is_named(tmp_path):
    with pytest.raises(ValueError, match="Cannot load the encoder"):
        overfit(pipeline("Plain", embedded(str(tmp_path / "nothing" / "here"))))
