"""Vectors for what statements and phrases are about, whatever their verdict."""

from collections.abc import Sequence

import numpy as np
import torch
from thinc.api import Model

from ..nn.types import Aspects
from .batch import Batch, Sentence
from .model import encode, heads_shim

# How much of a vector's squared length goes to the model's own topics.
TOPICS_SHARE = 0.45
# Less in finding topics, which should not merely repeat those.
FINDING_SHARE = 0.25


def has_meanings(model: Model) -> bool:
    return bool(heads_shim(model).settings.get("meanings"))


def joined(meanings: np.ndarray, topics: np.ndarray, share: float = TOPICS_SHARE) -> np.ndarray:
    """Vectors of length 1. Two that fall under the same learned topic are more alike."""
    return np.hstack([np.sqrt(1 - share) * meanings, np.sqrt(share * topics)])


@torch.no_grad()
def clause_vectors(model: Model, clauses: Sequence[Sentence], share: float) -> np.ndarray:
    """Each clause is read alone. Its one aspect is the whole of it, where it names none."""
    heads = heads_shim(model).module.eval()
    vectors: dict[Sentence, np.ndarray] = {}
    for group, encoded in encode(model, Batch([], list(clauses)), is_train=False)[0]:
        device = encoded.states.device
        places = [(row, *aspect) for row, each in enumerate(group) for aspect in each.aspects or ()]
        wholes = [(row, 0, len(each)) for row, each in enumerate(group)]
        logits, meanings = heads.topics(
            encoded, Aspects.of(places, device), Aspects.of(wholes, device)
        )
        own = joined(meanings.cpu().numpy(), logits.softmax(1).cpu().numpy(), share)
        vectors.update(zip(group, own, strict=True))
    return np.array([vectors[clause] for clause in clauses], np.float32)
