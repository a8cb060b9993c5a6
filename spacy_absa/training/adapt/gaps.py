"""Fills what a labelled file leaves open from the starting model, so that it forgets less.

Otherwise the encoder would drift away under the heads that nothing trains.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language

from ...ml.model import finds_statements, heads_shim, topics_of
from ...ml.verdict import Verdict
from ...pipeline.loading import aspect_pipe
from ..corpus.records import Label, LabelledText
from ..notes import count_labels
from .predictions import Predictions, overlap


class Filler:
    """With `more_unnamed`, the verdicts with no aspect that `texts` list are only some."""

    def __init__(self, nlp: Language, texts: Sequence[LabelledText], more_unnamed: bool) -> None:
        pipe = aspect_pipe(nlp)
        self._more_unnamed = more_unnamed
        self._has_clauses = finds_statements(pipe.model)
        self._temperature = float(heads_shim(pipe.model).module.temperature)
        own = set(count_labels(texts))
        self._polarities = pipe.labels if own <= set(pipe.labels) else sorted(own)
        # A file that mostly uses the model's topics adds to them. Any other replaces them.
        known = topics_of(pipe.model)
        is_known = [label.topic in known for t in texts for label in t.statements if label.topic]
        self._topics = known if 2 * sum(is_known) >= len(is_known) else []

    def filled(self, text: LabelledText, predictions: Predictions) -> LabelledText:
        named = {verdict.aspect: verdict for verdict in predictions.found} | predictions.aspects
        labels = [self._label(label, named[label.ranges[0]]) for label in text.labels]
        unnamed = text.unnamed and [
            self._label(label, predictions.clauses.get(label.ranges[0])) for label in text.unnamed
        ]
        text = replace(text, labels=labels, unnamed=unnamed)
        if self._has_clauses and (unnamed is None or self._more_unnamed):
            text.unnamed = [*(unnamed or ()), *self._own_unnamed(text, predictions)]
        return text

    def _label(self, label: Label, verdict: Verdict | None) -> Label:
        if verdict is None:
            return label
        if label.opinions is None and verdict.opinions is not None:
            label = replace(label, opinions=tuple(verdict.opinions))
        if self._has_clauses:
            label = replace(label, clause=label.clause or verdict.clause)
        # The model gives a request only with a complaint, so of any other it has not said no.
        if label.request is None and label.polarity == verdict.polarity == "negative":
            label = replace(label, request=verdict.request)
        label = replace(label, vague=verdict.vagueness >= 0.5)
        if verdict.meaning is not None:
            label = replace(label, meaning=verdict.meaning.astype(np.float16).tobytes())
        if not self._topics or verdict.topic_scores is None:
            return label
        if label.topic:
            return replace(label, topic_scores=dict.fromkeys(self._topics, 0.0) | {label.topic: 1})
        scores = dict(zip(self._topics, verdict.topic_scores.tolist(), strict=True))
        return replace(label, topic_scores=scores)

    def _own_unnamed(self, text: LabelledText, predictions: Predictions) -> Iterator[Label]:
        """The model's verdicts in clauses that have no label.

        Where a complete file leaves an aspect out, its clause still holds the verdict.
        """
        taken = [label.clause or label.ranges[0] for label in text.statements]
        found = {(verdict.aspect, verdict.polarity) for verdict in predictions.found}
        # A clause may hold a verdict beside its aspect's, if the model had that one right.
        shared = {
            label.clause for label in text.labels if (label.ranges[0], label.polarity) in found
        }
        shared -= {label.clause for label in text.unnamed or ()}
        for verdict in predictions.found:
            if verdict.aspect and (not text.complete or verdict.polarity == "neutral"):
                continue
            beside = verdict.aspect is None and verdict.clause in shared
            if beside or not any(overlap(verdict.clause, clause) for clause in taken):
                taken.append(verdict.clause)
                scores = self._uncalibrated(verdict.scores)
                label = Label(*verdict.clause, max(scores, key=scores.__getitem__), scores=scores)
                yield self._label(label, verdict)

    def _uncalibrated(self, scores: dict[str, float]) -> dict[str, float]:
        """As the heads give them. The share of a label that the new model lacks teaches nothing."""
        raw = {label: score**self._temperature for label, score in scores.items()}
        return {label: raw.get(label, 0.0) / sum(raw.values()) for label in self._polarities}
