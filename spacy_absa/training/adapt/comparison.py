"""Compares the new model with the bundled one where a file's labels differ from theirs."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.util import minibatch

from ...ml.batch import NO_TOPIC
from ...ml.verdict import Verdict
from ...pipeline.texts import judge_texts
from ..corpus.records import Label, LabelledText
from ..notes import count_labels
from .predictions import BATCH, overlap

# A text's number, and a label that the model does not give or a verdict that no label has.
Difference = tuple[int, Any]

# A file that differs from the model on a smaller share is the model's own output, corrected.
_CORRECTED = 0.2
# Such a file's untouched labels include close calls, and any training moves some of those.
_DRIFT = 0.15
_STANDARD_ERRORS = 2


def differences(nlp: Language, texts: Sequence[LabelledText]) -> set[Difference]:
    """Where the verdicts of `nlp` are not the labels of `texts`."""
    found: set[Difference] = set()
    for some in minibatch(enumerate(texts), BATCH):
        verdicts = judge_texts(nlp, [t.text for _, t in some], [t.asked for _, t in some])
        for (number, text), own in zip(some, verdicts, strict=True):
            found.update((number, each) for each in _differences(text, own))
    return found


def _differences(text: LabelledText, verdicts: list[Verdict]) -> Iterator[Any]:
    for number, label in enumerate(text.statements):
        if number < len(text.labels):
            there = [each for each in verdicts if each.aspect == label.ranges[0]]
        else:
            there = [each for each in verdicts if overlap(each.clause, label.ranges[0])]
        if label.findable and not any(_agrees(each, label) for each in there):
            yield number
    for verdict in verdicts if text.complete else ():
        if verdict.aspect is not None:
            if not any(overlap(verdict.aspect, label.ranges[0]) for label in text.labels):
                yield verdict.aspect
        elif text.unnamed is not None and not any(
            overlap(verdict.clause, label.clause or (0, len(text.text)))
            for label in text.statements
        ):
            yield verdict.polarity


def _agrees(verdict: Verdict, label: Label) -> bool:
    same_topic = label.topic in (None, verdict.topic or NO_TOPIC)
    return (
        verdict.polarity == label.polarity
        and same_topic
        and label.request in (None, verdict.request)
    )


class Comparison:
    """Made while `nlp` is still the bundled model."""

    def __init__(
        self, nlp: Language, training: list[LabelledText], dev: list[LabelledText]
    ) -> None:
        self._training, self._dev = training, dev
        self._in_training, self._in_dev = differences(nlp, training), differences(nlp, dev)
        changed = len(self._in_training) + len(self._in_dev)
        self._corrected = changed < _CORRECTED * count_labels(training + dev).total()

    def messages(self, nlp: Language) -> Iterator[str]:
        """What to tell the user of `nlp`, now that it is trained."""
        learned = len(self._in_training - differences(nlp, self._training))
        in_dev, verdicts = differences(nlp, self._dev), count_labels(self._dev).total()
        mended, broken = len(self._in_dev - in_dev), len(in_dev - self._in_dev)
        yield (
            f"Where the file differs from the bundled model, the new one follows the file in "
            f"{learned} of {len(self._in_training)} places that it trained on, and in {mended} of "
            f"{len(self._in_dev)} that were held out. Among the {verdicts} held-out verdicts, it "
            f"differs in {broken} new places."
        )
        if self._corrected:
            yield "Most labels are the bundled model's own, so the scores above favour that model."
        if is_clearly_worse(mended, broken, _DRIFT * verdicts if self._corrected else 0):
            yield (
                "Warning: on the held-out texts, the new model is worse than the bundled one. "
                "Check the labels, or add more, before you rely on it."
            )


def is_clearly_worse(mended: int, broken: int, allowed: float) -> bool:
    """A sign test: whether more is `broken` than `mended` and `allowed`, beyond chance."""
    return broken - mended - allowed > _STANDARD_ERRORS * math.sqrt(broken + mended)
