"""The models that ship in the package, by name."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import safetensors.torch
from thinc.api import Model

from ..nn.heads import Heads
from ..nn.plain import Plain
from ..nn.sentrl import SentRL
from ..nn.spm import SPM
from .adapter import apply_adapter, load_adapter
from .bridge import TorchShim, reading_weights
from .model import build_model, heads_shim
from .transformer import build_transformer, encoder_shim

WEIGHTS = Path(__file__).parent.parent / "weights" / "model.msgpack"
DEFAULT, MULTILINGUAL, SENTRL = "default", "multilingual", "sentrl"
NAMES = (DEFAULT, "accurate", MULTILINGUAL, SENTRL)
_HEADS: dict[str, Any] = {
    "plain": Plain,
    "spm": SPM,
    SENTRL: partial(SentRL, shortcut=True, dropout=0.1),
}


def weights_of(name: str) -> Path:
    return WEIGHTS.with_name(f"{name}.safetensors")


def _build_heads(head: str = "plain", **settings: Any) -> Heads:
    """The saved settings name the classifier, unless it is the plain one."""
    return Heads(_HEADS[head], **settings)


def build_bundled(int8: bool, lr_scale: float, name: str | None = None) -> Model:
    """Loading a saved pipeline replaces these weights and their shapes with its own."""
    if name not in (None, *NAMES):
        raise ValueError(f"`name` must be one of {', '.join(NAMES)}, not {name!r}.")
    encoder = build_transformer("", int8=int8, bfloat16=True, tune_embeddings=False)
    model = build_model(encoder, SPM, lr_scale)
    heads_shim(model).build = _build_heads
    if name is None or name in (DEFAULT, SENTRL):
        with reading_weights(WEIGHTS):
            model.from_disk(WEIGHTS)
        apply_adapter(model, weights_of(DEFAULT))
    else:
        _on_first_use(model, partial(load_adapter, model, weights_of(name)))
    if name == SENTRL:
        with_classifier(model, name)
        with reading_weights(weights_of(name)):
            state = safetensors.torch.load_file(weights_of(name))
        heads_shim(model).module.load_state_dict(state, strict=False)
    # On the shim, since thinc saves a model's attrs with its weights.
    heads_shim(model).follows_language = name is None
    return model


def follow_language(model: Model, lang: str) -> None:
    """Where no model was named, a pipeline in another language gets the multilingual one."""
    if lang not in ("en", "xx") and any(getattr(s, "follows_language", 0) for s in model.shims):
        _on_first_use(model, partial(_load_for_language, model, lang))


def _load_for_language(model: Model, lang: str) -> None:
    warnings.warn(
        f"The pipeline's language is {lang!r}, so aspect_sentiment uses the {MULTILINGUAL} model. "
        f'To choose for yourself, give config={{"model": {{"name": "{MULTILINGUAL}"}}}}.',
        stacklevel=2,
    )
    load_adapter(model, weights_of(MULTILINGUAL))


def _on_first_use(model: Model, load: Callable[[], None]) -> None:
    """So that loading a saved pipeline, which holds everything, downloads nothing."""
    for shim in (heads_shim(model), encoder_shim(model.layers[0])):
        shim.pending = load


def with_classifier(model: Model, head: str) -> None:
    """Put an untrained classifier in place of the model's own, and keep its other heads."""
    shim = heads_shim(model)
    kept = {k: v for k, v in shim.module.state_dict().items() if not _is_classifier(k)}
    shim.create(**shim.cfg | {"head": head})
    shim.module.load_state_dict(kept, strict=False)


def save_classifier(model: Model, name: str) -> None:
    state = heads_shim(model).module.state_dict()
    halves = {key: weight.half() for key, weight in state.items() if _is_classifier(key)}
    safetensors.torch.save_file(halves, weights_of(name))


def _is_classifier(key: str) -> bool:
    return key.startswith(("classifier.", "temperature"))


def save_bundle(model: Model, path: Path = WEIGHTS) -> None:
    """Write an SPM model on an embedded transformer, in under 50 MB."""
    small = model.copy()
    heads_shim(small).cfg["head"] = "spm"
    for node in small.walk():
        for shim in node.shims:
            assert isinstance(shim, TorchShim)
            shim.compact = True
    small.to_disk(path)
