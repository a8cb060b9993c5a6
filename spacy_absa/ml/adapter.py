"""A model that ships as low-rank updates and heads, for an encoder from the model hub."""

import json
from pathlib import Path

import safetensors.torch
import torch
from thinc.api import Model
from torch import Tensor

from .bridge import TorchShim
from .model import heads_shim
from .transformer import encoder_shim

ACCURATE = Path(__file__).parent.parent / "weights" / "accurate.safetensors"
_HEADS = "heads."


def save_adapter(path: Path, base: str, updates: dict[str, Tensor], heads: TorchShim) -> None:
    """`updates` has an `up` and a `down` matrix for each linear layer that changes."""
    weights = updates | heads.module.state_dict(prefix=_HEADS)
    halves = {name: weight.detach().half() for name, weight in weights.items()}
    about = json.dumps({"base": base, "heads": heads.cfg})
    safetensors.torch.save_file(halves, path, {"about": about})


def load_adapter(model: Model, path: Path) -> None:
    from .pretrained import fetch

    with safetensors.safe_open(path, "pt") as file:
        about = json.loads(file.metadata()["about"])
    weights = {name: half.float() for name, half in safetensors.torch.load_file(path).items()}
    settings, state = fetch(about["base"])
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
