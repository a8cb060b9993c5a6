"""The protocol of the ASGCN code (Zhang et al. 2019), the source of most published baselines.

It picks its scores on the test set, so they serve only to be set beside published ones.
"""

import random
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any

import torch
from thinc.api import Config

from ..results import Result, remembered
from ..runs import Run, Splits
from .best_scores import BestScores
from .network import Network


@dataclass(frozen=True)
class Protocol:
    """The defaults are that code's."""

    rate: float = 0.001  # Adam's, held constant
    l2: float = 1e-5
    batch: int = 32  # aspects
    interval: int = 5  # steps between scorings of the test set
    patience: int = 5  # epochs with no better macro-F1
    max_epochs: int = 100


@dataclass(frozen=True)
class PapersRun(Run):
    """A run on the whole training set, whose config gives only the network."""

    suffix: str = "-best-on-test"
    protocol: Protocol = Protocol()

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"protocol": asdict(self.protocol)}

    def best_on_test(self) -> Result:
        def train() -> Result:
            config, splits = self.inputs()
            start = time.process_time()
            whole = {"train": splits["train"] + splits["dev"], "test": splits["test"]}
            epochs = train_and_score(config, whole, self.protocol)
            return {
                "cpu_seconds": round(time.process_time() - start),
                "test": epochs[-1]["best"],
                "epoch_ends": [epoch["end"]["polarity_acc"] for epoch in epochs],
            }

        return remembered(self.file, self.settings(), train)


def train_and_score(config: Config, splits: Splits, protocol: Protocol) -> list[Result]:
    """After each epoch, the test scores at its `end` and the `best` so far."""
    # The L2 term shrinks unused weights to denormals, which are slow.
    torch.set_flush_denormal(True)
    try:
        return list(_epochs(config, splits, protocol))
    finally:
        torch.set_flush_denormal(False)


def _epochs(config: Config, splits: Splits, protocol: Protocol) -> Iterator[Result]:
    network = Network(config, splits["train"])
    scores = BestScores(network, network.read(splits["test"]))
    if not list(network.classifier.parameters()):  # An SVM is fitted as it is built.
        yield dict.fromkeys(("end", "best"), _named(*scores.survey()))
        return
    batches = list(network.train().batches(network.sentences, protocol.batch))
    heads = {"params": network.classifier.parameters(), "lr": protocol.rate * network.lr_scale}
    optimizer = torch.optim.Adam(
        [{"params": network.encoder.parameters()}, heads],
        protocol.rate,
        weight_decay=protocol.l2,
        fused=True,
    )
    steps, last_gain = count(1), 0
    for epoch in range(1, protocol.max_epochs + 1):
        record = scores.macro_f
        for batch in random.sample(batches, len(batches)):
            optimizer.zero_grad()
            (network.train()(batch).loss / len(batch.gold)).backward()
            optimizer.step()
            if next(steps) % protocol.interval == 0:
                scores.challenge()
        end, best = scores.survey(), (scores.accuracy, scores.macro_f)
        print(f"epoch {epoch}: accuracy {end[0]:.1%}, macro-F1 {end[1]:.1%}", flush=True)
        yield {"end": _named(*end), "best": _named(*best)}
        if scores.macro_f > record:
            last_gain = epoch
        elif epoch - last_gain >= protocol.patience:
            return


def _named(accuracy: float, macro_f: float) -> Result:
    return {"polarity_acc": accuracy, "polarity_macro_f": macro_f}
