"""The fast CPU encoder: BERT in int8 on ONNX Runtime, for prediction only."""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import torch

from ..nn.bert import Bert, first_position, supports
from .onnx_graph import INPUT, build_graph, build_overflow_probe, to_array

# Otherwise importing the runtime starts a thread that reports usage to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime  # noqa: E402

# Enough rows to keep the matrix products busy, and few enough to stay in the CPU's cache.
PIECES_PER_BATCH = 256

Sentence = Sequence[int] | np.ndarray


class OnnxEncoder:
    """Maps sentences of word piece IDs to last hidden states, each (length, width).

    On x86, a sentence's states are the same, bit for bit, whatever else is in the call. On ARM,
    ONNX Runtime may pick its kernels by the batch's size. Threads may share an encoder and a
    forked child may go on using it. Make a new one when the weights change.
    """

    def __init__(self, bert: Bert, weight_bits: int = 8) -> None:
        if not supports(bert.config):
            raise ValueError(
                "The ONNX encoder needs a plain BERT with absolute positions and exact GELU."
            )
        embeddings = bert.embeddings
        self._words = to_array(embeddings.word_embeddings.weight)
        first_segment = to_array(embeddings.token_type_embeddings.weight)[0]
        positions = to_array(embeddings.position_embeddings.weight)
        self._positions = positions[first_position(bert.config) :] + first_segment
        signed = weight_bits < 8 or _signed_weights_are_exact()
        graph = build_graph(bert, signed_weights=signed, weight_bits=weight_bits)
        self._session = _open_session(graph)

    def __call__(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        batches = _batch_equal_lengths(sentences)
        inputs = [np.array([sentences[index] for index in batch]) for batch in batches]
        threads = min(torch.get_num_threads(), len(batches))
        if threads > 1:
            # A pool that outlived the call would have no threads in a forked child.
            with ThreadPoolExecutor(threads) as pool:
                outputs = list(pool.map(self._encode, inputs))
        else:
            outputs = [self._encode(ids) for ids in inputs]
        states: dict[int, np.ndarray] = {}
        for batch, output in zip(batches, outputs, strict=True):
            states.update(zip(batch, output, strict=True))
        return [states[index] for index in range(len(sentences))]

    def _encode(self, ids: np.ndarray) -> np.ndarray:
        length, limit = ids.shape[1], len(self._positions)
        if not 0 < length <= limit:
            raise ValueError(
                f"A sentence has {length} word pieces; the encoder takes 1 to {limit}."
            )
        if ids.min() < 0 or ids.max() >= len(self._words):
            raise ValueError(f"A word piece ID is outside the vocabulary of {len(self._words)}.")
        return self._session.run(None, {INPUT: self._words[ids] + self._positions[:length]})[0]


def _batch_equal_lengths(sentences: Sequence[Sentence]) -> list[list[int]]:
    """Batches of indices that need no padding, whose float noise int8 rounding would amplify."""
    by_length = defaultdict(list)
    for index, sentence in enumerate(sentences):
        by_length[len(sentence)].append(index)
    batches = []
    # Longest first, so that the threads finish together.
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(1, PIECES_PER_BATCH // max(1, length))
        batches += [indices[start : start + size] for start in range(0, len(indices), size)]
    return batches


def _signed_weights_are_exact() -> bool:
    width = 64
    ones = np.ones((1, 8, width), np.float32)
    (sums,) = _open_session(build_overflow_probe(width)).run(None, {INPUT: ones})
    return np.allclose(sums, width)


def _open_session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Batches run side by side instead. A session with no threads of its own survives a fork.
    options.intra_op_num_threads = 1
    # The graph is already as it should run, and fusing in SkipLayerNormalization slows it down.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # These two keep memory for every shape seen, behind locks that a fork could leave held.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
