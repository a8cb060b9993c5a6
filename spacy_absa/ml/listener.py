"""The encoder that takes its states from spaCy's shared `transformer` pipe."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy_transformers.data_classes import TransformerData
from spacy_transformers.layers import TransformerListener
from thinc.api import Model, get_torch_default_device, to_numpy, torch2xp, xp2torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers.utils import ModelOutput

from ..nn.types import Encoded
from .batch import Groups, Sentence
from .bridge import ignore_gradient

NO_TRANSFORMER = (
    "This aspect model listens to a `transformer` pipe from spacy-transformers, and none ran "
    "before it. Add or enable that pipe, or use the encoder `spacy_absa.Transformer.v1`. In "
    "training, list the transformer in `annotating_components` too, if this pipe is there."
)


def build_listener(upstream: str) -> Model:
    listener = TransformerListener(upstream_name=upstream)
    return Model("listener", forward, layers=[listener], attrs={"widths": _widths})


def around_transformer(transformer: Model) -> Model:
    """The encoder as `nlp.replace_listeners` leaves it: with a transformer of its own."""
    own = transformer.attrs["replace_listener"](transformer)
    return Model("listener", forward, init=init, layers=[own], attrs={"widths": _widths})


def _own_transformer(model: Model) -> Any:
    layer = model.layers[0]
    return None if isinstance(layer, TransformerListener) else layer.layers[0]


def init(model: Model, X: Any = None, Y: Any = None) -> None:
    if (own := _own_transformer(model)).transformer is None:
        own.initialize()


def _widths(model: Model) -> tuple[int, int]:
    own = _own_transformer(model)
    width = own.transformer.config.hidden_size if own else model.layers[0].maybe_get_dim("nO")
    if width is None:
        raise ValueError(NO_TRANSFORMER)
    return width, width


class DocStates:
    """One Doc's share of the transformer's output, as the leaf of a torch graph."""

    def __init__(self, data: TransformerData, is_train: bool) -> None:
        self.data = data
        states = xp2torch(data.model_output["last_hidden_state"], device=get_torch_default_device())
        self.states = states.detach().requires_grad_(is_train)
        self.pieces = to_numpy(data.align.data).ravel()
        self.counts = to_numpy(data.align.lengths)
        self.firsts = np.concatenate([[0], self.counts.cumsum()])

    def gather(self, sentence: Sentence) -> tuple[Tensor, np.ndarray, np.ndarray]:
        """A sentence's piece states, and the (token, piece) pairs that belong together."""
        counts = self.counts[sentence.start : sentence.end]
        lost = [sentence.doc[sentence.start + int(i)] for i in (counts == 0).nonzero()[0]]
        if len(counts) < len(sentence) or any(token.is_alpha and token.is_ascii for token in lost):
            raise ValueError(
                f"The transformer skipped or cut off words of {sentence.text[:60]!r}. Set its "
                '`get_spans` to {"@span_getters": "spacy_absa.sentences.v1"}. If its window is '
                "under 512 pieces, use the encoder `spacy_absa.Transformer.v1`."
            )
        used = self.pieces[self.firsts[sentence.start] : self.firsts[sentence.end]]
        rows, pieces = np.unique(used, return_inverse=True)
        states = self.states.flatten(0, 1)[torch.from_numpy(rows).long()]
        return states, np.repeat(np.arange(len(sentence)), counts), pieces

    def gradient(self) -> TransformerData:
        grad = torch.zeros_like(self.states) if self.states.grad is None else self.states.grad
        return replace(self.data, model_output=ModelOutput(last_hidden_state=torch2xp(grad)))


def forward(model: Model, request: Groups, is_train: bool) -> tuple[Iterator[Encoded], Callable]:
    if request.embeddings:
        raise ValueError(
            "This model reads input embeddings, which a shared transformer does not pass on. "
            "Use the encoder `spacy_absa.Transformer.v1`."
        )
    docs = request.docs
    send: Any = None
    if not request.groups and _own_transformer(model):
        return iter(()), ignore_gradient
    if is_train or _own_transformer(model):
        outputs, send = model.layers[0](docs, is_train)
    else:
        # The stock listener would give zeros where no transformer ran.
        outputs = [doc._.trf_data if Doc.has_extension("trf_data") else None for doc in docs]
    if not all(isinstance(data, TransformerData) for data in outputs):
        raise ValueError(NO_TRANSFORMER)
    states = {
        id(doc): DocStates(data, is_train) for doc, data in zip(docs, outputs, strict=True) if doc
    }

    def backprop(_: None) -> None:
        # Zeros go back too: the transformer's backward pass waits for its last listener.
        send([states[id(doc)].gradient() if doc else TransformerData.empty() for doc in docs])

    return (_encode(group, states) for group in request.groups), backprop


def _encode(group: list[Sentence], states: dict[int, DocStates]) -> Encoded:
    gathered = [states[id(sentence.doc)].gather(sentence) for sentence in group]
    pieces = pad_sequence([part[0] for part in gathered], batch_first=True)
    members = np.zeros((len(group), max(map(len, group)), pieces.shape[1]), np.float32)
    for row, (_, token_positions, piece_positions) in enumerate(gathered):
        members[row, token_positions, piece_positions] = 1
    return Encoded(pieces, torch.from_numpy(members).to(pieces.device))
