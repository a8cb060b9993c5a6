"""Which runs the tables need, and what is measured after each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from spacy.language import Language

from spacy_absa.pipeline.scorer import Judged, score_polarity

from .. import configs
from ..arts import arts_units, robustness
from ..corpora import WITH_WRITTEN
from ..measures import headlines, judge
from ..results import Result
from ..runs import LATE_EPOCHS, Run, Splits

FIVE = ("lap14", "rest14", "rest15", "rest16", "twitter")
CORPORA = (*FIVE, "mams")
TWO = ("lap14", "rest14")
# The papers give the aspects, so the checkpoint is picked on dev accuracy alone.
PROTOCOL = {
    "training.eval_frequency": LATE_EPOCHS,
    "training.score_weights.polarity_acc": 1.0,
    "training.score_weights.end_to_end_f": 0.0,
}
# Two to three times the size of the rest, so half the epochs still make as many steps.
LARGE = ("twitter", "mams")
WRITTEN_EPOCHS = 3
_EPOCHS, _RATE = "training.max_epochs", "training.optimizer.learn_rate.rate"
_MODEL = "components.aspect_sentiment.model"
# What the trials point to, for runs on the whole training set. It about doubles their time.
TUNED: dict[str, dict[str, float]] = {
    "spm-paper": {_EPOCHS: 6},
    "sentrl-paper": {_EPOCHS: 24, f"{_MODEL}.encoder.dropout": 0.7},
    "sentrl": {_EPOCHS: 20, f"{_MODEL}.encoder.dropout": 0.5, f"{_MODEL}.dropout": 0.5},
    "memnet": {_EPOCHS: 20, _RATE: 0.001, f"{_MODEL}.hops": 7},
    "aoa": {_EPOCHS: 20, f"{_MODEL}.dropout": 0.7},
    "tnet-lf": {_EPOCHS: 30, _RATE: 0.001, f"{_MODEL}.dropout": 0.6},
}
ASPECT_COUNTS = {"1": range(1, 2), "2-3": range(2, 4), "4+": range(4, 1000)}


@dataclass(frozen=True)
class System:
    model: str
    corpora: tuple[str, ...]
    seeds: int
    arguments: dict[str, Any] = field(default_factory=dict)
    written: bool = False  # whether the project's written sentences join the training set
    whole: bool = False  # whether it trains on the dev split too, as the papers did

    def runs(self, corpus: str) -> list[Run]:
        files = corpus if corpus == "mams" else f"{corpus}-paper"
        seeds = range(self.seeds if corpus in self.corpora else 0)
        overrides = PROTOCOL | (TUNED.get(self.model, {}) if self.whole else {})
        if self.written:
            files += WITH_WRITTEN
            overrides[_EPOCHS] = WRITTEN_EPOCHS
        elif corpus in LARGE:
            epochs = configs.load(self.model, overrides)["training"]["max_epochs"]
            overrides[_EPOCHS] = math.ceil(epochs / 2)
        return [
            Run(self.model, files, seed, self.arguments, overrides, self.whole) for seed in seeds
        ]


SPM_PAPER = System("spm-paper", FIVE, 1)
SENTRL = System("sentrl", FIVE, 3)
SENTRL_RANDOM = System("sentrl", FIVE, 3, {"policy": "random"})
SENTRL_PAPER = System("sentrl-paper", FIVE, 3)
SENTRL_PAPER_RANDOM = System("sentrl-paper", FIVE, 3, {"policy": "random"})
WALK_LENGTHS = {
    steps: SENTRL if steps == 3 else System("sentrl", ("rest14",), 1, {"steps": steps})
    for steps in range(1, 6)
}
SPM = System("spm", CORPORA, 2)
ABLATIONS = {
    "w/o I": System("spm", TWO, 2, {"polarity_history": False}),
    "w/o S": System("spm", TWO, 2, {"fusion": False}),
    "w/o T": System("spm", TWO, 2, {"temporal": False}),
    "w/o TS": System("spm", TWO, 2, {"fusion": False, "temporal": False}),
}
BERT_BASELINES = [System(name, TWO, 2) for name in ("bert-sep", "bert-att")]
BASELINES = [
    System(name, TWO, 1)
    for name in ("svm", "lstm", "memnet", "aoa", "ian", "tnet-lf", "ascnn", "asgcn-dt", "asgcn-dg")
]
BEST = System("plain-roberta", TWO, 1)
BEST_WRITTEN = replace(BEST, written=True)
HEAD_START = System("accurate", TWO, 1)
WHOLE = [
    replace(system, whole=True)
    for system in (SPM_PAPER, SENTRL_PAPER, replace(SENTRL, corpora=("rest14",)), *BASELINES)
]

STAGES = [
    [SPM_PAPER],
    [SENTRL_PAPER, SENTRL_PAPER_RANDOM, SENTRL_RANDOM, *WALK_LENGTHS.values()],
    [SPM, *ABLATIONS.values(), *BERT_BASELINES],
    BASELINES,
    [BEST, BEST_WRITTEN, HEAD_START],
    WHOLE,
]


def all_runs() -> Iterator[Run]:
    """First seeds first, so that a grid that is stopped early has whole tables."""
    systems = [system for stage in STAGES for system in stage]
    runs = [run for system in systems for name in system.corpora for run in system.runs(name)]
    yield from sorted(runs, key=lambda run: run.seed)


def accuracy_on_test(nlp: Language, splits: Splits) -> Result:
    return _scores(judge(nlp, splits["test"]))


def measure(run: Run, nlp: Language, splits: Splits) -> Result:
    test = judge(nlp, splits["test"])
    groups = {
        name: [own for own in test if len(own) in counts] for name, counts in ASPECT_COUNTS.items()
    }
    result = {
        "test": _scores(test),
        "by_aspects": {name: _scores(group) for name, group in groups.items() if group},
    }
    if splits["dev"]:
        result["dev"] = _scores(judge(nlp, splits["dev"]))
    if run.model in (BEST.model, HEAD_START.model):
        units = arts_units(run.corpus.partition("-paper")[0])
        result["arts"] = {"robustness": robustness(nlp, units)}
    return result


def _scores(texts: list[list[Judged]]) -> Result:
    judged = [verdict for own in texts for verdict in own]
    return headlines(score_polarity(judged)) | {"aspects": len(judged)}
