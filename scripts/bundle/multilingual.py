"""Trains a multilingual MiniLM through an adapter, on English and on written sentences."""

import random

from spacy_absa.training.corpus.records import LabelledText

from ..corpora import ASSETS
from ..joins import joined
from .adapters import Adapter, train_adapter
from .labelled import allowed, is_dev, own_statements
from .meanings import Meanings
from .phrases import phrases
from .standoff import decode, read_lines

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL = Adapter("multilingual", BASE, "xx", rank=24, frozen_layers=2, rate=2e-3)
PASSES = 3  # over the other languages. The English is shared out among them.
JOINS, PHRASES = 1200, 9000


def other_languages(dev: bool = False) -> list[LabelledText]:
    paths = sorted(ASSETS.glob("languages/*.tsv"))
    texts = [decode(*line) for path in paths for line in read_lines(path)]
    return [text for text in texts if is_dev(text) == dev]


def train_multilingual() -> None:
    """Train the `multilingual` model."""
    rng, meanings = random.Random(0), Meanings(own_statements("first"))
    english = meanings.added_to(own_statements())
    others = meanings.added_across(allowed(other_languages()), BASE, rng.sample(english, 2500))
    bare = rng.sample(phrases(english, meanings), PHRASES)
    english += joined(english, JOINS, rng)
    rng.shuffle(english)
    train_adapter(MULTILINGUAL, [english[i::PASSES] + others for i in range(PASSES)], bare)
