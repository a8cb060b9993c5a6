"""The spaCy project and the built package, run as a user would run them."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
import spacy
import srsly
from spacy.cli import debug_config, fill_config
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from tiny import labelled

from scripts import configs
from spacy_absa.training.corpus.docbin import write_texts

ROOT = Path(__file__).parents[2]
TEXT = "Great food but the service was dreadful!"


def run(*arguments, cwd, **environment):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=os.environ | {"PATH": path} | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy(names, folder):
    folder.mkdir(exist_ok=True)
    for name in names.split():
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "tiny.spacy"
    write_texts(labelled(), path)
    return {"paths.train": str(path), "paths.dev": str(path)}


def test_the_train_workflow_and_package(tmp_path, tiny_bert):
    """With the example of a researcher's own model."""
    copy("project.yml assets configs scripts examples", tmp_path)
    shutil.copy(ROOT / "examples/nearby.cfg", tmp_path / "configs")
    own = [".", "--vars.model", "nearby", "--vars.code", "examples/nearby.py"]
    quick = f"--training.max_steps 4 --components.aspect_sentiment.model.encoder.name {tiny_bert}"
    run("-m", "spacy", "project", "run", "train", *own, cwd=tmp_path, SPACY_CONFIG_OVERRIDES=quick)
    scores = json.loads((tmp_path / "metrics/nearby-starter.json").read_text())
    assert set(scores["polarity_per_type"]) == {"negative", "neutral", "positive"}
    run("-m", "spacy", "project", "run", "package", *own, cwd=tmp_path)
    [wheel] = tmp_path.glob("packages/*/dist/en_absa-*.whl")
    assert "en_absa/nearby.py" in ZipFile(wheel).namelist()


def test_each_command_splits_alike_on_windows():
    """There, weasel splits with `posix=False`, which keeps quotes."""
    for command in srsly.read_yaml(ROOT / "project.yml")["commands"]:
        for line in command["script"]:
            assert shlex.split(line, posix=False) == shlex.split(line)


def test_spacy_train_takes_the_default_config_and_evaluate_prints_its_scores(
    corpus, tiny_bert, tmp_path, capsys
):
    quick = {
        "components.transformer.model.name": tiny_bert,
        "training.optimizer.learn_rate.rate": 0.005,
        "training.max_epochs": 0,
        "training.max_steps": 50,
        "training.eval_frequency": 50,
        "training.annotating_components": ["transformer", "aspect_sentiment"],
    }
    train(ROOT / "configs/spm.cfg", tmp_path, overrides=corpus | quick)
    capsys.readouterr()
    evaluate(str(tmp_path / "model-best"), corpus["paths.dev"], silent=False)
    printed = capsys.readouterr().out
    assert float(re.search(r"SPAN F +([\d.]+)", printed)[1]) > 70
    assert re.search(r"negative( +[\d.]+){3}", printed)


def test_sentrl_trains_on_a_stock_pipeline(corpus, tmp_path):
    quick = {"paths.parser": "en_core_web_md", "training.max_epochs": 60}
    train(
        ROOT / "configs/sentrl.cfg",
        tmp_path,
        overrides=corpus | quick | {"training.eval_frequency": 59},
    )
    scores = evaluate(str(tmp_path / "model-best"), corpus["paths.dev"], silent=True)
    assert scores["end_to_end_f"] > 0.9


@pytest.mark.parametrize("name", ["spm", "spm-paper", "bert-sep", "aoa", "sentrl-transformer"])
def test_spacys_config_tools_take_our_configs(name, corpus, tmp_path):
    path = ROOT / f"configs/{name}.cfg"
    _, filled = fill_config(tmp_path / "filled.cfg", path, silent=True)
    assert filled["components"]["aspect_sentiment"]["threshold"] == 0.5
    debug_config(path, overrides=corpus)


def test_a_wheel_works_alone_and_offline(tmp_path):
    copy("spacy_absa setup.cfg pyproject.toml README.md LICENSE", tmp_path / "source")
    site = tmp_path / "site"
    pip = ["-m", "pip", "install", "--no-deps", "--no-compile", "--target", str(site), "./source"]
    run(*pip, cwd=tmp_path)
    shipped = {p.relative_to(site) for p in site.rglob("*")}
    sources = [p for p in (ROOT / "spacy_absa").rglob("*") if "__pycache__" not in p.parts]
    assert {p.relative_to(ROOT) for p in sources} <= shipped

    program = (
        "import spacy, sys; nlp = spacy.blank('en'); nlp.add_pipe('aspect_sentiment');"
        f"print(*(a.polarity for a in nlp({TEXT!r})._.aspect_polarities));"
        "print(sys.modules['spacy_absa'].__file__)"
    )
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "no-cache")}
    verdicts, file = run("-c", program, cwd=tmp_path, PYTHONPATH=str(site), **offline).splitlines()
    assert verdicts == "positive negative" and Path(file).is_relative_to(site)


def test_a_config_without_a_model_block_adapts_the_bundle(corpus, tmp_path):
    config = configs.load("plain")
    del config["components"]["aspect_sentiment"]["model"]
    config.to_disk(tmp_path / "config.cfg", interpolate=False)
    train(tmp_path / "config.cfg", tmp_path, overrides=corpus | {"training.max_epochs": 1})
    aspects = spacy.load(tmp_path / "model-best")("The bed was awful.")._.aspect_polarities
    assert [(a.span.text, a.polarity) for a in aspects] == [("bed", "negative")]
