"""Adds to a corpus the project's model-written sentences about the same things."""

import random

from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import LabelledText

from . import ASSETS
from .joins import joined
from .sentences import keys_of

JOINS_PER_SENTENCE = 0.3
MIN_ALIKE = 100


def written() -> dict[str, list[LabelledText]]:
    """The model-written corpus, by file."""
    paths = sorted([*ASSETS.glob("starter/*.txt"), *ASSETS.glob("written/aspects/*.txt")])
    return {f"{path.parent.name}/{path.stem}": read_corpus(path).texts for path in paths}


def written_like(train: list[LabelledText], held_out: list[LabelledText]) -> list[LabelledText]:
    """Up to as many sentences again, with aspects and labels that `train` has, and some joins."""
    aspects = {aspect for text in train for aspect in _aspects(text)}
    polarities = {label.polarity for text in train for label in text.labels}
    banned = {key for text in held_out for key in keys_of(text)}
    alike = [
        text
        for texts in written().values()
        for text in texts
        if text.labels
        and _aspects(text) <= aspects
        and all(label.polarity in polarities for label in text.labels)
        and not keys_of(text) & banned
    ]
    if len(alike) < MIN_ALIKE:
        raise SystemExit(
            f"Only {len(alike)} written sentences share this corpus's aspects and labels. "
            "Leave out +written."
        )
    rng = random.Random(0)
    sample = rng.sample(alike, min(len(alike), len(train)))
    return sample + list(joined(alike, round(len(sample) * JOINS_PER_SENTENCE), rng))


def _aspects(text: LabelledText) -> set[str]:
    return {text.text[label.start : label.end].lower() for label in text.labels}
