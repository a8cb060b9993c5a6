"""A frozen linear layer whose products, forwards and backwards, are in int8.

On a CPU with VNNI they take a third of the time. As in the ONNX graph, a rotation first spreads
out the few large channels, and each row has its own scale.
"""

from typing import Any

import torch
from torch import Tensor, nn

from spacy_absa.ml.onnx_graph import ROTATION_SIZE, hadamard

_ROTATION = torch.from_numpy(hadamard(ROTATION_SIZE)) / ROTATION_SIZE**0.5


def _rotated(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, ROTATION_SIZE) @ _ROTATION).view(rows.shape)


def _quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(1, keepdim=True).clamp(min=1e-20) / 127
    return (rows * (1 / scales)).round().to(torch.int8), scales


def _scaled(sums: Tensor, row_scales: Tensor, column_scales: Tensor, bias: Tensor) -> Tensor:
    return sums * row_scales * column_scales + bias


# Step by step, these two would take as long as the product between them.
_quantise = torch.compile(_quantised, dynamic=True)
_scale = torch.compile(_scaled, dynamic=True)


class _Product:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        steps, scales = _quantised(_rotated(weight.detach().contiguous()))
        self.steps: Tensor = steps.T.contiguous()
        self.scales: Tensor = scales[:, 0]
        self.bias = bias.detach()

    def __call__(self, rows: Tensor) -> Tensor:
        steps, scales = _quantise(_rotated(rows.detach()).detach())
        return _scale(torch._int_mm(steps, self.steps), scales, self.scales, self.bias)


class _Function(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, layer: "Int8Linear") -> Tensor:
        context.layer = layer
        return layer.forwards(rows)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.backwards(gradients[0]), None


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = linear.in_features, linear.out_features
        self.forwards = _Product(linear.weight, linear.bias)
        self.backwards = _Product(linear.weight.T, torch.zeros(linear.in_features))

    def forward(self, states: Tensor) -> Tensor:
        output = _Function.apply(states.reshape(-1, self.in_features), self)
        return output if states.dim() == 2 else output.unflatten(0, states.shape[:-1])
