"""The encoders that are downloaded: found in the cache, checked, and the same on any Python."""

import json
import unicodedata

import pytest
import torch
from huggingface_hub import constants, file_download

from spacy_absa.ml import emoji, pinned
from spacy_absa.ml.pinned import CONFIG, TOKENIZER, WEIGHTS, WORD_TABLE, load_pinned

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def folder(tmp_path):
    for file in (CONFIG, TOKENIZER, WEIGHTS):
        (tmp_path / file).symlink_to(pinned._find(MINILM, file, None))
    return tmp_path


def replace(path, content):
    path.unlink()
    path.write_bytes(content)


def test_the_emoji_are_a_fixed_list_that_every_python_can_name():
    assert len(emoji.symbols()) == 2277 and "\U0001fae8" not in emoji.symbols()
    assert all(map(unicodedata.name, emoji.symbols()))


def test_a_cached_encoder_needs_no_request(folder, monkeypatch):
    monkeypatch.setattr(
        file_download, "get_hf_file_metadata", lambda *_, **__: pytest.fail("asked")
    )
    settings, state = load_pinned(MINILM)
    added = {
        token["content"]: token["id"] for token in json.loads(settings["tokenizer"])["added_tokens"]
    }
    assert not torch.equal(state[WORD_TABLE][added["👍"]], state[WORD_TABLE][added["👎"]])


def test_an_encoder_that_cannot_be_had_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(pinned.Unavailable, match=f"^Cannot download config.json of {MINILM}: .*$"):
        load_pinned(MINILM)


@pytest.mark.parametrize("file", [CONFIG, TOKENIZER, WEIGHTS])
def test_a_half_downloaded_file_is_named_with_its_cure(folder, file):
    content = (folder / file).read_bytes()
    replace(folder / file, content[: len(content) // 2])
    with pytest.raises(ValueError, match=f"^.*{file} is damaged.*download it again.$"):
        load_pinned(MINILM, folder)


def test_a_changed_byte_of_the_weights_is_noticed(folder):
    content = bytearray((folder / WEIGHTS).read_bytes())
    content[len(content) // 2] ^= 1
    replace(folder / WEIGHTS, content)
    with pytest.raises(ValueError, match=f"{WEIGHTS} is damaged"):
        load_pinned(MINILM, folder)


def test_a_tokenizer_is_known_by_what_it_does(folder):
    tokenizer = json.loads((folder / TOKENIZER).read_bytes())
    replace(folder / TOKENIZER, json.dumps(tokenizer, indent=1).encode())
    assert load_pinned(MINILM, folder)[0] == load_pinned(MINILM)[0]
    tokenizer["normalizer"]["lowercase"] = False
    replace(folder / TOKENIZER, json.dumps(tokenizer).encode())
    with pytest.raises(ValueError, match=f"not the {TOKENIZER} of {MINILM}"):
        load_pinned(MINILM, folder)
