"""spaCy's dependency parse as tensors."""

import numpy as np
import torch

from ..nn.types import SYMBOLS, Parse
from .batch import Sentence


def read_parse(group: list[Sentence], device: torch.device) -> Parse:
    length = max(map(len, group))
    heads = np.tile(np.arange(length), (len(group), 1))
    deps, tags, words = np.zeros((3, *heads.shape), heads.dtype)
    for row, sentence in enumerate(group):
        tokens = sentence.doc[sentence.start : sentence.end]
        if not any(token.dep for token in tokens):
            raise ValueError(
                "This aspect model reads the dependency parse, and the Doc has none. Put a parser "
                "before it, as in `spacy.load('en_core_web_sm')`, and do not disable it. "
                "`python -m spacy download en_core_web_sm` installs that one."
            )
        for i, token in enumerate(tokens):
            # The head of a token in a run-on can lie in another window.
            if sentence.start <= token.head.i < sentence.end:
                heads[row, i] = token.head.i - sentence.start
            deps[row, i], tags[row, i] = token.dep % SYMBOLS, token.tag % SYMBOLS
            words[row, i] = token.lower % 2**32
    return Parse(*(torch.from_numpy(array).to(device) for array in (heads, deps, tags, words)))
