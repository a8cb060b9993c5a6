"""What a classifier of your own is built from. docs/training.md gives the contract."""

from .ml.model import build_model
from .nn.attention import judgement, masked_softmax
from .nn.types import Aspects, Classifier, Encoded, Judgement, Parse, Sizes

__all__ = [
    "Aspects",
    "Classifier",
    "Encoded",
    "Judgement",
    "Parse",
    "Sizes",
    "build_model",
    "judgement",
    "masked_softmax",
]
