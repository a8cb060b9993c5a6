"""The encoder of the SentRL paper: word vectors into a bidirectional LSTM."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """`width` is that of the output: each direction has half. `dropout` falls on the vectors.

    They are brought to one scale first, since tables differ by a factor of ten or more.
    """

    def __init__(self, embedding_width: int, *, width: int = 200, dropout: float = 0.5) -> None:
        super().__init__()
        if width < 2 or width % 2:
            raise ValueError(f"The BiLSTM's width must be positive and even, not {width}.")
        self.dropout = nn.Dropout(dropout)
        # Two one-way LSTMs on padded input train much faster on a CPU than one on packed input.
        self.rightward = nn.LSTM(embedding_width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(embedding_width, width // 2, batch_first=True)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """(B, T, E) and (B,) to (B, T, width), with zeros for padding."""
        positions = torch.arange(vectors.shape[1], device=vectors.device)
        rows = torch.arange(len(vectors), device=vectors.device)[:, None]
        lengths = lengths.to(vectors.device)[:, None]
        real = positions < lengths
        mirrored = torch.where(real, lengths - 1 - positions, positions)
        vectors = self.dropout(nn.functional.layer_norm(vectors, vectors.shape[-1:]))
        rightward, _ = self.rightward(vectors)
        leftward, _ = self.leftward(vectors[rows, mirrored])
        return torch.cat([rightward, leftward[rows, mirrored]], 2) * real[:, :, None]


def lengths(mask: Tensor) -> Tensor:
    """Each row's tokens up to its last word. Whitespace before that counts, though masked."""
    return (mask * torch.arange(mask.shape[1], device=mask.device)).amax(1) + 1
