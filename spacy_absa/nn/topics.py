"""What a statement is about: one of the learned topics, and a vector for any other list of them."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu, normalize

from .attention import Distance, masked_softmax
from .types import Aspects, Encoded, Sizes

CONTRAST_TEMPERATURE = 0.05


def contrast_loss(vectors: Tensor, targets: Tensor, others: Tensor) -> Tensor:
    """Each vector should rank the `targets` and the `others` as its own target does."""
    choices = torch.cat([targets, others]).T / CONTRAST_TEMPERATURE
    return cross_entropy(vectors @ choices, (targets @ choices).softmax(1), reduction="sum")


class TopicHead(nn.Module):
    """Topic logits (N, topics) and vectors of length 1 (N, meanings) for N statements.

    Tuning bends an encoder's states towards sentiment. Its input embeddings stay as pretrained and
    know rare words, so the head reads both.
    """

    def __init__(self, sizes: Sizes, topics: int, meanings: int) -> None:
        super().__init__()
        width = 2 * meanings or 192
        self.score = nn.Linear(sizes.width, 1)
        self.distance = Distance(1)
        self.norm = nn.LayerNorm(sizes.embedding_width)
        self.hidden = nn.Linear(2 * (sizes.width + sizes.embedding_width), width)
        self.output = nn.Linear(width, topics)
        self.meaning = nn.Linear(width, meanings) if meanings else None

    def forward(
        self, encoded: Encoded, aspects: Aspects, clauses: Aspects
    ) -> tuple[Tensor, Tensor | None]:
        """A statement with no aspect gives its clause in both places."""
        tokens = encoded.tokens
        # A shared transformer does not pass its embeddings on.
        words = tokens if encoded.embeddings is None else encoded.pool(encoded.embeddings)
        offsets, mask = aspects.offsets(tokens.shape[1]), encoded.token_mask[aspects.rows]
        scores = (self.score(tokens)[aspects.rows] + self.distance(offsets)).squeeze(2)
        attention = masked_softmax(scores, mask & (clauses.offsets(tokens.shape[1]) == 0))
        even = masked_softmax(torch.zeros_like(scores), mask & (offsets == 0))
        parts = [
            part
            for weights in (attention, even)
            for part in (
                aspects.weighted_sum(weights, tokens),
                self.norm(aspects.weighted_sum(weights, words)),
            )
        ]
        hidden = gelu(self.hidden(torch.cat(parts, 1)))
        return self.output(hidden), None if self.meaning is None else normalize(
            self.meaning(hidden)
        )
