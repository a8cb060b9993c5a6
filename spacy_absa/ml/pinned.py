"""The encoders that our models were trained on: downloaded at a fixed revision, and checked."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor

from .emoji import add_emoji

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
WORD_TABLE = "embeddings.word_embeddings.weight"
_SHAPE = ["model_type", "hidden_act", "hidden_size", "intermediate_size", "layer_norm_eps"]
_SHAPE += ["num_attention_heads", "num_hidden_layers", "pad_token_id"]
_SAMPLE = "The Café wasn't GREAT, ﬁne: 3.50€ for unsweetened tea!  很好 👍"


class Pin(NamedTuple):
    """A commit on the hub, and digests of what its files hold, however they were saved."""

    revision: str
    config: str
    tokenizer: str
    weights: str


PINS = {
    "FacebookAI/roberta-base": Pin(
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "c586da8267ba7904",
        "0589b977c9620805",
        "9e94a8e3df3e6e15",
    ),
    "FacebookAI/roberta-large": Pin(
        "722cf37b1afa9454edce342e7895e588b6ff1d59",
        "aa16ed663177b0b6",
        "0589b977c9620805",
        "78c31a41d6608f91",
    ),
    "sentence-transformers/all-MiniLM-L6-v2": Pin(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "1ba1171f7c81e3c4",
        "6ca288d99692cc17",
        "83aaebc5c36d0ebf",
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Pin(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "6877f095c0754a46",
        "c276da4b1894a8b4",
        "721c4f0ace605086",
    ),
}


class Unavailable(ValueError):
    """One of an encoder's files is neither on this machine nor to be had."""


def load_pinned(
    name: str,
    folder: Path | None = None,
    convert: Callable[[str, Tensor], Tensor] = lambda _, weight: weight.clone(),
) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The settings and weights of the encoder `name`, from `folder`, or else the cache or the hub.

    `convert` gets each weight with its name as it is read, and gives the copy that is kept.
    """
    pin = PINS[name]
    paths = {file: _find(name, file, folder) for file in (CONFIG, TOKENIZER, WEIGHTS)}
    with _checking(paths[CONFIG], name, pin.config) as digest:
        config = json.loads(paths[CONFIG].read_bytes())
        digest.update(json.dumps([config[key] for key in _SHAPE]).encode())
    with _checking(paths[TOKENIZER], name, pin.tokenizer) as digest:
        tokenizer = Tokenizer.from_file(str(paths[TOKENIZER]))
        tokenizer.no_padding()
        pieces = list(map(tokenizer.id_to_token, range(tokenizer.get_vocab_size())))
        digest.update(json.dumps([pieces, tokenizer.encode(_SAMPLE).ids]).encode())
    state = {}
    with _checking(paths[WEIGHTS], name, pin.weights) as digest:
        for key, weight in _weights(paths[WEIGHTS], config["model_type"]):
            digest.update(weight.numpy().data)
            state[key] = convert(key, weight)
    unknown = next(pieces.index(each) for each in ("[UNK]", "<unk>") if each in pieces)
    state[WORD_TABLE] = add_emoji(tokenizer, unknown, state[WORD_TABLE])
    config["vocab_size"] = len(state[WORD_TABLE])
    return {"config": json.dumps(config), "tokenizer": tokenizer.to_str(), "max_pieces": 512}, state


def _find(name: str, file: str, folder: Path | None) -> Path:
    if folder is not None:
        if not (folder / file).is_file():
            raise Unavailable(f"There is no file {folder / file}.")
        return folder / file
    from huggingface_hub import hf_hub_download

    try:
        # With a commit for its revision, a cached file is given with no request.
        return Path(hf_hub_download(name, file, revision=PINS[name].revision))
    except Exception as error:  # Each kind of network failure has a class of its own.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise Unavailable(f"Cannot download {file} of {name}: {cause}") from None


@contextmanager
def _checking(path: Path, name: str, expected: str) -> Iterator[Any]:
    """The block reads a file, and feeds what it holds to a digest."""
    digest = hashlib.sha256()
    try:
        yield digest
    except (MemoryError, PermissionError):
        raise
    except Exception:  # `tokenizers` raises nothing more exact.
        sound = False
    else:
        sound = digest.hexdigest().startswith(expected)
    if not sound:
        # In the cache it is a link, and a new download would link to the same file.
        raise ValueError(
            f"{path.resolve()} is damaged, or is not the {path.name} of {name} at revision "
            f"{PINS[name].revision}. Delete it and download it again."
        )


def _weights(path: Path, model_type: str) -> Iterator[tuple[str, Tensor]]:
    """Those of the encoder itself, under the names that `Bert` gives them."""
    with safe_open(path, "pt") as file:
        keys = {key.removeprefix(f"{model_type}."): key for key in file.keys()}  # noqa: SIM118
    for name in sorted(keys):
        if name.startswith(("embeddings.", "encoder.")) and name.endswith(("weight", "bias")):
            # Each time anew, since what was read of an open file stays in memory.
            with safe_open(path, "pt") as file:
                yield name, file.get_tensor(keys[name]).to(torch.float32)
