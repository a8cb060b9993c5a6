"""Trains a multilingual MiniLM through an adapter, on English and on written sentences."""

import random

import safetensors.torch
from torch import Tensor

from spacy_absa.training.corpus.records import LabelledText

from .. import ASSETS
from . import lessons
from .adapters import Adapter, add_updates, mix_in, save, untrained, with_marks
from .fit import fit, to_steps
from .labelled import allowed, alone, hard_sentences, is_dev, whole_reviews, written_statements
from .phrases import phrases
from .standoff import decode, read_lines
from .start import COMMIT, earlier_weights
from .student import made_up, meanings, statements

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL = Adapter("multilingual", BASE, "xx", rank=24, frozen_layers=2, rate=8e-4)
PASSES = 3  # over the other languages. The English is shared out among them.
PHRASES = 6000
# Its run had the same start and more whole reviews. On dev, the two together beat either.
OTHER_RUN = "240975b"


def other_languages(dev: bool = False) -> list[LabelledText]:
    paths = sorted(ASSETS.glob("written/languages/*.tsv"))
    texts = [decode(*line) for path in paths for line in read_lines(path)]
    return [text for text in texts if is_dev(text) == dev]


def _weights_at(commit: str) -> dict[str, Tensor]:
    saved = safetensors.torch.load(earlier_weights("multilingual.safetensors", commit))
    return {name.removeprefix("heads."): weights for name, weights in saved.items()}


def train_multilingual() -> None:
    """Train the `multilingual` model."""
    rng = random.Random(0)
    others = meanings().added_across(allowed(other_languages()), BASE, statements()[::16])
    nlp = untrained(BASE, others, lang=MULTILINGUAL.lang)
    with_marks(nlp)
    rates = add_updates(nlp, MULTILINGUAL)
    mix_in(nlp, _weights_at(COMMIT), 1)
    singles = rng.sample(written_statements() + hard_sentences(), 8000) + made_up(500, rng)
    singles += written_statements("answers")
    singles += lessons.against_headings(whole_reviews("letters"), 800, rng)
    singles += alone(lessons.aspects_alone({"written": 8000, "joins": 1200, "mams": 1200}, rng))
    english = lessons.with_strangers(whole_reviews("statements")[::3], rng)
    english = meanings().added_to(english + lessons.spliced(singles, rng))
    rng.shuffle(english)
    passes = [english[i::PASSES] + lessons.spliced(alone(others), rng) for i in range(PASSES)]
    bare = rng.sample(phrases(statements(), meanings()), PHRASES)
    fit(nlp, MULTILINGUAL.name, to_steps(nlp, passes, 700), rates, bare)
    mix_in(nlp, _weights_at(OTHER_RUN), 0.4)
    save(nlp, MULTILINGUAL)
