"""What the starting model says of a labelled text, before it learns anything."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ...ml.batch import Range
from ...ml.verdict import Verdict
from ...pipeline.loading import aspect_pipe, unjudged
from ...pipeline.sentences import to_sentences
from ..corpus.records import LabelledText

BATCH = 256
_WORDS = re.compile(r"\w(?:[^\0]*\w)?")


@dataclass
class Predictions:
    found: list[Verdict]  # left to itself
    aspects: dict[Range, Verdict]  # given the labelled aspects
    # Given each stretch of the text that a labelled verdict with no aspect may lie in.
    clauses: dict[Range, Verdict]

    @property
    def unnamed(self) -> list[Verdict]:
        return [verdict for verdict in self.found if verdict.aspect is None]

    def unlisted(self, text: LabelledText) -> list[Range]:
        """The aspects that the model finds and that no label touches."""
        found = (verdict.aspect for verdict in self.found if verdict.aspect)
        return [own for own in found if not any(overlap(own, a.ranges[0]) for a in text.labels)]


def overlap(one: Range, other: Range) -> int:
    return max(min(one[1], other[1]) - max(one[0], other[0]), 0)


def predict(nlp: Language, texts: Sequence[LabelledText]) -> list[Predictions]:
    return [each for some in minibatch(texts, BATCH) for each in _predict(nlp, some)]


def _predict(nlp: Language, texts: list[LabelledText]) -> Iterator[Predictions]:
    pipe, docs = aspect_pipe(nlp), [unjudged(nlp, text.text) for text in texts]
    asked = [text.asked for text in texts]

    def judged(ranges: list[list[Range]]) -> list[dict[Range, Verdict]]:
        pairs = zip(ranges, pipe.judge(docs, list(ranges), asked), strict=True)
        return [dict(zip(*pair, strict=True)) for pair in pairs]

    found = pipe.judge(docs, [None] * len(docs), asked)
    aspects = judged([[label.ranges[0] for label in text.labels] for text in texts])
    both = [[*own, *given.values()] for own, given in zip(found, aspects, strict=True)]
    return map(Predictions, found, aspects, judged(list(map(_stretches, texts, docs, both))))


def _stretches(text: LabelledText, doc: Doc, verdicts: list[Verdict]) -> list[Range]:
    """The marked clauses. For verdicts with none, also the model's and the words between them."""
    sentences = sentence_ranges(doc) if text.unnamed else []
    stretches = {
        label.clause
        for label in text.unnamed or ()
        if label.clause and sum(bool(overlap(label.clause, each)) for each in sentences) == 1
    }
    if any(label.clause is None for label in text.unnamed or ()):
        rest = list(text.text)
        for start, end in (verdict.clause for verdict in verdicts):
            stretches.add((start, end))
            rest[start:end] = "\0" * (end - start)
        masked = "".join(rest)
        stretches |= {
            words.span() for each in sentences for words in _WORDS.finditer(masked, *each)
        }
    return sorted(stretches)


def sentence_ranges(doc: Doc) -> list[Range]:
    """In characters."""
    return [(int(s.offsets[0, 0]), int(s.offsets[-1, 1])) for s in to_sentences(doc, None)]
