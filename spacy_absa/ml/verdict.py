"""The one record of what a model says, from its heads to the Doc or the saved results."""

from dataclasses import dataclass
from typing import Any

import numpy as np

Range = tuple[int, int]


@dataclass(slots=True)
class Verdict:
    """One statement. Every range counts characters of the text as it was given."""

    clause: Range
    aspect: Range | None
    polarity: str
    scores: dict[str, float]
    opinions: list[Range] | None  # None from a model that has not learned them
    evidence: list[tuple[Range, float]]
    is_walk: bool  # whether the evidence is a walk on the parse, or else attention
    topic: str | None = None
    topic_scores: np.ndarray | None = None  # the probability of each of the model's own topics
    meaning: np.ndarray | None = None  # what it is about, as a vector of length 1
    request: bool = False
    vagueness: float = 0.0  # how likely it is to name nothing specific
    label: str | None = None  # the one that a given aspect had

    def to_dict(self, text: str) -> dict[str, Any]:
        """As `Statement.to_dict()`. `text` is the one that was judged."""

        def words(start: int, end: int) -> dict[str, Any]:
            return {"text": text[start:end], "start": start, "end": end}

        return {
            **words(*self.clause),
            "aspect": self.aspect and words(*self.aspect),
            "polarity": self.polarity,
            "confidence": self.scores[self.polarity],
            "scores": self.scores,
            "opinions": [words(*each) for each in self.opinions or ()],
            "topic": self.topic,
            "request": self.request,
        }
