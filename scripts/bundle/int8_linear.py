"""A frozen linear layer whose products, forwards and backwards, are in int8.

They take half the time, or a third with VNNI. As in the ONNX graph, a rotation first spreads out
the few large channels, and each row has its own scale.
"""

from typing import Any

import torch
from torch import Tensor, nn

from spacy_absa.ml.onnx_graph import ROTATION_SIZE, hadamard

_ROTATION = torch.from_numpy(hadamard(ROTATION_SIZE)) / ROTATION_SIZE**0.5
_ZERO = 64  # Inputs get seven bits, since AVX2's sums overflow on eight.


def _rotated(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, ROTATION_SIZE) @ _ROTATION).view(rows.shape)


def _scales(rows: Tensor, most: int) -> Tensor:
    return rows.abs().amax(1, keepdim=True).clamp(min=1e-20) / most


@torch.compile(dynamic=True)  # Step by step, it would take as long as the product.
def _quantise(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = _scales(rows, _ZERO - 1)
    return (rows * (1 / scales) + (_ZERO + 0.5)).to(torch.uint8), scales


class _Product:
    def __init__(self, weight: Tensor) -> None:
        weight = _rotated(weight.detach().contiguous())
        scales = _scales(weight, 127)
        steps = torch.ops.onednn.qlinear_prepack((weight / scales).round().to(torch.int8), None)
        zeros = torch.zeros(len(scales), dtype=torch.long)
        self.weight = steps, scales[:, 0], zeros

    def __call__(self, rows: Tensor) -> Tensor:
        steps, scales = _quantise(_rotated(rows.detach()).detach())
        as_floats: tuple[Any, ...] = 1.0, 0, torch.float32, "none", [], ""
        sums = torch.ops.onednn.qlinear_pointwise(steps, 1.0, _ZERO, *self.weight, None, *as_floats)
        return sums.mul_(scales)


class _Function(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: "Int8Linear") -> Tensor:
        context.layer = layer
        return layer.forwards(rows).add_(layer.bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.backwards(gradients[0]), None


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = linear.in_features, linear.out_features
        self.forwards = _Product(linear.weight)
        self.backwards = _Product(linear.weight.T)
        self.bias = linear.bias.detach()

    def forward(self, states: Tensor) -> Tensor:
        output = _Function.apply(states.reshape(-1, self.in_features), self)
        return output if states.dim() == 2 else output.unflatten(0, states.shape[:-1])
