"""The one bridge between thinc and torch."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import srsly
import torch
from thinc.api import Optimizer, Shim, get_torch_default_device, torch2xp, xp2torch
from torch import Tensor, nn

from ..upgrade import upgrade_settings
from .optimizer import FusedAdamW

FORMAT = 3
# A table that is stored as int8 steps has a scale for each row, under its name and this ending.
_SCALES = ":scales"
# The rate of spaCy's default optimizer wrecks a pretrained encoder within a few steps.
_SPACY_RATE, _GENTLE_RATE = 0.001, 3e-5
_LOADING = threading.RLock()


class TorchShim(Shim):
    """Holds a torch module that is built only once its settings are known.

    The settings are saved beside the weights, so a saved model describes its own shape.
    """

    def __init__(self, build: Callable[..., nn.Module], lr_scale: float = 1.0) -> None:
        super().__init__(None)
        self.build = build
        self.lr_scale = lr_scale
        self.trained = False
        self.pretrained = False  # whether its model has a pretrained encoder of its own
        self.compact = False  # whether it is saved at half precision, and its word table in int8
        # Whatever was derived from the weights. It is dropped when they change.
        self.derived: Any = None
        # Loads the module when it is first needed, unless saved weights come first.
        self.pending: Callable[[], None] | None = None
        self.follows_language = False  # whether the pipeline's language chooses the weights

    @property
    def module(self) -> Any:
        with _LOADING:
            if self.pending is not None:
                self.pending()
        return self._model

    @property
    def settings(self) -> dict[str, Any]:
        return {} if self.module is None else self.cfg

    def create(self, **settings: Any) -> None:
        self.cfg = settings
        self._model = self.build(**settings).to(get_torch_default_device())
        self.derived = self.pending = None

    def adopt(self, state: dict[str, Tensor]) -> None:
        """Take the tensors of `state` as the weights, at their own precision and with no copy."""
        self.module.load_state_dict(state, assign=True)
        self.module.to(get_torch_default_device())

    def finish_update(self, optimizer: Optimizer) -> None:
        scale = self.lr_scale
        if self.pretrained and _is_spacys_default(optimizer):
            scale *= _GENTLE_RATE / _SPACY_RATE
        for name, weights in self.module.named_parameters():
            if weights.grad is None:
                continue
            if isinstance(optimizer, FusedAdamW):
                optimizer.step((self.id, name), weights.data, weights.grad, scale)
            else:
                arrays: Any = torch2xp(weights.data), torch2xp(weights.grad)
                updated, _ = optimizer((self.id, name), *arrays, lr_scale=scale)
                # Copied in: to assign a view would keep every earlier step's view alive.
                weights.data.copy_(xp2torch(updated, device=weights.device))
            weights.grad = None
            self.trained, self.derived = True, None

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        """For a while, use other weights, such as an optimizer's averages."""
        own = {} if self._model is None else dict(self._model.named_parameters())
        kept = {name: weights.data for name, weights in own.items() if (self.id, name) in params}
        if not kept:
            yield
            return
        for name, weights in kept.items():
            own[name].data = xp2torch(params[self.id, name], device=weights.device)
        self.derived = None
        try:
            yield
        finally:
            for name, weights in kept.items():
                own[name].data = weights
            self.derived = None

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.module is not None:
            gpu = "mps" if torch.backends.mps.is_available() else f"cuda:{device_id}"
            self.module.to("cpu" if device_type == "cpu" else gpu)

    def to_bytes(self) -> bytes:
        message: dict[str, Any] = {"format": FORMAT}
        if self.module is not None:
            own = self.module.state_dict()
            half = not self.compact and all(each.dtype == torch.half for each in own.values())
            precision = torch.half if half else torch.float32
            state = {
                name: each.to("cpu", precision, copy=not half).contiguous()
                for name, each in own.items()
            }
            weights = safetensors.torch.save(_compacted(state) if self.compact else state)
            message |= {
                "settings": self.cfg,
                "trained": self.trained,
                "weights": weights,
                "half": half,
            }
        return srsly.msgpack_dumps(message)

    def from_bytes(self, data: bytes) -> "TorchShim":
        message: Any = srsly.msgpack_loads(data)
        if message["format"] > FORMAT:
            raise ValueError("This model was saved by a newer spacy_absa. Upgrade the package.")
        if "weights" in message:
            state = _expanded(safetensors.torch.load(message.pop("weights")))
            self.create(**upgrade_settings(message["settings"]))
            (self.adopt if message.get("half") else self.module.load_state_dict)(state)
            self.trained = message["trained"]
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"derived": None}


def _is_spacys_default(optimizer: Optimizer) -> bool:
    steady = "learn_rate" not in optimizer.schedules
    return type(optimizer) is Optimizer and steady and optimizer.learn_rate == _SPACY_RATE


def _compacted(state: dict[str, Tensor]) -> dict[str, Tensor]:
    compact = {name: tensor.half() for name, tensor in state.items()}
    for name in (name for name in state if name.endswith("word_embeddings.weight")):
        scales = state[name].abs().amax(1, keepdim=True).clamp(min=1e-9) / 127
        compact |= {name: (state[name] / scales).round().to(torch.int8), name + _SCALES: scales}
    return compact


def _expanded(state: dict[str, Tensor]) -> dict[str, Tensor]:
    for name in [name for name in state if name + _SCALES in state]:
        state[name] = state[name].float().mul_(state.pop(name + _SCALES))
    return state


@contextmanager
def reading_weights(path: Path) -> Iterator[None]:
    """Turn any failure to read `path`, a file of the package, into one line."""
    try:
        yield
    except (OSError, ValueError, KeyError, safetensors.SafetensorError):
        raise ValueError(f"{path} is missing or damaged. Install spacy-absa again.") from None


def padded(rows: Sequence[Any], device: torch.device, fill: int = 0) -> Tensor:
    """Stack arrays that differ in the length of their first axis."""
    first = np.asarray(rows[0])
    array = np.full((len(rows), max(map(len, rows)), *first.shape[1:]), fill, first.dtype)
    for line, row in zip(array, rows, strict=True):
        line[: len(row)] = row
    return torch.from_numpy(array).to(device)


def device_of(module: nn.Module) -> torch.device:
    return next(module.parameters()).device


def ignore_gradient(_: Any) -> None:
    """The callback of an encoder that torch's own backward pass reaches."""


@cache
def guard_forks() -> None:
    """Once torch has used threads, a forked child hangs unless it keeps to one."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
