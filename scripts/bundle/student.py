"""Trains MiniLM under SPM: first on labelled text, then on that and the teacher's labels."""

import random
from collections.abc import Iterable

import spacy
from spacy.language import Language
from spacy.util import fix_random_seed

from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.corpus.records import LabelledText

from ..joins import joined
from . import sources
from .adapters import FOLDER
from .distil import taught
from .fit import fit, to_batches, to_example
from .labelled import allowed, own_statements, written_statements
from .meanings import Meanings
from .phrases import phrases
from .ratings import rated_lists
from .slips import with_slip

BASE = "sentence-transformers/all-MiniLM-L6-v2"
ENCODER_RATE, HEADS_RATE = 2.5e-4, 1e-3
JOINS_PER_TEXT = 0.1
RATED_LISTS = 4000
SLIPS = 0.06  # the share of texts that get one


def _fit(nlp: Language, name: str, batches: list, bare: list) -> None:
    model = aspect_pipe(nlp).model
    encoder, heads = encoder_shim(model.layers[0]), heads_shim(model)
    encoder.module.transformer.stop_dropout()
    rates = {encoder.module: ENCODER_RATE, heads.module: HEADS_RATE}
    fit(nlp, batches, rates, FOLDER / f"{name}.pt", bare)
    heads.trained = True
    nlp.to_disk(FOLDER / name)


def _written() -> list[list[LabelledText]]:
    """By trade. A text with no aspect might have an unnamed verdict, which these do not mark."""
    return [[t for t in allowed(texts) if t.labels] for texts in sources.written().values()]


def _joins(sets: Iterable[list[LabelledText]], rng: random.Random) -> list[LabelledText]:
    return [j for texts in sets for j in joined(texts, round(len(texts) * JOINS_PER_TEXT), rng)]


def warm_up() -> None:
    """Train the student on each batch of statement labels. It needs nothing from the teacher."""
    meanings, rng = Meanings(own_statements("first")), random.Random(0)
    if not (FOLDER / "first").exists():
        _start(meanings)
    fix_random_seed(0)
    own, written = meanings.added_to(own_statements("second")), _written()
    texts = own + [text for trade in written for text in trade] + _joins([own, *written], rng)
    nlp, bare = spacy.load(FOLDER / "first"), phrases(own_statements(), meanings)
    _fit(nlp, "warm", to_batches(nlp, [texts], 32), rng.sample(bare, len(bare)))


def _start(meanings: Meanings) -> None:
    fix_random_seed(0)
    texts = meanings.added_to(own_statements("first"))
    nlp = spacy.blank("en")
    encoder = {"@architectures": "spacy_absa.Transformer.v1", "name": BASE, "int8": True}
    model = {"@architectures": "spacy_absa.SPM.v1", "encoder": encoder}
    nlp.add_pipe("aspect_sentiment", config={"model": model})
    nlp.initialize(lambda: [to_example(nlp, text) for text in texts[::5]])
    bare = random.Random(0).sample(phrases(texts, meanings), 5000)
    _fit(nlp, "first", to_batches(nlp, [texts], 24), bare)


def train_student() -> None:
    """Train it on through the teacher's labels. The better statement labels come last."""
    fix_random_seed(0)
    meanings, rng = Meanings(own_statements("first")), random.Random(0)
    own, soft = meanings.added_to(own_statements()), meanings.added_to(taught())
    written = _written()
    rest = soft + _joins([own, soft, *written], rng) + [t for trade in written for t in trade[::3]]
    rest = [with_slip(text, rng) if rng.random() < SLIPS else text for text in rest]
    rest += meanings.added_to(list(rated_lists(own, RATED_LISTS, rng)))
    # What we wrote is all that there is of some kinds, so it is read again.
    rest += meanings.added_to(allowed(written_statements()))
    rest += allowed(written_statements("third"))
    rng.shuffle(rest)
    late = len(rest) // 4
    nlp, bare = spacy.load(FOLDER / "warm"), phrases(own, meanings)
    batches = to_batches(nlp, [rest[late:], rest[:late] + own], 48)
    _fit(nlp, "student", batches, rng.sample(bare, len(bare)))
