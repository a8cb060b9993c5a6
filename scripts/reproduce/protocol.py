"""The protocol of the ASGCN code (Zhang et al. 2019), the source of most published baselines.

It picks its scores on the test set, so they serve only to be set beside published ones.
"""

import hashlib
import random
import time
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any

import torch
from thinc.api import Config

from ..results import Result, remembered
from ..runs import Run, Splits
from .best_scores import BestScores
from .checkpoint import Checkpoint
from .network import Network

CHECKPOINTS = Path("training/reproduce")


@dataclass(frozen=True)
class Protocol:
    """The defaults are that code's."""

    rate: float = 0.001  # Adam's, held constant
    l2: float = 1e-5
    batch: int = 32  # aspects
    interval: int = 5  # steps between scorings of the test set
    patience: int = 5  # epochs with no better macro-F1
    max_epochs: int = 100

    def ends_after(self, epochs: list[Result]) -> bool:
        records = [0.0, *(epoch["best"]["polarity_macro_f"] for epoch in epochs)]
        stalled = len(epochs) >= self.patience and records[-1] == records[-1 - self.patience]
        return stalled or len(epochs) >= self.max_epochs


@dataclass(frozen=True)
class PapersRun(Run):
    """A run on the whole training set, whose config gives only the network."""

    suffix: str = "-best-on-test"
    protocol: Protocol = Protocol()

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"protocol": asdict(self.protocol)}

    @property
    def checkpoint(self) -> Path:
        digest = hashlib.sha256(str(self.settings()).encode()).hexdigest()
        return CHECKPOINTS / f"{self.name}-{digest[:8]}.pt"

    def best_on_test(self) -> Result:
        def train() -> Result:
            config, splits = self.inputs()
            whole = {"train": splits["train"] + splits["dev"], "test": splits["test"]}
            epochs = train_and_score(config, whole, self.protocol, self.checkpoint)
            return {
                "cpu_seconds": round(sum(epoch["cpu_seconds"] for epoch in epochs)),
                "test": epochs[-1]["best"],
                "epoch_ends": [epoch["end"]["polarity_acc"] for epoch in epochs],
            }

        result = remembered(self.file, self.settings(), train)
        self.checkpoint.unlink(missing_ok=True)
        return result


def train_and_score(
    config: Config, splits: Splits, protocol: Protocol, file: Path | None = None
) -> list[Result]:
    """For each epoch, the test scores at its `end`, the `best` so far and its `cpu_seconds`.

    With a `file`, each epoch is saved there, and training goes on from the one that it holds.
    """
    # The L2 term shrinks unused weights to denormals, which are slow.
    torch.set_flush_denormal(True)
    try:
        return _epochs(config, splits, protocol, file)
    finally:
        torch.set_flush_denormal(False)


def _epochs(config: Config, splits: Splits, protocol: Protocol, file: Path | None) -> list[Result]:
    start = time.process_time()
    network = Network(config, splits["train"])
    scores = BestScores(network, network.read(splits["test"]))
    if not list(network.classifier.parameters()):  # An SVM is fitted as it is built.
        end = scores.survey()
        return [_epoch(end, end, start)]
    batches = list(network.train().batches(network.sentences, protocol.batch))
    heads = {"params": network.classifier.parameters(), "lr": protocol.rate * network.lr_scale}
    optimizer = torch.optim.Adam(
        [{"params": network.encoder.parameters()}, heads],
        protocol.rate,
        weight_decay=protocol.l2,
        fused=True,
    )
    checkpoint = file and Checkpoint(file, network, optimizer)
    if epochs := checkpoint.restore() if checkpoint else []:
        scores.accuracy, scores.macro_f = epochs[-1]["best"].values()
    steps = count(len(epochs) * len(batches) + 1)
    while not protocol.ends_after(epochs):
        for batch in random.sample(batches, len(batches)):
            optimizer.zero_grad()
            (network.train()(batch).loss / len(batch.gold)).backward()
            optimizer.step()
            if next(steps) % protocol.interval == 0:
                scores.challenge()
        end = scores.survey()
        epochs.append(_epoch(end, (scores.accuracy, scores.macro_f), start))
        start = time.process_time()
        print(f"epoch {len(epochs)}: accuracy {end[0]:.1%}, macro-F1 {end[1]:.1%}", flush=True)
        if checkpoint:
            checkpoint.save(epochs)
    return epochs


def _epoch(end: tuple[float, float], best: tuple[float, float], start: float) -> Result:
    return {"end": _named(*end), "best": _named(*best), "cpu_seconds": time.process_time() - start}


def _named(accuracy: float, macro_f: float) -> Result:
    return {"polarity_acc": accuracy, "polarity_macro_f": macro_f}
