"""Fetches a Hugging Face encoder and turns it into settings and weights that we can save."""

import re
import unicodedata
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

_EMOJI_BLOCKS = (range(0x2600, 0x27C0), range(0x2B50, 0x2B56), range(0x1F300, 0x1FB00))


def fetch(name: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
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
    _add_emoji(tokenizer, transformer)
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


def _add_emoji(tokenizer: Any, transformer: Any) -> None:
    """Give each unknown emoji the mean embedding of its name, such as "thumbs up sign".

    Otherwise BERT reads them all alike, and loses any word that one touches.
    """
    names = {
        symbol: tokenizer.encode(name.lower(), add_special_tokens=False)
        for block in _EMOJI_BLOCKS
        for symbol in map(chr, block)
        if (name := unicodedata.name(symbol, ""))
        and tokenizer.unk_token_id in tokenizer.encode(symbol, add_special_tokens=False)
    }
    tokenizer.add_tokens(list(names))
    if len(tokenizer) > transformer.get_input_embeddings().num_embeddings:
        transformer.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    table = transformer.get_input_embeddings().weight.data
    for symbol, pieces in names.items():
        table[tokenizer.convert_tokens_to_ids(symbol)] = table[pieces].mean(0)
