"""What statements and phrases are about, whatever their verdict, in few enough bytes to save."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .verdict import Verdict

# The model's axes come in order of weight, and the later ones add little.
WIDTH = 128
_ONE = 127


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9)


@dataclass(frozen=True)
class Meanings:
    """A row of signed bytes for each statement: its vagueness, its vector, and its topics."""

    rows: np.ndarray

    @classmethod
    def of(cls, vagueness: np.ndarray, vectors: np.ndarray, topics: np.ndarray) -> "Meanings":
        """`vagueness` and `topics` are probabilities."""
        vectors = vectors[:, :WIDTH] / np.abs(vectors[:, :WIDTH]).max(1, keepdims=True).clip(1e-9)
        lacking = np.zeros((len(vectors), WIDTH - vectors.shape[1]), vectors.dtype)
        parts = np.hstack([vagueness[:, None], vectors, lacking, np.sqrt(topics)])
        return cls((_ONE * parts).round().astype(np.int8))

    @classmethod
    def of_verdicts(cls, verdicts: Sequence[Verdict]) -> "Meanings":
        """For one or more, from a model that `has_meanings`."""
        parts = zip(*((v.vagueness, v.meaning, v.topic_scores) for v in verdicts), strict=True)
        return cls.of(*map(np.array, parts))

    @classmethod
    def from_bytes(cls, rows: Sequence[bytes]) -> "Meanings":
        return cls(np.frombuffer(b"".join(rows), np.int8).reshape(len(rows), -1))

    def codes(self) -> list[str]:
        """Each row in Base64."""
        return [b64encode(row.tobytes()).decode() for row in self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Any) -> "Meanings":
        return Meanings(self.rows[which])

    @property
    def vagueness(self) -> np.ndarray:
        """How likely each is to name nothing specific."""
        return self.rows[:, 0] / _ONE

    def vectors(self, share: float = 0.0) -> np.ndarray:
        """Of length 1. With a `share` for topics, two under one learned topic are more alike."""
        own = unit(self.rows[:, 1 : 1 + WIDTH].astype(np.float32))
        if not share:
            return own
        topics = unit(self.rows[:, 1 + WIDTH :].astype(np.float32))
        return np.hstack([(1 - share) ** 0.5 * own, share**0.5 * topics])
