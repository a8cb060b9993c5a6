"""One training run: the checkpoint is picked on dev, and then measured once."""

import hashlib
import json
import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import registry
from thinc.api import Config

from spacy_absa.training.corpus.docbin import write_texts
from spacy_absa.training.corpus.records import LabelledText

from . import configs, corpora, starred, stock_pipeline
from .results import Result, remembered, saved

# As an `eval_frequency`, this picks among the epochs of the second half of training. An earlier
# one has hardly learned the rare labels, yet can win by chance on a small dev split.
LATE_EPOCHS = 0
Splits = dict[str, list[LabelledText]]
Measure = Callable[[Language, Splits], Result]
# A config cannot hand the logger a function, so it looks its pipeline's up here.
_after_epoch: WeakKeyDictionary[Language, Callable[[Language], None]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Run:
    model: str  # a file in configs/
    corpus: str
    seed: int = 0
    arguments: dict[str, Any] = field(default_factory=dict)  # of the architecture
    overrides: dict[str, Any] = field(default_factory=dict)  # of anything else in the config
    whole: bool = False  # whether the dev split joins the training set, and the last epoch is kept
    suffix: str = ""  # tells it from a run that differs only in its overrides

    @property
    def name(self) -> str:
        changes = [f"{key}={value}".lower() for key, value in self.arguments.items()]
        corpus = f"{self.corpus}-whole" if self.whole else self.corpus
        return "_".join([self.model, *changes, corpus + self.suffix, f"seed{self.seed}"])

    @property
    def file(self) -> str:
        return f"{self.model}/{self.name.removeprefix(f'{self.model}_')}"

    def config(self) -> Config:
        arguments = {f"components.aspect_sentiment.model.{k}": v for k, v in self.arguments.items()}
        return configs.load(self.model, {"system.seed": self.seed} | self.overrides | arguments)

    def settings(self) -> dict[str, Any]:
        config = self.config()
        model = config["components"]["aspect_sentiment"].get("model", {})
        if "tok2vec" in model:
            model["encoder"] = model.pop("tok2vec")  # two names for one thing
        digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode())
        return {"config": digest.hexdigest()[:16], "seed": self.seed}

    def inputs(self) -> tuple[Config, Splits]:
        """With the stock pipeline and the starred reviews that the config names made ready."""
        config = self.config()
        stock_pipeline.install_for(config)
        starred.write_for(config)
        return config, corpora.read_splits(self.corpus)

    def saved(self) -> Result | None:
        return saved(self.file, self.settings())

    def result(self, measure: Measure, each_epoch: Measure | None = None) -> Result:
        """The saved result, or a new one if there is none for the config as it stands.

        `each_epoch` is only recorded, and has no part in picking the checkpoint.
        """

        def train_and_measure() -> Result:
            config, splits = self.inputs()
            if self.whole:
                splits |= {"train": splits["train"] + splits["dev"], "dev": []}
            wall, cpu = time.perf_counter(), time.process_time()
            epochs: list[Result] = []
            nlp = fit(
                config, splits, each_epoch and (lambda nlp: epochs.append(each_epoch(nlp, splits)))
            )
            times = {
                "seconds": round(time.perf_counter() - wall),
                "cpu_seconds": round(time.process_time() - cpu),
            }
            return times | measure(nlp, splits) | ({"epochs": epochs} if epochs else {})

        return remembered(self.file, self.settings(), train_and_measure)


@registry.loggers("scripts.KeepBest.v1")
def make_keeper(first_step: int = 0) -> Callable:
    """Holds the best checkpoint in memory, since word vectors make a pipeline slow to save."""

    def start(nlp: Language, *_: Any) -> tuple[Callable, Callable]:
        frozen = nlp.config["training"]["frozen_components"]
        pipes: list[Any] = [pipe for name, pipe in nlp.pipeline if name not in frozen]
        best: list[bytes] = []

        def keep(info: dict[str, Any] | None) -> None:
            if not info:
                return
            print(f"step {info['step']}: dev score {info['score']:.4f}", flush=True)
            if info["step"] and nlp in _after_epoch:
                _after_epoch[nlp](nlp)
            scores = [score for score, step in info["checkpoints"] if step >= first_step]
            if scores and info["score"] == max(scores):
                best[:] = [pipe.to_bytes(exclude=["vocab"]) for pipe in pipes]

        def restore() -> None:
            for pipe, weights in zip(pipes, best, strict=False):
                pipe.from_bytes(weights, exclude=["vocab"])

        return keep, restore

    return start


def fit(
    config: Config, splits: Splits, after_epoch: Callable[[Language], None] | None = None
) -> Language:
    """With an empty dev split, the last weights are kept."""
    config = config.copy()
    training = config["training"]
    training["logger"] = {"@loggers": "scripts.KeepBest.v1"}
    if training["eval_frequency"] == LATE_EPOCHS:
        # One step early, because spaCy counts from 0 and does not evaluate as it stops.
        steps = math.ceil(len(splits["train"]) / training["batcher"]["size"])
        training["eval_frequency"] = max(steps - 1, 1)
        first_epoch = training["max_epochs"] // 2 + 1
        training["logger"]["first_step"] = first_epoch * training["eval_frequency"]
    if not splits["dev"]:
        training["logger"]["first_step"] = sys.maxsize
        splits = splits | {"dev": splits["train"][:1]}  # spaCy must have something to score
    with TemporaryDirectory() as folder:
        for name in ("train", "dev"):
            path = Path(folder) / f"{name}.spacy"
            write_texts(splits[name], path)
            config["paths"][name] = str(path)
        nlp = init_nlp(config)
        if after_epoch is not None:
            _after_epoch[nlp] = after_epoch
        train(nlp)
    return nlp
