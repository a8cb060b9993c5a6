"""The encoder that reads the pipeline's static word vectors with a BiLSTM."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import cast

import numpy as np
import torch
from thinc.api import Model, to_numpy

from ..nn.bilstm import BiLSTM
from ..nn.types import Encoded
from .batch import Groups, Sentence, Task
from .bridge import TorchShim, device_of, ignore_gradient, padded

CURE = "Use a pipeline with vectors, such as en_core_web_md or en_core_web_lg."


def build_bilstm(width: int, dropout: float, lowercase: bool) -> Model:
    return Model(
        "bilstm_encoder",
        partial(forward, lowercase=lowercase),
        init=partial(init, width=width),
        shims=[TorchShim(partial(BiLSTM, dropout=dropout))],
        attrs={"widths": _widths},
    )


def _shim(model: Model) -> TorchShim:
    return cast(TorchShim, model.shims[0])


def _widths(model: Model) -> tuple[int, int]:
    settings = _shim(model).cfg
    return settings["width"], settings["embedding_width"]


def init(model: Model, X: None, Y: Task, *, width: int) -> None:
    if not Y.vector_width:
        raise ValueError(f"This aspect model reads word vectors, and there are none. {CURE}")
    if _shim(model).module is None:
        _shim(model).create(embedding_width=Y.vector_width, width=width)


def forward(
    model: Model, request: Groups, is_train: bool, *, lowercase: bool
) -> tuple[Iterator[Encoded], Callable]:
    lstm: BiLSTM = _shim(model).module.train(is_train)
    device, (_, vector_width) = device_of(lstm), _widths(model)

    def encode(group: list[Sentence]) -> Encoded:
        vectors = padded([_vectors(each, vector_width, lowercase) for each in group], device)
        is_word = padded([[not t.is_space for t in s.doc[s.start : s.end]] for s in group], device)
        states = lstm(vectors, torch.tensor([len(sentence) for sentence in group]))
        return Encoded(states, torch.diag_embed(is_word.float()), vectors)

    return map(encode, request.groups), ignore_gradient


def _vectors(sentence: Sentence, width: int, lowercase: bool) -> np.ndarray:
    """A word's own case goes first, unless `lowercase`. Zeros stand for one with no vector."""
    vocab = sentence.doc.vocab
    if vocab.vectors_length != width:
        raise ValueError(
            f"This aspect model was trained on word vectors of width {width}, and the pipeline's "
            f"have width {vocab.vectors_length}. {CURE}"
        )
    tokens = sentence.doc[sentence.start : sentence.end]
    keys = [t.lower if lowercase or not vocab.has_vector(t.orth) else t.orth for t in tokens]
    return np.stack([to_numpy(vocab.get_vector(key)) for key in keys])
