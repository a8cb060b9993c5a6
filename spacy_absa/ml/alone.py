"""Reads clauses and phrases alone, for what they are about and which side they take."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from thinc.api import Model

from ..nn.heads import Heads
from ..nn.marks import SIDES, VAGUE
from ..nn.types import Aspects, Encoded
from .batch import Batch, Sentence
from .meanings import Meanings
from .model import encode, heads_shim

Reading = Callable[[Heads, list[Sentence], Encoded], np.ndarray]


def has_meanings(model: Model) -> bool:
    return bool(heads_shim(model).settings.get("meanings"))


@torch.no_grad()
def read_alone(model: Model, clauses: Sequence[Sentence], reading: Reading) -> np.ndarray:
    """A row for each clause. Its one aspect is the whole of it, where it names none."""
    heads = heads_shim(model).module.eval()
    rows: dict[Sentence, np.ndarray] = {}
    for group, encoded in encode(model, Batch([], list(clauses)), is_train=False)[0]:
        rows.update(zip(group, reading(heads, group, encoded), strict=True))
    return np.array([rows[clause] for clause in clauses])


def meaning_rows(heads: Heads, group: list[Sentence], encoded: Encoded) -> np.ndarray:
    vagueness = _marks(heads, group, encoded, [VAGUE])[:, 0]
    return Meanings.of(vagueness, *vectors_and_topics(heads, group, encoded)).rows


def vectors_and_topics(heads: Heads, group: list[Sentence], encoded: Encoded) -> list[np.ndarray]:
    assert heads.topics is not None
    places = [(row, *aspect) for row, each in enumerate(group) for aspect in each.aspects or ()]
    aspects = Aspects.of(places, encoded.states.device)
    logits, vectors = heads.topics(encoded, aspects, _wholes(group, encoded))
    return [part.float().cpu().numpy() for part in (vectors, logits.softmax(1))]


def side_rows(heads: Heads, group: list[Sentence], encoded: Encoded) -> np.ndarray:
    """How likely each is to take each of the `SIDES`."""
    return _marks(heads, group, encoded, SIDES)


def _marks(
    heads: Heads, group: list[Sentence], encoded: Encoded, names: Sequence[str]
) -> np.ndarray:
    """Zeros from a model that has not learned them."""
    if heads.marks is None or not set(names) <= set(heads.mark_names):
        return np.zeros((len(group), len(names)))
    chances = heads.marks(encoded, _wholes(group, encoded)).float().sigmoid().cpu().numpy()
    return chances[:, [heads.mark_names.index(name) for name in names]]


def _wholes(group: list[Sentence], encoded: Encoded) -> Aspects:
    return Aspects.of([(i, 0, len(each)) for i, each in enumerate(group)], encoded.states.device)
