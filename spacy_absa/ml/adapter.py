"""A model that ships as low-rank updates and heads, for an encoder from the model hub."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from thinc.api import Model
from torch import Tensor

from .bridge import TorchShim
from .model import heads_shim
from .transformer import encoder_shim

ENCODER_VARIABLE = "SPACY_ABSA_ENCODER"
_HEADS = "heads."


def _base(name: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    from transformers import logging

    from .pretrained import fetch

    # It would report the missing pooler and the unused word predictor as faults.
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        return fetch(os.environ.get(ENCODER_VARIABLE) or name)
    except ValueError as error:
        raise ValueError(
            f"{error} This model needs {name} from the Hugging Face hub. Offline, fetch it "
            f"elsewhere and set {ENCODER_VARIABLE} to its folder."
        ) from error
    finally:
        logging.set_verbosity(verbosity)


def _digest(state: dict[str, Tensor]) -> str:
    digest = hashlib.sha256()
    for name in sorted(state):
        digest.update(state[name].contiguous().numpy().data)
    return digest.hexdigest()


def save_adapter(path: Path, base: str, updates: dict[str, Tensor], heads: TorchShim) -> None:
    """`updates` has an `up` and a `down` matrix for each linear layer that changes."""
    weights = updates | heads.module.state_dict(prefix=_HEADS)
    halves = {name: weight.detach().half() for name, weight in weights.items()}
    about = json.dumps({"base": base, "digest": _digest(_base(base)[1]), "heads": heads.cfg})
    safetensors.torch.save_file(halves, path, {"about": about})


def save_heads(path: Path, heads: TorchShim) -> None:
    """Replace the heads of a saved adapter."""
    halves = {name: w.half() for name, w in heads.module.state_dict(prefix=_HEADS).items()}
    weights = safetensors.torch.load(path.read_bytes()) | halves
    safetensors.torch.save_file(weights, path, {"about": json.dumps(_about(path))})


def _about(path: Path) -> dict[str, Any]:
    with safetensors.safe_open(path, "pt") as file:
        return json.loads(file.metadata()["about"])


def load_adapter(model: Model, path: Path) -> None:
    about = _about(path)
    weights = {name: half.float() for name, half in safetensors.torch.load_file(path).items()}
    settings, state = _base(about["base"])
    if _digest(state) != about["digest"]:
        raise ValueError(
            f"The encoder that was loaded is not the {about['base']} that this model was trained "
            f"on. Set {ENCODER_VARIABLE} to a folder with that encoder's original weights."
        )
    for layer in (name.removesuffix(".up") for name in weights if name.endswith(".up")):
        update = weights[f"{layer}.up"] @ weights[f"{layer}.down"]
        state[f"{layer}.weight"] = torch.add(state[f"{layer}.weight"], update)
    encoder, heads = encoder_shim(model.layers[0]), heads_shim(model)
    encoder.create(**settings)
    encoder.module.transformer.load_state_dict(state)
    heads.create(**about["heads"])
    own = {name.removeprefix(_HEADS): w for name, w in weights.items() if name.startswith(_HEADS)}
    heads.module.load_state_dict(own)
    heads.trained = True
