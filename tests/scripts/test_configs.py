"""The files in configs/ are whole, and a user's own may extend them."""

import shutil

import pytest
from spacy.language import DEFAULT_CONFIG
from spacy.util import load_config

from scripts import configs


@pytest.mark.parametrize("name", configs.model_names())
def test_each_file_is_a_whole_config(name):
    config = load_config(configs.CONFIGS / f"{name}.cfg")
    assert config == configs.load(name)
    assert config.keys() == DEFAULT_CONFIG.keys()
    for section in ("nlp", "training", "initialize"):
        assert config[section].keys() == DEFAULT_CONFIG[section].keys()
    assert config.interpolate()["training"]["seed"] == 0


def test_a_users_file_extends_a_model_and_wins_over_it(tmp_path, monkeypatch):
    monkeypatch.setattr(configs, "CONFIGS", shutil.copytree(configs.CONFIGS, tmp_path / "configs"))
    own = "[extends]\nfiles = sentrl.cfg\n\n[training]\nmax_epochs = 2\n"
    (configs.CONFIGS / "own.cfg").write_text(own)
    configs.main("own", tmp_path / "whole.cfg")
    assert load_config(tmp_path / "whole.cfg") == configs.load("sentrl", {"training.max_epochs": 2})


def test_a_missing_file_to_extend_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(configs, "CONFIGS", tmp_path)
    (tmp_path / "own.cfg").write_text("[extends]\nfiles = shared/base.cfg\n")
    with pytest.raises(SystemExit, match="own.cfg extends shared/base.cfg, which is not in"):
        configs.load("own")


def test_an_unknown_model_is_named():
    with pytest.raises(SystemExit, match="No model 'base'. Choose from: accurate, aoa,"):
        configs.load("base")
