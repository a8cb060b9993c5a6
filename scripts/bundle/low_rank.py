"""Frozen linear layers that learn a low-rank update (Hu et al., 2021)."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn


class LowRank(nn.Module):
    """Learns to add `up @ down` to a linear layer's weights."""

    def __init__(self, linear: Any, rank: int) -> None:
        super().__init__()
        self.linear = linear
        down = torch.randn(rank, linear.in_features) / math.sqrt(linear.in_features)
        self.down = nn.Parameter(down)
        self.up = nn.Parameter(torch.zeros(linear.out_features, rank))

    def forward(self, states: Tensor) -> Tensor:
        rows = states.reshape(-1, states.shape[-1])
        output = self.linear(rows).addmm_(rows @ self.down.T, self.up.T)
        return output.unflatten(0, states.shape[:-1])


def wrap_linears(module: nn.Module, wrap: Callable[[nn.Linear], nn.Module]) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, wrap(child))
