"""Fetches a Hugging Face encoder and turns it into settings and weights that we can save."""

import re
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor

from .emoji import add_emoji
from .pinned import PINS, load_pinned


def fetch(name: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The settings and weights of the encoder with this `name` on the hub, or in this folder."""
    if name in PINS:
        return load_pinned(name)
    from transformers import AutoModel, AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        transformer = AutoModel.from_pretrained(name, dtype=torch.float32)
    except OSError as error:
        cause = str(error).splitlines()[0]
        raise ValueError(f"Cannot load the encoder {name!r}: {cause}") from error
    except (ImportError, ValueError) as error:
        # transformers falls back on tiktoken, and then names only that.
        if find_spec("sentencepiece") or not re.search("sentencepiece|tiktoken", str(error), re.I):
            raise
        raise ValueError(
            f"The tokenizer of {name!r} needs a package: `pip install sentencepiece protobuf`."
        ) from error
    if transformer.config.is_encoder_decoder or not tokenizer.is_fast:
        raise ValueError(f"{name!r} is not a BERT-like encoder with a fast tokenizer.")
    table = transformer.get_input_embeddings()
    table.weight.data = add_emoji(
        tokenizer.backend_tokenizer, tokenizer.unk_token_id, table.weight.data
    )
    transformer.config.vocab_size = len(table.weight)
    settings = {
        "config": transformer.config.to_json_string(),
        "tokenizer": tokenizer.backend_tokenizer.to_str(),
        "max_pieces": min(tokenizer.model_max_length, _positions(transformer), 512),
    }
    state = transformer.state_dict()
    return settings, {key: value for key, value in state.items() if not key.startswith("pooler.")}


def _positions(transformer: Any) -> int:
    """RoBERTa and its kin count positions from after their padding's."""
    table = getattr(getattr(transformer, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return transformer.config.max_position_embeddings - (0 if padding is None else padding + 1)
