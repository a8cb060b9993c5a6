"""The encoder that holds a transformer of its own."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
import torch
from spacy.util import minibatch
from thinc.api import Model
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..nn.bert import Bert, supports
from ..nn.types import Aspects, Encoded
from .batch import Groups, Sentence
from .bridge import TorchShim, device_of, ignore_gradient, padded
from .passages import HEADINGS, of_like_length, pack

PAIRS_PER_CALL = 32
# The most that a sentence can have, unless it is one huge token.
SENTENCE_PIECES = 500
# One character for one, so offsets hold. Encoders saw few curly quotes in training.
_PLAIN_CHARACTERS = str.maketrans("‘’´“”\n\r\t", "'''\"\"   ")


class PieceEncoder(nn.Module):
    def __init__(
        self,
        tune_embeddings: bool,
        *,
        config: str,
        tokenizer: str,
        max_pieces: int,
    ) -> None:
        super().__init__()
        self.transformer = _network(json.loads(config))
        self.transformer.get_input_embeddings().requires_grad_(tune_embeddings)
        self.tokenizer = Tokenizer.from_str(tokenizer)
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(max_pieces)
        room = max_pieces - self.tokenizer.num_special_tokens_to_add(is_pair=False)
        self.max_windows = math.ceil(SENTENCE_PIECES / room)

    def tokenize(self, texts: list[str]) -> list[Encoding]:
        return list(map(self._encode, texts))

    def _encode(self, text: str, second: str | None = None) -> Encoding:
        # A "[SEP]" in a review is text. The setting does not survive pickling.
        if not self.tokenizer.encode_special_tokens:
            self.tokenizer.encode_special_tokens = True
        second = None if second is None else second.translate(_PLAIN_CHARACTERS)
        return self.tokenizer.encode(text.translate(_PLAIN_CHARACTERS), second)

    def windows(self, encoding: Encoding) -> list[Encoding]:
        """An encoder with a short window reads a long sentence in several."""
        return [encoding, *encoding.overflowing[: self.max_windows - 1]]

    def tokenize_pair(self, sentence: str, aspect: str) -> Encoding:
        pair = self._encode(sentence, aspect)
        if pair.overflowing:
            raise ValueError(
                f"The aspect {aspect[:40]!r} and its sentence do not fit the encoder together."
            )
        return pair

    def forward(self, pieces: list[list[int]], segments: list[list[int]] | None = None) -> Tensor:
        if next(self.parameters()).dtype == torch.half:
            self.float()  # Half precision serves only to store the weights.
        device = device_of(self)
        ids = padded(pieces, device, self.transformer.config.pad_token_id or 0)
        mask = padded([[1] * len(row) for row in pieces], device)
        inputs = {"input_ids": ids, "attention_mask": mask}
        if segments and getattr(self.transformer.config, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = padded(segments, device)
        return self.transformer(**inputs)[0].float()


def _network(settings: dict[str, Any]) -> Any:
    if supports(config := SimpleNamespace(**settings)):
        return Bert(config)
    # Slow imports, which every spaCy pipeline would pay for at the top of this file.
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    with no_init_weights():
        network = AutoModel.from_config(AutoConfig.for_model(**settings))
    network.pooler = None
    return network


def build_transformer(name: str, int8: bool, bfloat16: bool, tune_embeddings: bool) -> Model:
    shim = TorchShim(partial(PieceEncoder, tune_embeddings))
    shim.pretrained = True
    return Model(
        "transformer_encoder",
        partial(forward, bfloat16=bfloat16),
        init=partial(init, name=name),
        shims=[shim],
        attrs={"widths": _widths, "reads_text": True, "fast_encoder": partial(_fast_encoder, int8)},
    )


def encoder_shim(model: Model) -> TorchShim:
    return cast(TorchShim, model.shims[0])


def _widths(model: Model) -> tuple[int, int]:
    transformer = encoder_shim(model).module.transformer
    return transformer.config.hidden_size, transformer.get_input_embeddings().embedding_dim


def init(model: Model, X: Any = None, Y: Any = None, *, name: str) -> None:
    from .pretrained import fetch

    shim = encoder_shim(model)
    if not shim.settings:
        settings, state = fetch(name)
        shim.create(**settings)
        shim.module.transformer.load_state_dict(state)


def forward(
    model: Model, request: Groups, is_train: bool, *, bfloat16: bool
) -> tuple[Iterator[Encoded], Callable]:
    encoder: PieceEncoder = encoder_shim(model).module
    device = device_of(encoder)
    if encoder.training != is_train or encoder.transformer.training != is_train:
        encoder.train(is_train)

    def precision() -> AbstractContextManager:
        return native_bfloat16(device) if bfloat16 and is_train else nullcontext()

    def encode_pairs(group: list[Sentence], aspects: Aspects) -> Tensor:
        ranges = torch.stack([aspects.rows, aspects.starts, aspects.ends], 1).tolist()
        pairs = [
            encoder.tokenize_pair(group[row].text, group[row].span(start, end).text)
            for row, start, end in ranges
        ]
        with precision():
            states = [
                encoder([pair.ids for pair in some], [pair.type_ids for pair in some])[:, 0]
                for some in minibatch(pairs, PAIRS_PER_CALL)
            ]
        return torch.cat(states)

    fast = None if is_train else model.attrs["fast_encoder"](model)

    def states_of(passages: list[list[int]]) -> list[Tensor]:
        if fast:
            return list(map(torch.from_numpy, fast(passages)))
        states: dict[int, Tensor] = {}
        for some in of_like_length(passages):
            with precision():
                states.update(zip(some, encoder([passages[i] for i in some]), strict=True))
        return [states[i] for i in range(len(passages))]

    def encode_in_passages() -> Iterator[Encoded]:
        encodings = encoder.tokenize([sentence.text for sentence in request.sentences])
        headings = {side: encoder.tokenize([text])[0].ids for side, text in HEADINGS.items()}
        pieces = [encoding.ids for encoding in encodings]
        passages, places = pack(request.sentences, pieces, headings, request.passage)
        states, index = states_of(passages), {s: i for i, s in enumerate(request.sentences)}
        for group in request.groups:
            own = [index[sentence] for sentence in group]
            rows = [states[i][start:end] for i, start, end in (places[i] for i in own)]
            windows = [[encodings[i]] for i in own]
            yield finished(group, pad_sequence(rows, True), windows, [pieces[i] for i in own])

    def encode(group: list[Sentence]) -> Encoded:
        encodings = encoder.tokenize([sentence.text for sentence in group])
        windows = list(map(encoder.windows, encodings))
        pieces = [window.ids or [0] for own in windows for window in own]
        if fast:
            states = padded(fast(pieces), device)
        else:
            with precision():
                states = encoder(pieces)
        if len(pieces) > len(group):
            rows = (row[: len(ids)] for row, ids in zip(states, pieces, strict=True))
            states = pad_sequence([torch.cat([next(rows) for _ in own]) for own in windows], True)
            pieces = [[piece for each in own for piece in each.ids] or [0] for own in windows]
        return finished(group, states, windows, pieces)

    def finished(
        group: list[Sentence], states: Tensor, windows: list[list[Encoding]], pieces: list
    ) -> Encoded:
        encoded = Encoded(states, _members(group, windows, device))
        encoded.pairs = partial(encode_pairs, group)
        if request.embeddings:
            table = encoder.transformer.get_input_embeddings()
            encoded.embeddings = table(padded(pieces, device)).float()
        return encoded

    return encode_in_passages() if request.passage else map(encode, request.groups), ignore_gradient


def _fast_encoder(int8: bool, model: Model) -> Callable[[list[list[int]]], list[np.ndarray]] | None:
    """None where torch is to predict."""
    shim = encoder_shim(model)
    if not int8 or device_of(shim.module).type != "cpu":
        return None
    from .onnx_encoder import OnnxEncoder

    if shim.derived is None and supports(shim.module.transformer.config):
        if any(weights.grad is not None for weights in shim.module.parameters()):
            return None  # A step is under way, and would outdate the graph at once.
        shim.derived = OnnxEncoder(shim.module.transformer)
    return shim.derived


def native_bfloat16(device: torch.device) -> AbstractContextManager:
    """bfloat16 where the hardware computes it; emulating it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16) if native else nullcontext()


def _members(group: list[Sentence], windows: list[list[Encoding]], device: torch.device) -> Tensor:
    """A piece belongs to each token whose characters it overlaps."""
    tokens = padded([sentence.offsets - sentence.offsets[0, 0] for sentence in group], device)
    offsets = [[pair for each in own for pair in each.offsets] or [(0, 0)] for own in windows]
    pieces = padded(offsets, device)
    starts = torch.maximum(tokens[:, :, None, 0], pieces[:, None, :, 0])
    ends = torch.minimum(tokens[:, :, None, 1], pieces[:, None, :, 1])
    return (starts < ends).float()
