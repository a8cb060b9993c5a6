"""Which runs the tables need, and what is measured after each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from spacy.language import Language

from spacy_absa.pipeline.scorer import Judged, score_polarity

from .. import configs
from ..arts import arts_units, robustness
from ..corpora import WITH_WRITTEN
from ..measures import headlines, judge
from ..results import Result
from ..runs import LATE_EPOCHS, Run, Splits
from .protocol import PapersRun, Protocol
from .rows import WHOLE_ROWS

FIVE = ("lap14", "rest14", "rest15", "rest16", "twitter")
CORPORA = (*FIVE, "mams")
TWO, SMALL, TWITTER = FIVE[:2], FIVE[2:4], FIVE[4:]
XML = "rest14-xml"
_FILES = {"mams": "mams", XML: "rest14"}
# The papers give the aspects, so the checkpoint is picked on dev accuracy alone.
ON_DEV = {
    "training.eval_frequency": LATE_EPOCHS,
    "training.score_weights.polarity_acc": 1.0,
    "training.score_weights.end_to_end_f": 0.0,
}
# Two to three times the size of the rest, so half the epochs still make as many steps.
LARGE = ("twitter", "mams")
WRITTEN_EPOCHS = 3
_EPOCHS, _RATE = "training.max_epochs", "training.optimizer.learn_rate.rate"
_MODEL = "components.aspect_sentiment.model"
# What the trials point to. The papers' protocol has its own epochs and rate.
TUNED: dict[str, dict[str, float]] = {
    "spm-paper": {_EPOCHS: 6},
    "sentrl": {_EPOCHS: 20, f"{_MODEL}.encoder.dropout": 0.5, f"{_MODEL}.dropout": 0.5},
    "memnet": {_EPOCHS: 20, _RATE: 0.001, f"{_MODEL}.hops": 7},
    "aoa": {_EPOCHS: 20, f"{_MODEL}.dropout": 0.7},
    "tnet-lf": {_EPOCHS: 30, _RATE: 0.001, f"{_MODEL}.dropout": 0.6},
}
# On a transformer, to score every five steps would cost more than the training.
_ON_TRANSFORMER = Protocol(rate=5e-5, interval=50)
_PROTOCOLS = {
    "sentrl-paper": Protocol(rate=0.0005),
    # Three epochs are usual for BERT, and five more with no gain would treble the cost.
    "spm-paper": replace(_ON_TRANSFORMER, rate=2e-5, max_epochs=3),
}
ASPECT_COUNTS = {"1": range(1, 2), "2-3": range(2, 4), "4+": range(4, 1000)}


class Pick(Enum):
    """How a run's score is picked."""

    DEV = auto()
    PAPERS = auto()
    EPOCH = auto()  # trained as for DEV but on the whole set, and scored on test once an epoch


@dataclass(frozen=True)
class System:
    model: str
    corpora: tuple[str, ...]
    seeds: int
    arguments: dict[str, Any] = field(default_factory=dict)
    written: bool = False  # whether the project's written sentences join the training set
    pick: Pick = Pick.DEV
    by_sentence: bool = False  # whether it reads only the aspect's sentence of a tweet

    def on(self, corpora: tuple[str, ...], seeds: int | None = None) -> "System":
        return replace(self, corpora=corpora, seeds=seeds or self.seeds)

    def papers(self, seeds: int | None = None) -> "System":
        return replace(self, pick=Pick.PAPERS, seeds=seeds or self.seeds)

    def runs(self, corpus: str) -> list[Run]:
        run = self._papers_run(corpus) if self.pick is Pick.PAPERS else self._spacy_run(corpus)
        return [replace(run, seed=seed) for seed in range(self.seeds) if corpus in self.corpora]

    def _files(self, corpus: str) -> str:
        return _FILES.get(corpus, f"{corpus}-paper") + WITH_WRITTEN * self.written

    def _papers_run(self, corpus: str) -> Run:
        tuned = {k: v for k, v in TUNED.get(self.model, {}).items() if k.startswith(_MODEL)}
        on_vectors = configs.load(self.model)["paths"]["vectors"]
        protocol = _PROTOCOLS.get(self.model, Protocol() if on_vectors else _ON_TRANSFORMER)
        return PapersRun(
            self.model, self._files(corpus), 0, self.arguments, tuned, protocol=protocol
        )

    def _spacy_run(self, corpus: str) -> Run:
        whole = self.pick is Pick.EPOCH
        overrides: dict[str, Any] = ON_DEV | (
            TUNED.get(self.model, {}) if whole or corpus == XML else {}
        )
        if self.written:
            overrides[_EPOCHS] = WRITTEN_EPOCHS
        elif self.model == "svm":
            overrides[_EPOCHS] = 1  # They train only its finder.
        elif corpus in LARGE and self.model != "sentrl-paper":
            epochs = configs.load(self.model, overrides)["training"]["max_epochs"]
            overrides[_EPOCHS] = math.ceil(epochs / 2)
        # Half the tweets have several sentences, where a row of any other corpus is one.
        if corpus == "twitter" and not self.by_sentence:
            overrides |= WHOLE_ROWS
        suffix = "-by-sentence" * self.by_sentence + "-tuned" * (corpus == XML)
        return Run(self.model, self._files(corpus), 0, self.arguments, overrides, whole, suffix)


SPM_PAPER = System("spm-paper", FIVE, 1)
SENTRL = System("sentrl", FIVE, 3)
SENTRL_RANDOM = System("sentrl", FIVE, 3, {"policy": "random"})
SENTRL_XML = SENTRL.on((XML,))
SENTRL_PAPER = System("sentrl-paper", FIVE, 3)
SENTRL_PAPER_RANDOM = System("sentrl-paper", FIVE, 3, {"policy": "random"}, pick=Pick.PAPERS)
SENTRL_SMALL = System("sentrl-paper-small", FIVE, 3)
SENTRL_SMALL_RANDOM = System("sentrl-paper-small", FIVE, 3, {"policy": "random"})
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
SVM = System("svm", FIVE, 1)
NEURAL = [
    System(name, FIVE, 1)
    for name in ("lstm", "memnet", "aoa", "ian", "tnet-lf", "ascnn", "asgcn-dt", "asgcn-dg")
]
BEST = System("plain-roberta", TWO, 1)
BEST_WRITTEN = replace(BEST, written=True)
HEAD_START = System("accurate", TWO, 1)

# Cheaper runs, which the tables show with a mark until the proper one is made.
STAND_INS = [
    *(
        replace(system.on(TWITTER), by_sentence=True)
        for system in (SPM_PAPER, SPM, SENTRL_SMALL, SENTRL_SMALL_RANDOM)
    ),
    *(replace(system.on(TWO), pick=Pick.EPOCH) for system in NEURAL),
    replace(SENTRL.on(("rest14",)), pick=Pick.EPOCH),
    replace(SPM_PAPER.on(TWO + SMALL), pick=Pick.EPOCH),
]
# In order of worth for the time that they take.
GRID = [
    SVM.papers(),
    SVM.on(TWO),
    SENTRL_PAPER.papers(1),
    SENTRL_PAPER_RANDOM.on(SMALL + TWO + TWITTER, 1),
    SENTRL_XML,
    *(system.on(SMALL).papers() for system in NEURAL),
    SENTRL_PAPER.on(FIVE, 1),
    SENTRL_PAPER.papers(),
    SENTRL_PAPER_RANDOM,
    *(system.on(TWITTER).papers() for system in NEURAL),
    *(system.papers(1) for system in BERT_BASELINES),
    SPM_PAPER.on(TWITTER).papers(3),
    *(system.papers() for system in NEURAL),
    *(system.on(TWO) for system in NEURAL),
    SENTRL_PAPER,
    SENTRL_SMALL,
    SENTRL_SMALL_RANDOM,
    SENTRL_RANDOM,
    *WALK_LENGTHS.values(),
    SENTRL.on(("rest14",)).papers(),
    SPM,
    *ABLATIONS.values(),
    *BERT_BASELINES,
    BEST,
    BEST_WRITTEN,
    HEAD_START,
    SPM_PAPER,
    SPM_PAPER.papers(),
]


def all_runs(systems: list[System] = GRID) -> Iterator[Run]:
    """Each once, and a system's first seeds first."""
    seen = set()
    for system in systems:
        runs = [run for corpus in system.corpora for run in system.runs(corpus)]
        for run in sorted(runs, key=lambda run: run.seed):
            if run.name not in seen:
                seen.add(run.name)
                yield run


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
