"""What every classifier takes and gives.

Shapes: B sentences, T tokens, P pieces, D the encoder's width, N aspects, L labels.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

# Dependency labels and tags are hashed into this many ids, so any parser's scheme works.
SYMBOLS = 1021


@dataclass
class Parse:
    """Each field is (B, T). A root, and any padding, is its own head."""

    heads: Tensor
    deps: Tensor
    tags: Tensor
    words: Tensor  # hashes of the lower-case forms


@dataclass
class Encoded:
    """A padded batch of sentences. Where an encoder has no word pieces, a piece is a token."""

    states: Tensor  # (B, P, D)
    members: Tensor  # (B, T, P), 1.0 where the piece is part of the token
    embeddings: Tensor | None = None  # (B, P, E), free of context; there if the classifier asks
    parse: Parse | None = None  # there if the classifier asks
    # Encodes each aspect as a pair with its sentence, to (N, D); there if the encoder can.
    pairs: Callable[["Aspects"], Tensor] | None = None

    @cached_property
    def token_mask(self) -> Tensor:
        """(B, T), false for padding and for tokens without pieces, such as whitespace."""
        return self.members.sum(2) > 0

    @cached_property
    def piece_mask(self) -> Tensor:
        """(B, P), false for padding and for special pieces such as [CLS]."""
        return self.members.sum(1) > 0

    @cached_property
    def tokens(self) -> Tensor:
        """(B, T, D)"""
        return self.pool(self.states)

    def pool(self, pieces: Tensor) -> Tensor:
        """The mean over each token's pieces: (B, P, any) to (B, T, any)."""
        return (self.members / self.members.sum(2, keepdim=True).clamp(min=1)) @ pieces


@dataclass
class Aspects:
    """Token ranges, each field (N,), sorted by sentence and then by position. N is at least 1."""

    rows: Tensor
    starts: Tensor
    ends: Tensor

    @classmethod
    def of(cls, ranges: list[tuple[int, int, int]], device: torch.device) -> "Aspects":
        """From a (row, start, end) for each."""
        return cls(*torch.tensor(ranges, device=device).T.contiguous())

    def offsets(self, length: int) -> Tensor:
        """(N, T): tokens before (negative) or after (positive) the aspect; 0 inside it."""
        positions = torch.arange(length, device=self.rows.device)
        before = (positions - self.starts[:, None]).clamp(max=0)
        after = (positions - self.ends[:, None] + 1).clamp(min=0)
        return before + after

    def mean(self, encoded: Encoded, pieces: Tensor) -> Tensor:
        """The mean over each aspect's pieces: (B, P, any) to (N, any)."""
        inside = self.offsets(encoded.members.shape[1]) == 0
        weights = self.weighted_sum(inside.to(encoded.members.dtype), encoded.members).clamp(max=1)
        return self.weighted_sum(weights / weights.sum(1, keepdim=True).clamp(min=1), pieces)

    def weighted_sum(self, weights: Tensor, values: Tensor) -> Tensor:
        """Each aspect's sum over its own sentence: (N, any) and (B, any, D) to (N, D)."""
        # `values[self.rows]` would copy a whole sentence for each of its aspects.
        length = values.shape[1]
        places = self.rows[:, None] * length + torch.arange(length, device=self.rows.device)
        return embedding_bag(places, values.flatten(0, 1), mode="sum", per_sample_weights=weights)


@dataclass
class Judgement:
    logits: Tensor  # (N, L)
    evidence: Tensor  # (N, any) token positions, in the order to show them; -1 for none
    weights: Tensor  # (N, any), one for each position in `evidence`
    loss: Tensor | None = None  # summed over the aspects
    attention: Tensor | None = None  # (N, T), where the evidence is attention


@dataclass(frozen=True)
class Sizes:
    """What a classifier learns only once the encoder and the training data are there."""

    width: int
    embedding_width: int
    labels: int


class Classifier(nn.Module):
    """Judges aspects. A subclass is built from `Sizes` and its own keyword arguments."""

    needs_embeddings = False
    needs_parse = False
    needs_states = True  # if not, the encoder's states serve only the other heads
    evidence_is_walk = False  # otherwise it is attention

    def forward(self, encoded: Encoded, aspects: Aspects, gold: Tensor | None = None) -> Judgement:
        """`gold` (N, L) holds a distribution for each aspect in training, and asks for the loss."""
        raise NotImplementedError

    def fit(self, batches: Iterable[tuple[Encoded, Aspects, Tensor]]) -> None:
        """Learn from all the training data at once, before any update. Few classifiers do."""
