"""The models by name: how they arrive, and that each gives statements and topics."""

import warnings

import pytest
import spacy

from spacy_absa import render
from spacy_absa.ml import adapter, bundle
from spacy_absa.pipeline.loading import aspect_pipe, load_pipeline

REVIEW = "The pizza was delicious, but the waiter was rude. Not worth the money."
EXPECTED = [
    ("pizza", "positive", "Food and drink"),
    ("waiter", "negative", "Staff and service"),
    (None, "negative", "Price and value"),
]
# A text with two sentences, then what it praises and what it complains of.
LANGUAGES = [
    ("La paella estaba deliciosa. El camarero fue muy grosero.", "paella", "camarero"),
    ("L'accueil est chaleureux. La chambre était sale.", "accueil", "chambre"),
    ("Die Pizza war köstlich. Der Kellner war unfreundlich.", "Pizza", "Kellner"),
    ("早餐非常好吃。房间很脏。", "早餐", "房间"),
    ("朝食はとても美味しかったです。部屋が汚かったです。", "朝食", "部屋"),
    ("อาหารอร่อยมาก\n\nพนักงานหยาบคายมาก", "อาหาร", "พนักงาน"),
    ("الطعام لذيذ جدا. الخدمة سيئة للغاية.", "الطعام", "الخدمة"),
]


def heard(doc):
    return [(s.aspect and s.aspect.text, s.polarity, s.topic) for s in doc._.statements]


def named(name, lang="en"):
    nlp = spacy.blank(lang)
    nlp.add_pipe("aspect_sentiment", config={"model": {"name": name}} if name else {})
    return nlp


@pytest.fixture(scope="module")
def multilingual():
    return load_pipeline("multilingual")


@pytest.fixture
def offline(monkeypatch, tmp_path):
    monkeypatch.setenv(adapter.ENCODER_VARIABLE, str(tmp_path / "nothing"))


def test_accurate():
    assert heard(named("accurate")(REVIEW)) == EXPECTED


def test_sentrl_walks_the_pipelines_own_parse():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("aspect_sentiment", config={"model": {"name": "sentrl"}})
    doc = nlp(REVIEW)
    assert heard(doc) == EXPECTED
    walk = [token for token, _ in doc._.aspect_polarities[0].evidence]
    assert walk[0].text == "pizza" and len(walk) == 4
    assert "<svg" in render(doc)
    loaded = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert heard(loaded(REVIEW)) == EXPECTED


def test_sentrl_says_how_to_get_a_parser():
    with pytest.raises(ValueError, match="spacy download en_core_web_sm"):
        named("sentrl")(REVIEW)


def test_multilingual_reads_english_too(multilingual):
    assert heard(multilingual(REVIEW)) == EXPECTED


@pytest.mark.parametrize(("text", "praised", "faulted"), LANGUAGES)
def test_scripts_keep_their_offsets_and_sentences(multilingual, text, praised, faulted):
    first, second = (statement.to_dict() for statement in multilingual(text)._.statements)
    assert first["end"] < second["start"]
    found = [
        (text[s["aspect"]["start"] : s["aspect"]["end"]], s["polarity"]) for s in (first, second)
    ]
    assert found == [(praised, "positive"), (faulted, "negative")]


def test_english_topic_names_place_other_languages(multilingual, monkeypatch):
    monkeypatch.setattr(
        aspect_pipe(multilingual), "topics", {"Cost": [], "Queues": [], "Taste": []}
    )
    doc = multilingual("Viel zu teuer. Tuvimos que esperar una hora. Le gâteau était délicieux.")
    assert doc._.topic_polarities == {"Cost": "negative", "Queues": "negative", "Taste": "positive"}


def test_a_german_pipeline_gets_multilingual_and_loads_without_the_hub(request, tmp_path):
    nlp, text = named(None, "de"), LANGUAGES[2][0]
    with pytest.warns(UserWarning, match="multilingual") as caught:
        expected = [heard(doc) for doc in map(nlp, [text, text])][0]
    assert len(caught) == 1
    assert [aspect for aspect, *_ in expected] == ["Pizza", "Kellner"]
    nlp.to_disk(tmp_path / "saved")
    request.getfixturevalue("offline")
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert heard(spacy.load(tmp_path / "saved")(text)) == expected


@pytest.mark.parametrize(("name", "lang"), [(None, "xx"), ("default", "de")])
def test_others_keep_the_default(offline, name, lang):
    assert heard(named(name, lang)(REVIEW)) == EXPECTED


def test_offline_the_error_says_what_to_fetch(offline):
    with pytest.raises(ValueError, match="FacebookAI/roberta-.*SPACY_ABSA_ENCODER"):
        named("accurate")(REVIEW)


def test_another_encoder_is_refused(monkeypatch, tiny_bert):
    monkeypatch.setenv(adapter.ENCODER_VARIABLE, tiny_bert)
    with pytest.raises(ValueError, match="is not the config.json of FacebookAI/roberta-"):
        named("accurate")(REVIEW)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("default", "model.msgpack"),
        ("default", "default.safetensors"),
        ("multilingual", "multilingual.safetensors"),
    ],
)
def test_a_damaged_file_of_the_package_is_named(name, file, tmp_path, monkeypatch):
    for path in bundle.WEIGHTS.parent.iterdir():
        (tmp_path / path.name).write_bytes(
            path.read_bytes()[: 100_000 if path.name == file else None]
        )
    monkeypatch.setattr(bundle, "WEIGHTS", tmp_path / bundle.WEIGHTS.name)
    with pytest.raises(ValueError, match=f"^.*{file} is missing or damaged.*again.$"):
        named(name)(REVIEW)


def test_an_unknown_name_lists_the_names():
    with pytest.raises(ValueError, match="default, accurate, multilingual, sentrl"):
        named("best")
