"""Trains MiniLM under SPM: first on labelled text, then on that and the teacher's labels."""

import random
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.util import fix_random_seed

from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe

from ..joins import joined
from . import sources
from .distil import taught
from .fit import fit, to_batches, to_example
from .labelled import allowed, real, written_statements
from .meanings import Meanings
from .phrases import phrases

BASE = "sentence-transformers/all-MiniLM-L6-v2"
FOLDER = Path("training/bundle")
HEADS_RATE = 1e-3
JOINS_PER_SENTENCE = 0.1


def _fit(nlp: Language, name: str, batches: list, bare: list, rate: float) -> None:
    model = aspect_pipe(nlp).model
    encoder, heads = encoder_shim(model.layers[0]), heads_shim(model)
    encoder.module.transformer.stop_dropout()
    fit(nlp, batches, {encoder.module: rate, heads.module: HEADS_RATE}, FOLDER / f"{name}.pt", bare)
    heads.trained = True
    nlp.to_disk(FOLDER / name)


def warm_up() -> None:
    """Train the student on the first batch of statement labels."""
    fix_random_seed(0)
    texts = allowed(real("first") + written_statements("first"))
    meanings = Meanings(texts)
    texts, bare = meanings.added_to(texts), phrases(texts, meanings)
    nlp = spacy.blank("en")
    encoder = {"@architectures": "spacy_absa.Transformer.v1", "name": BASE, "int8": True}
    model = {"@architectures": "spacy_absa.SPM.v1", "encoder": encoder}
    nlp.add_pipe("aspect_sentiment", config={"model": model})
    nlp.initialize(lambda: [to_example(nlp, text) for text in texts[::5]])
    _fit(
        nlp, "warm", to_batches(nlp, [texts], 24), random.Random(0).sample(bare, 5000), rate=2.5e-4
    )


def train_student() -> None:
    """Train it on, through the teacher's labels. The statement labels come in both halves."""
    fix_random_seed(0)
    rng = random.Random(0)
    meanings = Meanings(allowed(real("first") + written_statements("first")))
    own, soft = (meanings.added_to(t) for t in (allowed(real() + written_statements()), taught()))
    by_trade = [allowed(texts) for texts in sources.written().values()]
    # A text with no aspect might have an unnamed verdict, which these do not mark.
    once = soft + [text for texts in by_trade for text in texts if text.labels]
    for texts in (*by_trade, own, soft):
        once += joined(texts, round(len(texts) * JOINS_PER_SENTENCE), rng)
    rng.shuffle(once)
    nlp, bare = spacy.load(FOLDER / "warm"), phrases(own, meanings)
    batches = to_batches(nlp, [once[::2] + own, once[1::2] + own], 48)
    _fit(
        nlp,
        "student",
        batches,
        rng.sample(bare, len(bare)) + rng.sample(bare, len(bare)),
        rate=2.5e-4,
    )
