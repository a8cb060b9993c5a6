"""What the baselines share."""

import torch
from torch import Tensor
from torch.nn.functional import layer_norm

from ..bilstm import BiLSTM, lengths
from ..types import Aspects, Encoded


def word_vectors(encoded: Encoded) -> Tensor:
    """(B, T, E), free of context, and at one scale whichever table they come from."""
    assert encoded.embeddings is not None
    vectors = encoded.pool(encoded.embeddings)
    return layer_norm(vectors, vectors.shape[-1:])


def aspect_words(vectors: Tensor, aspects: Aspects) -> tuple[Tensor, Tensor]:
    """Each aspect's own rows of (B, T, any), as (N, M, any), and their mask (N, M)."""
    sizes = aspects.ends - aspects.starts
    steps = torch.arange(int(sizes.max()), device=sizes.device)
    positions = (aspects.starts[:, None] + steps).clamp(max=vectors.shape[1] - 1)
    return vectors[aspects.rows[:, None], positions], steps < sizes[:, None]


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """(N, T, any) and (N, T) to (N, any)."""
    return (values * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)


def attended(attention: Tensor, values: Tensor) -> Tensor:
    """(N, T) and (N, T, any) to (N, any)."""
    return (attention[:, None] @ values).squeeze(1)


def nearness(offsets: Tensor, mask: Tensor) -> Tensor:
    """(N, T): 1 - distance / sentence length for the context, and 0 for the aspect itself."""
    weights = 1 - offsets.abs() / mask.sum(1, keepdim=True)
    return weights.clamp(min=0) * mask * (offsets != 0)


class SentenceBiLSTM(BiLSTM):
    def read(self, encoded: Encoded, aspects: Aspects) -> tuple[Tensor, Tensor]:
        """The states of each aspect's sentence, (N, T, width), and their mask."""
        states = self(word_vectors(encoded), lengths(encoded.token_mask))
        return states[aspects.rows], encoded.token_mask[aspects.rows]


class AspectBiLSTM(BiLSTM):
    def read(self, encoded: Encoded, aspects: Aspects) -> tuple[Tensor, Tensor]:
        """The states of each aspect apart from its sentence, (N, M, width), and their mask."""
        words, mask = aspect_words(word_vectors(encoded), aspects)
        return self(words, mask.sum(1)), mask
