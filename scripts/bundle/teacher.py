"""Trains RoBERTa-base through an adapter. It labels text for the student, and is `accurate`."""

from pathlib import Path

import spacy
from spacy.util import fix_random_seed

from spacy_absa.ml.adapter import ACCURATE, save_adapter
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe

from .fit import fit, to_batches, to_example
from .labelled import teacher_passes
from .low_rank import add_updates

BASE = "FacebookAI/roberta-base"
CHECKPOINT = Path("training/bundle/teacher.pt")
BATCH_SIZE = 32
RANK, FROZEN_LAYERS = 16, 4
ADAPTER_RATE, HEADS_RATE = 1e-3, 1.5e-3


def train_teacher() -> None:
    """Train the adapter, and write it into the package."""
    fix_random_seed(0)
    passes = teacher_passes()
    nlp = spacy.blank("en")
    encoder = {"@architectures": "spacy_absa.Transformer.v1", "name": BASE, "bfloat16": False}
    model = {"@architectures": "spacy_absa.Plain.v1", "encoder": encoder}
    nlp.add_pipe("aspect_sentiment", config={"model": model})
    nlp.initialize(lambda: [to_example(nlp, text) for text in passes[0][::10]])
    pipe = aspect_pipe(nlp)
    bert = encoder_shim(pipe.model.layers[0]).module.transformer.requires_grad_(False)
    bert.stop_dropout()
    add_updates(bert.encoder.layer[FROZEN_LAYERS:], RANK)
    rates = {bert: ADAPTER_RATE, heads_shim(pipe.model).module: HEADS_RATE}
    fit(nlp, to_batches(nlp, passes, BATCH_SIZE), rates, CHECKPOINT)
    updates = {name: weight for name, weight in bert.named_parameters() if weight.requires_grad}
    save_adapter(ACCURATE, BASE, updates, heads_shim(pipe.model))
