"""The models that ship in the package."""

from functools import partial
from pathlib import Path
from typing import Any

from thinc.api import Model

from ..nn.heads import Heads
from ..nn.plain import Plain
from ..nn.spm import SPM
from .adapter import load_adapter
from .bridge import TorchShim
from .model import build_model, heads_shim
from .transformer import build_transformer, encoder_shim

WEIGHTS = Path(__file__).parent.parent / "weights" / "model.msgpack"
DEFAULT = "default"
NAMES = (DEFAULT, "accurate")
_HEADS = {"plain": Plain, "spm": SPM}


def _build_heads(head: str = "plain", **settings: Any) -> Heads:
    """The saved settings name the head. The first release's do not, and hold the plain one."""
    return Heads(_HEADS[head], **settings)


def _empty(int8: bool, lr_scale: float) -> Model:
    encoder = build_transformer("", int8=int8, bfloat16=True, tune_embeddings=False)
    model = build_model(encoder, SPM, lr_scale)
    heads_shim(model).build = _build_heads
    return model


def build_bundled(int8: bool, lr_scale: float, name: str = DEFAULT) -> Model:
    """Loading a saved pipeline replaces these weights and their shapes with its own."""
    if name not in NAMES:
        raise ValueError(f"`name` must be one of {', '.join(NAMES)}, not {name!r}.")
    model = _empty(int8, lr_scale)
    if name == DEFAULT:
        return model.from_disk(WEIGHTS)
    # On first use, so that loading a saved pipeline, which holds everything, downloads nothing.
    for shim in (heads_shim(model), encoder_shim(model.layers[0])):
        shim.pending = partial(load_adapter, model, WEIGHTS.with_name(f"{name}.safetensors"))
    return model


def save_bundle(model: Model, path: Path = WEIGHTS) -> None:
    """Write an SPM model on an embedded transformer, in under 50 MB."""
    small = model.copy()
    heads_shim(small).cfg["head"] = "spm"
    for node in small.walk():
        for shim in node.shims:
            assert isinstance(shim, TorchShim)
            shim.compact = True
    small.to_disk(path)
