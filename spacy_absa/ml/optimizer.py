"""AdamW for thinc on torch's fused kernel, which is several times quicker on a CPU."""

from typing import Any

import torch
from thinc.api import Optimizer, torch2xp, xp2torch
from torch import Tensor
from torch.optim.adamw import adamw

# Where every torch that we allow has the kernel.
_FUSED_ON = ("cpu", "cuda")


class FusedAdamW(Optimizer):
    def __call__(self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> Any:
        # Always new weights: `xp2torch` may give a view or a copy, and thinc's own shim would
        # wrap a view in one more at every step, and free none of them.
        values = xp2torch(weights).clone()
        self.step(key, values, xp2torch(gradient), lr_scale)
        gradient.fill(0)
        return torch2xp(values), gradient

    def step(self, key: Any, weights: Tensor, gradient: Tensor, lr_scale: float) -> None:
        """Change `weights` in place."""
        if key not in self.mom1:
            self.mom1[key] = torch.zeros_like(weights)  # type: ignore[assignment]
            self.mom2[key] = torch.zeros_like(weights)  # type: ignore[assignment]
        norm = float(torch.linalg.vector_norm(gradient))
        if self.grad_clip and norm > self.grad_clip:
            gradient *= self.grad_clip / norm
        fused = weights.device.type in _FUSED_ON
        adamw(
            [weights],
            [gradient],
            [self.mom1[key]],  # type: ignore[list-item]
            [self.mom2[key]],  # type: ignore[list-item]
            [],
            [torch.tensor(float(self.nr_update[key]), device=weights.device if fused else "cpu")],
            fused=fused,
            amsgrad=False,
            maximize=False,
            beta1=self.b1,
            beta2=self.b2,
            lr=self.learn_rate * lr_scale,
            weight_decay=self.L2,
            eps=self.eps,
        )
        self.nr_update[key] += 1
