"""A model that ships as heads, and low-rank updates to an encoder: the bundled or a hub's."""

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
    about, weights = _read(path)
    base, folder = about["base"], os.environ.get(ENCODER_VARIABLE)
    try:
        settings, state = load_pinned(
            base, Path(folder) if folder else None, lambda *pair: _updated(weights, *pair).half()
        )
    except Unavailable as error:
        raise ValueError(
            f"{error} This model needs {base} from the Hugging Face hub. Offline, fetch it "
            f"elsewhere and set {ENCODER_VARIABLE} to its folder."
        ) from None
    encoder = encoder_shim(model.layers[0])
    encoder.create(**settings)
    encoder.adopt({f"transformer.{name}": weight for name, weight in state.items()})
    _set_heads(model, about, weights)


def apply_adapter(model: Model, path: Path) -> None:
    """Give `model` the adapter at `path`, which was trained on the encoder that it has."""
    about, weights = _read(path)
    for name, weight in encoder_shim(model.layers[0]).module.transformer.named_parameters():
        weight.data = _updated(weights, name, weight.data)
    _set_heads(model, about, weights)


def _read(path: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    with reading_weights(path):
        return _about(path), safetensors.torch.load_file(path)


def _updated(updates: dict[str, Tensor], name: str, weight: Tensor) -> Tensor:
    layer = name.removesuffix(".weight")
    if f"{layer}.up" not in updates:
        return weight
    return weight.addmm(*(updates[f"{layer}.{part}"].to(weight) for part in ("up", "down")))


def _set_heads(model: Model, about: dict[str, Any], weights: dict[str, Tensor]) -> None:
    heads = heads_shim(model)
    heads.create(**about["heads"])
    own = {name.removeprefix(_HEADS): w for name, w in weights.items() if name.startswith(_HEADS)}
    heads.module.load_state_dict(own)
    heads.trained = True
