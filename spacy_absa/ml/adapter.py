"""A model that ships as low-rank updates and heads, for an encoder from the model hub."""

import json
import os
from pathlib import Path
from typing import Any

import safetensors.torch
from thinc.api import Model
from torch import Tensor

from .bridge import TorchShim, reading_weights
from .model import heads_shim
from .pinned import Unavailable, load_pinned
from .transformer import encoder_shim

ENCODER_VARIABLE = "SPACY_ABSA_ENCODER"
_HEADS = "heads."


def save_adapter(path: Path, base: str, updates: dict[str, Tensor], heads: TorchShim) -> None:
    """Write to `path` the `heads` and `updates` that were trained on the encoder `base`.

    `updates` has an `up` and a `down` matrix for each linear layer that changes.
    """
    weights = updates | heads.module.state_dict(prefix=_HEADS)
    halves = {name: weight.detach().half() for name, weight in weights.items()}
    about = json.dumps({"base": base, "heads": heads.cfg})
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
    """Give `model` the adapter at `path`, with its encoder at half precision to save memory."""
    with reading_weights(path):
        about, weights = _about(path), safetensors.torch.load_file(path)

    def updated(name: str, weight: Tensor) -> Tensor:
        layer = name.removesuffix(".weight")
        if f"{layer}.up" in weights:
            weight = weight.addmm(weights[f"{layer}.up"].float(), weights[f"{layer}.down"].float())
        return weight.half()

    base, folder = about["base"], os.environ.get(ENCODER_VARIABLE)
    try:
        settings, state = load_pinned(base, Path(folder) if folder else None, updated)
    except Unavailable as error:
        raise ValueError(
            f"{error} This model needs {base} from the Hugging Face hub. Offline, fetch it "
            f"elsewhere and set {ENCODER_VARIABLE} to its folder."
        ) from None
    encoder, heads = encoder_shim(model.layers[0]), heads_shim(model)
    encoder.create(**settings)
    encoder.adopt({f"transformer.{name}": weight for name, weight in state.items()})
    heads.create(**about["heads"])
    own = {name.removeprefix(_HEADS): w for name, w in weights.items() if name.startswith(_HEADS)}
    heads.module.load_state_dict(own)
    heads.trained = True
