"""Frozen linear layers that multiply in int8 both ways, with low-rank updates (Hu et al., 2021).

On a CPU with VNNI this trains a base-size encoder about twice as fast as float32.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn

from spacy_absa.ml.onnx_graph import INT8_MAX, ROTATION_SIZE, hadamard

# As on the int8 prediction path, a rotation spreads out the few very large channels.
_ROTATION = torch.from_numpy(hadamard(ROTATION_SIZE)) / math.sqrt(ROTATION_SIZE)

Quantised = tuple[Tensor, Tensor]  # rows of steps, and a scale for each


def _quantised(rows: Tensor) -> Quantised:
    rotated = (rows.reshape(-1, ROTATION_SIZE) @ _ROTATION).view(-1, rows.shape[-1])
    largest = torch.maximum(rotated.amax(1, keepdim=True), -rotated.amin(1, keepdim=True))
    scales = largest.clamp_(min=1e-20) / INT8_MAX
    return rotated.div_(scales).round_().to(torch.int8), scales


def _product(states: Tensor, weights: Quantised) -> Tensor:
    rows, scales = _quantised(states)
    return torch._int_mm(rows, weights[0].T).float().mul_(scales).mul_(weights[1].T)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: "Int8Linear") -> Tensor:
        context.layer = layer
        return _product(rows, layer.forwards).add_(layer.bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _product(gradients[0], context.layer.backwards), None


class Int8Linear(nn.Module):
    """With a `rank`, it learns to add `up @ down` to the weights."""

    def __init__(self, linear: nn.Linear, rank: int = 0) -> None:
        super().__init__()
        weights, self.bias, self.rank = linear.weight.detach(), linear.bias.detach(), rank
        self.forwards = _quantised(weights)
        if rank:
            self.backwards = _quantised(weights.T)
            down = torch.randn(rank, linear.in_features) / math.sqrt(linear.in_features)
            self.down = nn.Parameter(down)
            self.up = nn.Parameter(torch.zeros(linear.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.reshape(-1, states.shape[-1])
        output = _Product.apply(rows, self)
        if self.rank:
            output = output.addmm_(rows @ self.down.T, self.up.T)
        return output.unflatten(0, states.shape[:-1])


def to_int8(module: nn.Module, rank: int = 0) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child, rank))
