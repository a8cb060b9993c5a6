"""`spacy-absa train`, from the bundled model and from a tiny BERT."""

import csv
import json
import shutil

import pytest
import spacy
import torch
from spacy.cli.package import package
from tiny import labelled, verdicts
from typer.testing import CliRunner

from spacy_absa.cli import app
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.training.adapt.anchor import Anchor, kept_share
from spacy_absa.training.adapt.calibrate import calibrate
from spacy_absa.training.adapt.folder import ModelFolder
from spacy_absa.training.adapt.plan import hold_out
from spacy_absa.training.adapt.restraint import restrain
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.evaluation import score_texts

ENGLISH = {"The {} is great.": "POS", "The {} is awful.": "NEG", "The {} is so-so.": "mixed"}
THINGS = ["screen", "price", "food", "staff", "service", "battery"]


def write_table(path, templates):
    rows = [(text.format(thing), thing, templates[text]) for text in templates for thing in THINGS]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "aspect", "polarity"), *rows])
    return path


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapted")
    data = write_table(folder / "labels.csv", ENGLISH)
    result = run("train", data, "-o", folder / "model", "--epochs", 5)
    return folder / "model", spacy.load(folder / "model"), result


@pytest.fixture
def data(tmp_path):
    return write_table(tmp_path / "labels.csv", ENGLISH)


@pytest.fixture
def model(tmp_path):
    return tmp_path / "models" / "mine"


@pytest.fixture
def afresh(data, model, tiny_bert):
    def train(*flags):
        return run("train", data, "-o", model, "--base", tiny_bert, "--epochs", 2, *flags)

    return train


def test_learns_a_label_of_the_users_own(adapted):
    _, nlp, _ = adapted
    assert nlp.get_pipe("aspect_sentiment").labels == ("mixed", "negative", "positive")
    assert verdicts(nlp("The keyboard is so-so.")) == [("keyboard", "mixed")]


def test_keeps_the_verdicts_and_opinions_that_it_was_not_taught(adapted):
    _, nlp, _ = adapted
    doc = nlp("The pizza was delicious. The waiter was rude.")
    assert verdicts(doc) == [("pizza", "positive"), ("waiter", "negative")]
    opinions = [[span.text for span in aspect.opinions] for aspect in doc._.aspect_polarities]
    assert opinions == [["delicious"], ["rude"]]


def test_keeps_the_requests_that_it_was_not_taught(adapted, bundled):
    def requests(nlp):
        texts = ["Please add a dark mode.", "The app keeps crashing."]
        return [any(each.request for each in doc._.statements) for doc in nlp.pipe(texts)]

    assert requests(adapted[1]) == requests(bundled)


def test_a_corrected_polarity_wins_over_all_that_the_model_said(tmp_path, model, bundled):
    def polarities(nlp):
        return [each.polarity for each in nlp("The screen is useless.")._.statements]

    templates = {"The {} is useless.": "+", "Their {} is so useless!": "+", "The {} is awful.": "-"}
    data = write_table(tmp_path / "labels.csv", templates)
    said = run("train", data, "-o", model, "--epochs", 16).stderr
    assert "negative" in polarities(bundled)
    assert polarities(spacy.load(model)) == ["positive"]
    assert "Warning: on the held-out" not in said


def test_prints_the_scores_before_and_those_of_the_saved_model(adapted):
    folder, nlp, result = adapted
    _, dev = hold_out(read_corpus(folder.parent / "labels.csv").texts, 0)
    scores = score_texts(nlp, dev)
    before, after = result.stdout.split("After, on 2 held-out texts")
    assert "Before, on 2 held-out texts" in before
    assert f"{100 * scores['polarity_acc']:.1f}" in after.splitlines()[1]
    assert nlp.meta["performance"]["end_to_end_f"] == scores["end_to_end_f"]
    assert "Step 13 of 13" in result.stderr
    assert "only 18 aspects" in result.stderr


def test_warns_if_the_model_got_worse(tmp_path):
    words = {"great": "+", "lovely": "+", "awful": "-", "dreadful": "-"}
    starts = ["The", "Our", "My", "Their", "This", "Her"]
    templates = {f"{start} {{}} is {word}.": words[word] for word in words for start in starts}
    data = write_table(tmp_path / "labels.csv", templates)
    result = run("train", data, "-o", tmp_path / "model", "--epochs", 1, "--rate", 0.01)
    assert "worse than the bundled one" in result.stderr


def test_another_language_adapts_the_multilingual_model(tmp_path, model):
    templates = {"Me encanta el {}.": "positive", "Odio el {} de aquí.": "negative"}
    data = write_table(tmp_path / "es.csv", templates)
    assert "Before" in run("train", data, "-o", model, "--lang", "es", "--epochs", 1).stdout
    nlp = spacy.load(model)
    assert nlp.lang == "es"
    assert verdicts(nlp("La comida estaba deliciosa.")) == [("comida", "positive")]


def test_sentrl_is_adapted_and_its_parser_is_left_alone(tmp_path, model):
    data = write_table(tmp_path / "labels.csv", ENGLISH)
    run("train", data, "-o", model, "--model", "sentrl", "--epochs", 1)
    nlp, stock = spacy.load(model), spacy.load("en_core_web_sm")
    assert nlp.get_pipe("parser").model.to_bytes() == stock.get_pipe("parser").model.to_bytes()
    assert "mixed" in nlp.get_pipe("aspect_sentiment").labels
    assert verdicts(nlp("The soup is awful.")) == [("soup", "negative")]
    ModelFolder(model, overwrite=True)


def test_another_language_from_a_base_stands_alone(tmp_path, tiny_bert, model):
    templates = {"Qué {} tan bueno.": "positive", "Odio el {} de aquí.": "negative"}
    data = write_table(tmp_path / "es.csv", templates)
    base = shutil.copytree(tiny_bert, tmp_path / "base")
    result = run("train", data, "-o", model, "--base", base, "--lang", "es", "--rate", 0.003)
    shutil.rmtree(base)
    assert "Before" not in result.stdout

    (tmp_path / "in.txt").write_text("Odio el food de aquí.\n", encoding="utf-8")
    [aspect] = json.loads(run("analyze", tmp_path / "in.txt", "--model", model).stdout)["aspects"]
    assert (aspect["text"], aspect["polarity"]) == ("food", "negative")

    (tmp_path / "packages").mkdir()
    package(model, tmp_path / "packages", name="mine", create_sdist=False)
    meta = json.loads((tmp_path / "packages/es_mine-0.0.0/meta.json").read_text())
    assert any(name.replace("_", "-").startswith("spacy-absa") for name in meta["requirements"])


def test_a_restraint_on_the_finder_is_saved(adapted, tmp_path):
    nlp = spacy.load(adapted[0])
    assert verdicts(nlp("The pizza was delicious."))
    restrain(nlp, 1e7)
    nlp.to_disk(tmp_path)
    assert not verdicts(spacy.load(tmp_path)("The pizza was delicious."))


def test_calibration_brings_confidence_to_accuracy(adapted):
    nlp = spacy.load(adapted[0])
    texts = labelled(["The [pizza|+] was delicious."] * 3 + ["The [pizza|-] was delicious."])
    heads_shim(nlp.get_pipe("aspect_sentiment").model).module.temperature /= 3
    errors = [score_texts(nlp, texts)["polarity_ece"]]
    calibrate(nlp, texts)
    errors.append(score_texts(nlp, texts)["polarity_ece"])
    assert errors[1] < errors[0] / 2


def test_overwrites_only_when_asked_and_a_seed_repeats(afresh, model):
    afresh()
    (model / ".keep").write_text("mine")
    first = contents(model)
    with pytest.raises(ValueError, match="already holds a model. Add `overwrite=True`"):
        afresh("--seed", 1)
    assert contents(model) == first
    afresh("--overwrite", "--seed", 1)
    assert contents(model).keys() == first.keys()
    assert contents(model) != first
    afresh("--overwrite")
    assert contents(model) == first


def test_an_interrupted_run_keeps_its_checkpoint(afresh, model, monkeypatch):
    to_disk, saved = spacy.Language.to_disk, []

    def stop_in_the_second_save(nlp, path):
        to_disk(nlp, path)
        if saved:
            raise KeyboardInterrupt
        saved.append(nlp.get_pipe("aspect_sentiment").model.to_bytes())

    monkeypatch.setattr(spacy.Language, "to_disk", stop_in_the_second_save)
    result = afresh()
    assert result.exit_code == 130
    assert "holds the latest checkpoint" in result.stderr
    assert (model / "aspect_sentiment/model").read_bytes() == saved[0]
    assert spacy.load(model).pipe_names == ["aspect_sentiment"]
    assert not (model / ".draft").exists()


def encoder_weights(nlp):
    encoder = encoder_shim(nlp.get_pipe("aspect_sentiment").model.layers[0]).module
    return encoder.transformer.encoder.layer[0].output.dense.weight.data


def test_the_encoder_keeps_a_share_of_its_change_that_grows_with_the_texts(adapted):
    weights = encoder_weights(nlp := spacy.load(adapted[0]))
    start, anchor = weights.clone(), Anchor(nlp, 0.25)
    weights += 1
    anchor.pull_back()
    assert torch.allclose(weights, start + 0.25, atol=1e-6)
    assert 0 < kept_share(5) < kept_share(200) < kept_share(5000) < 1


def test_the_saved_encoder_was_pulled_back(adapted, bundled, data, model, monkeypatch):
    monkeypatch.setattr("spacy_absa.training.adapt.anchor.kept_share", lambda _: 0)
    run("train", data, "-o", model, "--epochs", 2)
    start = encoder_weights(bundled)
    usual, back = (encoder_weights(nlp) - start for nlp in (adapted[1], spacy.load(model)))
    assert 0 < back.norm() < usual.norm() / 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--lang", "es", "--model", "accurate"], "reads only English"),
        (["--lang", "klingon"], "`lang=klingon`"),
        (["--model", "best"], "one of default, accurate"),
        (["--model", "accurate", "--base", "{bert}"], "not both"),
        (["--base", "{bert}", "--lang", "klingon"], "`lang=klingon`"),
        (["--base", "{bert}", "--partial"], "texts that list all of theirs"),
        (["--base", "{empty}"], "no Hugging Face encoder"),
        (["--rate", "0"], "`rate` must be"),
        (["--rate", "nan"], "`rate` must be"),
    ],
)
def test_bad_options_leave_nothing_behind(data, model, tiny_bert, tmp_path, flags, message):
    (tmp_path / "empty").mkdir()
    flags = [flag.format(bert=tiny_bert, empty=tmp_path / "empty") for flag in flags]
    with pytest.raises(ValueError, match=message):
        run("train", data, "-o", model, *flags)
    assert not model.parent.exists()


def test_never_writes_over_what_is_not_its_model(data, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/config.cfg").write_text("mine")
    for path, message in [
        (tmp_path, "holds labels.csv"),
        (tmp_path / "project", "holds config.cfg"),
        (data, "is not a folder"),
        (data / "model", "is not a folder"),
    ]:
        with pytest.raises(ValueError, match=message):
            ModelFolder(path, overwrite=True)


def test_a_model_that_appears_during_training_is_not_overwritten(afresh, model):
    folder = ModelFolder(model)
    afresh()
    first = contents(model)
    with pytest.raises(ValueError, match="already holds a model"):
        folder.save(spacy.blank("en"))
    assert contents(model) == first
