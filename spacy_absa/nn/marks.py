"""Yes-or-no questions about a sentence or a clause."""

from torch import Tensor, nn
from torch.nn.functional import gelu

from .attention import masked_softmax
from .types import Aspects, Encoded

# Of a sentence: whether it holds a complaint, and whether it holds praise.
SIDES = ("negative", "positive")
# Of a clause: whether it asks for something, and whether it names nothing specific.
REQUEST, VAGUE = "request", "vague"


class MarkHead(nn.Module):
    """Logits (N, marks) for N ranges of tokens. Each mark attends to the words that show it."""

    def __init__(self, input_width: int, marks: int, width: int = 96) -> None:
        super().__init__()
        self.hidden = nn.Linear(input_width, width)
        self.score = nn.Linear(width, marks)
        self.output = nn.Linear(width, marks)

    def forward(self, encoded: Encoded, ranges: Aspects) -> Tensor:
        hidden = gelu(self.hidden(encoded.tokens))
        inside = encoded.token_mask[ranges.rows] & (ranges.offsets(hidden.shape[1]) == 0)
        attention = masked_softmax(self.score(hidden)[ranges.rows].mT, inside[:, None])
        return (attention * self.output(hidden)[ranges.rows].mT).sum(2)
