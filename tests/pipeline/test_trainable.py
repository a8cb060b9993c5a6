"""In training, the pipe behaves as spaCy's own do."""

import pytest
import spacy
from spacy.cli.init_pipeline import _init_labels
from spacy.training import Corpus
from spacy.util import registry
from thinc.api import Adam
from tiny import (
    LABELLED,
    TEXTS,
    assert_same_answers,
    embedded,
    examples,
    labelled,
    labelled_verdicts,
    listening,
    overfit,
    pipeline,
    verdicts,
)

from spacy_absa.ml.training_blocks import make_optimizer
from spacy_absa.training.corpus.docbin import from_doc, to_doc, write_docs

NAME = "aspect_sentiment"


@pytest.fixture
def nlp(tiny_bert):
    return pipeline("Plain", embedded(tiny_bert) | {"int8": True})


def scores(nlp):
    return nlp.get_pipe(NAME).judge_gold(examples(nlp))


def test_the_bundled_model_survives_spacys_default_optimizer():
    nlp = spacy.blank("en")
    nlp.add_pipe(NAME)
    spacy.util.fix_random_seed(0)
    before, sgd = scores(nlp), nlp.resume_training()
    for _ in range(8):
        nlp.update(examples(nlp, LABELLED[1:2]), sgd=sgd)
    assert scores(nlp) != before
    doc = nlp("The room was lovely, but the breakfast was awful.")
    assert verdicts(doc) == [("room", "positive"), ("breakfast", "negative")]


def test_it_can_annotate_from_the_first_step(nlp):
    seen = []
    spacy.Language.component("test_spy", func=lambda doc: seen.append(doc) or doc)
    overfit(nlp, steps=0).add_pipe("test_spy")
    nlp.update(examples(nlp), sgd=False, annotates=[NAME, "test_spy"])
    assert len(seen) == len(TEXTS) and all("aspects" in doc.spans for doc in seen)


def test_use_params_swaps_in_the_averages_and_back(nlp):
    overfit(nlp, steps=0)
    sgd = Adam(0.01, use_averages=True)
    for _ in range(3):
        nlp.update(examples(nlp), sgd=sgd)
    own = scores(nlp)
    with nlp.use_params(sgd.averages):
        averaged, saved = scores(nlp), nlp.to_bytes()
    assert scores(nlp) == own != averaged
    assert scores(nlp.from_bytes(saved)) == averaged


def test_add_label_counts_until_the_pipe_is_initialized(nlp):
    pipe = nlp.get_pipe(NAME)
    assert [pipe.add_label("mixed"), pipe.add_label("mixed"), pipe.labels] == [1, 0, ("mixed",)]
    overfit(nlp, steps=0)
    assert pipe.labels == ("mixed", "negative", "neutral", "positive")
    assert pipe.add_label("positive") == 0
    for label, cause in [("odd", "already initialized"), (3, "E187")]:
        with pytest.raises(ValueError, match=cause):
            pipe.add_label(label)


def test_saved_labels_initialize_another_pipe(nlp, tiny_bert, tmp_path):
    _init_labels(overfit(nlp, steps=0), tmp_path)
    other = pipeline("Plain", embedded(tiny_bert))
    reader = {"@readers": "spacy.read_labels.v1", "path": str(tmp_path / f"{NAME}.json")}
    other.config["initialize"]["components"][NAME] = {"labels": reader}
    other.initialize()
    assert other.get_pipe(NAME).labels == ("negative", "neutral", "positive")


def test_with_its_listener_replaced_it_stands_alone(tiny_bert, tmp_path):
    nlp = overfit(listening(tiny_bert), steps=40)
    expected = list(nlp.pipe(TEXTS))
    assert verdicts(expected[0])
    nlp.replace_listeners("transformer", NAME, ["model.tok2vec"])
    nlp.remove_pipe("transformer")
    nlp.to_disk(tmp_path)
    for alone in (nlp, spacy.load(tmp_path)):
        assert_same_answers(alone.pipe(TEXTS), expected)
        assert verdicts(alone("")) == []
        weights = alone.get_pipe(NAME).model.layers[0].layers[0].layers[0].transformer.embeddings
        before = weights.LayerNorm.bias.detach().clone()
        alone.initialize(lambda alone=alone: examples(alone))
        alone.update(examples(alone), sgd=make_optimizer(0.001))
        assert (weights.LayerNorm.bias != before).any()


@pytest.fixture
def long_review(nlp, tmp_path):
    """A DocBin with one long Doc that has sentences, and a short one."""
    docs = [to_doc(nlp, text) for text in labelled([" ".join(LABELLED), LABELLED[1]])]
    docs = list(map(spacy.pipeline.Sentencizer(), docs))
    spacy.tokens.DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "long.spacy")
    return str(tmp_path / "long.spacy")


def test_our_readers_max_length_keeps_the_labels(nlp, long_review):
    read = registry.readers.get("spacy_absa.Corpus.v1")(long_review, max_length=20)
    texts = [from_doc(example.reference) for example in read(nlp)]
    assert [text.labels for text in texts] == [t.labels for t in labelled([*LABELLED, LABELLED[1]])]


def test_the_parts_of_a_partly_labelled_text_are_partly_labelled(nlp, tmp_path):
    doc = to_doc(nlp, labelled([" ".join(LABELLED)])[0])
    doc.spans["aspects_unknown"] = [doc[:]]
    write_docs([doc], tmp_path / "part.spacy")
    read = registry.readers.get("spacy_absa.Corpus.v1")(tmp_path / "part.spacy", max_length=20)
    parts = [example.reference for example in read(nlp)]
    assert list(map(verdicts, parts)) == labelled_verdicts()
    assert all(list(part.spans["aspects_unknown"]) == [part[:]] for part in parts)


def test_labels_that_the_stock_readers_max_length_drops_are_reported(nlp, long_review, caplog):
    nlp.initialize(lambda: Corpus(long_review, max_length=20)(nlp))
    assert "5 of 6 training Docs have no" in caplog.text and "max_length" in caplog.text
