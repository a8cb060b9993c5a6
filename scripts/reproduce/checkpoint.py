"""Lets a stopped run go on from its last epoch, as if it had not stopped."""

import random
from dataclasses import dataclass
from pathlib import Path

import torch

from spacy_absa.files.replacing import replacing

from ..results import Result


@dataclass
class Checkpoint:
    path: Path
    network: torch.nn.Module
    optimizer: torch.optim.Optimizer

    def save(self, epochs: list[Result]) -> None:
        draws = random.getstate(), torch.get_rng_state(), torch.cuda.get_rng_state_all()
        state = epochs, self.network.state_dict(), self.optimizer.state_dict(), draws
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self.path) as draft:
            torch.save(state, draft)

    def restore(self) -> list[Result]:
        """The scores of the epochs that are done."""
        if not self.path.exists():
            return []
        epochs, weights, moments, (python, cpu, gpus) = torch.load(self.path, "cpu")
        self.network.load_state_dict(weights)
        self.optimizer.load_state_dict(moments)
        random.setstate(python)
        torch.set_rng_state(cpu)
        torch.cuda.set_rng_state_all(gpus)
        return epochs
