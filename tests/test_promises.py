"""What the first release stored still opens, and the names that it documented still work.

tests/data/v1/make_pipelines.py made the files. Results and topics files are tested with analysis.
"""

import json
import shutil
from importlib import import_module
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from tiny import examples, labelled
from typer.main import get_group

from scripts import configs
from spacy_absa.cli import app
from spacy_absa.ml.training_blocks import make_optimizer
from spacy_absa.training.corpus.docbin import write_texts
from spacy_absa.training.corpus.read import read_corpus

V1 = Path(__file__).parent / "data" / "v1"
GIVEN = json.loads((V1 / "given.json").read_text())


def load(name, folder):
    shutil.unpack_archive(V1 / f"{name}.zip", folder)
    return spacy.load(folder)


def parsed(doc):
    for token in doc:
        token.head, token.dep_ = doc[min(token.i + 1, len(doc) - 1)], "dep"
    return doc


def assert_as_given(docs, name, tolerance):
    assert any(GIVEN[name].values())
    for doc, given in zip(docs, GIVEN[name].values(), strict=True):
        for aspect, old in zip(doc._.aspect_polarities, given, strict=True):
            new = aspect.to_dict()
            for key in ("text", "start", "end", "polarity", "opinions"):
                assert new[key] == old[key]
            for key in ("confidence", "scores"):
                assert new[key] == pytest.approx(old[key], abs=tolerance)
            weights = [weight for _, weight in aspect.evidence]
            assert weights == pytest.approx([each for _, each in old["evidence"]], abs=tolerance)
        assert [s.aspect for s in doc._.statements] == [a.span for a in doc._.aspect_polarities]


# The bundled model predicts in int8, and rounds otherwise than it did.
@pytest.mark.parametrize(
    ("name", "tolerance"), [("bundled", 0.05), ("spm", 1e-3), ("sentrl", 1e-3)]
)
def test_a_saved_pipeline_gives_its_verdicts_also_once_saved_again(name, tolerance, tmp_path):
    nlp = load(name, tmp_path / "old")
    nlp.to_disk(tmp_path / "new")
    for each in (nlp, spacy.load(tmp_path / "new")):
        docs = [parsed(each.make_doc(text)) if name == "sentrl" else text for text in GIVEN[name]]
        assert_as_given(each.pipe(docs), name, tolerance)


def test_a_saved_bundled_pipeline_learns_on(tmp_path):
    nlp, sgd = load("bundled", tmp_path), make_optimizer(0.005)
    lines = ["The [price|+|steep] is steep."]
    for _ in range(25):
        nlp.update(examples(nlp, lines), sgd=sgd)
    assert [a.polarity for a in nlp("The price is steep.")._.aspect_polarities] == ["positive"]


def docs_of(name):
    return list(DocBin(store_user_data=True).from_disk(V1 / name).get_docs(spacy.blank("en").vocab))


def test_a_docbin_with_user_data_opens_whole():
    assert_as_given(docs_of("user-data.spacy"), "bundled", 1e-6)


def test_a_docbin_without_user_data_has_its_spans_and_polarities():
    found = [
        [(a.span.text, a.polarity, a.confidence) for a in doc._.aspect_polarities]
        for doc in docs_of("plain.spacy")
    ]
    given = GIVEN["bundled"].values()
    assert found == [[(a["text"], a["polarity"], None) for a in own] for own in given]


@pytest.mark.parametrize("name", ["plain.spacy", "user-data.spacy"])
def test_a_docbin_is_training_data(name):
    texts, given = read_corpus(V1 / name).texts, GIVEN["bundled"].values()
    labels = [[(a.start, a.end, a.polarity) for a in text.labels] for text in texts]
    assert labels == [[(a["start"], a["end"], a["polarity"]) for a in own] for own in given]


def test_a_whole_config_trains(tiny_bert, tmp_path):
    write_texts(labelled(), data := tmp_path / "data.spacy")
    paths = {"paths.train": str(data), "paths.dev": str(data)}
    quick = {"components.transformer.model.name": tiny_bert, "training.max_epochs": 1}
    train(V1 / "whole.cfg", tmp_path, overrides=paths | quick)
    labels = spacy.load(tmp_path / "model-last").pipe_labels["aspect_sentiment"]
    assert labels == ["negative", "neutral", "positive"]


def test_registered_names_configs_and_flags_are_all_there():
    spacy.blank("en")  # which loads the entry point
    for kind, names in GIVEN["names"].items():
        assert set(names) <= set(getattr(spacy.registry, kind).get_all())
    assert set(GIVEN["configs"]) <= set(configs.model_names())
    for name, flags in GIVEN["flags"].items():
        parameters = get_group(app).commands[name].params
        assert set(flags) <= {flag for p in parameters for flag in (*p.opts, *p.secondary_opts)}


@pytest.mark.parametrize(
    "path",
    [
        "spacy_absa:AspectPolarity",
        "spacy_absa:render",
        "spacy_absa.spark:add_aspects",
        "spacy_absa.cli:main",
    ],
)
def test_documented_imports(path):
    module, name = path.split(":")
    assert callable(getattr(import_module(module), name))
