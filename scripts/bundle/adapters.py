"""Trains a model as low-rank updates to an encoder from the hub, and writes it into the package."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.util import fix_random_seed

from spacy_absa.ml.adapter import save_adapter
from spacy_absa.ml.bundle import weights_of
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.corpus.records import LabelledText

from .fit import fit, to_batches, to_example
from .low_rank import add_updates
from .phrases import Phrase

FOLDER = Path("training/bundle")
BATCH_SIZE = 32
HEADS_RATE = 1.5e-3


class Adapter(NamedTuple):
    name: str
    base: str
    lang: str
    rank: int
    frozen_layers: int
    rate: float


def train_adapter(
    adapter: Adapter, passes: list[list[LabelledText]], phrases: Sequence[Phrase] = ()
) -> None:
    fix_random_seed(0)
    nlp = spacy.blank(adapter.lang)
    encoder = {
        "@architectures": "spacy_absa.Transformer.v1",
        "name": adapter.base,
        "bfloat16": False,
    }
    model = {"@architectures": "spacy_absa.Plain.v1", "encoder": encoder}
    nlp.add_pipe("aspect_sentiment", config={"model": model})
    nlp.initialize(lambda: [to_example(nlp, text) for text in passes[0][::10]])
    pipe = aspect_pipe(nlp)
    bert = encoder_shim(pipe.model.layers[0]).module.transformer.requires_grad_(False)
    bert.stop_dropout()
    add_updates(bert.encoder.layer[adapter.frozen_layers :], adapter.rank)
    rates = {bert: adapter.rate, heads_shim(pipe.model).module: HEADS_RATE}
    fit(nlp, to_batches(nlp, passes, BATCH_SIZE), rates, FOLDER / f"{adapter.name}.pt", phrases)
    updates = {name: weight for name, weight in bert.named_parameters() if weight.requires_grad}
    save_adapter(weights_of(adapter.name), adapter.base, updates, heads_shim(pipe.model))
