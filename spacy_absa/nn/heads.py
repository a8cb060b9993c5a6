"""Everything that sits on the encoder: the finder, a classifier and the optional taggers."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from .attention import attention_loss
from .clauses import ClauseTagger
from .marks import MarkHead
from .tagging import OUTSIDE, OpinionTagger, Tagger, tag_loss
from .topics import TopicHead, contrast_loss
from .types import Aspects, Classifier, Encoded, Sizes

# Tag losses are summed over many tokens, and would drown the one verdict of an aspect.
FINDER_WEIGHT = 0.3
OPINION_WEIGHT = 0.2
EVIDENCE_WEIGHT = 0.1
CLAUSE_WEIGHT = 0.12
UNNAMED_WEIGHT = 0.04
TOPIC_WEIGHT = 0.4
MEANING_WEIGHT = 2.5
CONTRAST_WEIGHT = 0.3
MARK_WEIGHT = 1.0


class Heads(nn.Module):
    temperature: Tensor
    contrasts: Tensor | None = None  # vectors that training tells each statement's apart from

    def __init__(
        self,
        make_classifier: Callable[[Sizes], Classifier],
        *,
        width: int,
        embedding_width: int,
        labels: list[str],
        opinions: bool,
        statements: bool = False,
        topics: Sequence[str] = (),
        meanings: int = 0,
        marks: Sequence[str] = (),
        passage: int = 0,
        restraint: float = 1.0,
    ) -> None:
        """`passage` is how many pieces of a text the encoder reads at once; 0 for a sentence.

        `restraint` multiplies the odds that an aspect needs in order to be found.
        """
        super().__init__()
        self.labels, self.mark_names, self.passage = labels, list(marks), passage
        self.topic_names, self.restraint = list(topics), restraint
        sizes = Sizes(width, embedding_width, len(labels))
        self.finder = Tagger(width)
        self.classifier = make_classifier(sizes)
        self.opinions = OpinionTagger(width) if opinions else None
        self.clauses = ClauseTagger(width) if statements else None
        self.topics = TopicHead(sizes, len(topics), meanings) if topics else None
        self.marks = MarkHead(width, len(marks)) if marks else None
        self.register_buffer("temperature", torch.ones(()))

    def finder_threshold(self, threshold: float) -> float:
        raised = self.restraint * threshold
        return raised / (raised + 1 - threshold)

    def finder_loss(self, encoded: Encoded, tags: Tensor) -> Tensor:
        mask = encoded.token_mask
        return FINDER_WEIGHT * tag_loss(self.finder(encoded.tokens, mask), tags, mask)

    def clause_loss(self, encoded: Encoded, tags: Tensor, unnamed_tags: Tensor) -> Tensor:
        assert self.clauses is not None
        mask = encoded.token_mask
        every, unnamed = self.clauses(encoded.tokens, mask)
        loss = CLAUSE_WEIGHT * tag_loss(every, tags, mask)
        return loss + UNNAMED_WEIGHT * tag_loss(unnamed, unnamed_tags, mask)

    def aspect_loss(
        self, encoded: Encoded, aspects: Aspects, scores: Tensor, opinion_tags: Tensor
    ) -> Tensor:
        judgement = self.classifier(encoded, aspects, scores)
        loss = judgement.loss
        if self.opinions is None:
            return loss
        # The papers' models have no clauses, and their attention is left as published.
        if self.clauses is not None and judgement.attention is not None:
            loss = loss + EVIDENCE_WEIGHT * attention_loss(
                judgement.attention, opinion_tags > OUTSIDE
            )
        mask = encoded.token_mask[aspects.rows]
        return loss + OPINION_WEIGHT * tag_loss(self.opinions(encoded, aspects), opinion_tags, mask)

    def mark_loss(self, encoded: Encoded, ranges: Aspects, marks: Tensor) -> Tensor:
        """`marks` (N, marks) holds probabilities, and NaN where one is unknown."""
        assert self.marks is not None
        logits, known = self.marks(encoded, ranges), ~marks.isnan()
        loss = binary_cross_entropy_with_logits(logits[known], marks[known], reduction="sum")
        return MARK_WEIGHT * loss

    def topic_loss(
        self, encoded: Encoded, aspects: Aspects, clauses: Aspects, topics: Tensor, meanings: Tensor
    ) -> Tensor:
        """A row of zeros, in the distributions `topics` or the vectors `meanings`, is unknown."""
        assert self.topics is not None
        logits, vectors = self.topics(encoded, aspects, clauses)
        loss = TOPIC_WEIGHT * cross_entropy(logits, topics, reduction="sum")
        if vectors is None:
            return loss
        loss = loss + MEANING_WEIGHT * (meanings * (meanings - vectors)).sum()
        if self.contrasts is None:
            return loss
        known = meanings.any(1)
        return loss + CONTRAST_WEIGHT * contrast_loss(
            vectors[known], meanings[known], self.contrasts
        )
