"""The fast CPU encoder: BERT in int8 on ONNX Runtime, for prediction only."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import numpy as np
import torch

from ..nn.bert import Bert, first_position, supports
from .onnx_graph import INPUT, RUN_SIZES, SHAPES, build_graph, to_array

# Otherwise importing the runtime starts a thread that reports usage to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime  # noqa: E402

# Enough rows to keep the matrix products busy, and few enough to stay in the CPU's cache.
PIECES_PER_BATCH = 256

Passage = Sequence[int] | np.ndarray


class OnnxEncoder:
    """Maps passages of word piece IDs to last hidden states, each (length, width).

    On x86, a passage's states are the same, bit for bit, whatever else is in the call. On ARM,
    ONNX Runtime may pick its kernels by the batch's size. Threads may share an encoder and a
    forked child may go on using it. Make a new one when the weights change.
    """

    def __init__(self, bert: Bert) -> None:
        if not supports(bert.config):
            raise ValueError(
                "The ONNX encoder needs a plain BERT with absolute positions and exact GELU."
            )
        embeddings = bert.embeddings
        # A view at the table's own precision, since it may be most of the model.
        self._words = embeddings.word_embeddings.weight.detach().cpu().numpy()
        first_segment = to_array(embeddings.token_type_embeddings.weight)[0]
        positions = to_array(embeddings.position_embeddings.weight)
        self._positions = positions[first_position(bert.config) :] + first_segment
        self._session = open_session(build_graph(bert))

    def __call__(self, passages: Sequence[Passage]) -> list[np.ndarray]:
        batches = list(_batches([len(passage) for passage in passages]))
        inputs = [[passages[index] for index in batch] for batch in batches]
        threads = min(torch.get_num_threads(), len(batches))
        if threads > 1:
            # A pool that outlived the call would have no threads in a forked child.
            with ThreadPoolExecutor(threads) as pool:
                outputs = list(pool.map(self._encode, inputs))
        else:
            outputs = [self._encode(batch) for batch in inputs]
        states: dict[int, np.ndarray] = {}
        for batch, output in zip(batches, outputs, strict=True):
            states.update(zip(batch, output, strict=True))
        return [states[index] for index in range(len(passages))]

    def _encode(self, batch: list[Passage]) -> list[np.ndarray]:
        """The passages lie end to end, with no padding, whose noise int8 rounding would amplify."""
        lengths, (limit, width) = list(map(len, batch)), self._positions.shape
        for length in lengths:
            if not 0 < length <= limit:
                raise ValueError(
                    f"A sentence has {length} word pieces; the encoder takes 1 to {limit}."
                )
        runs = [(len(list(same)), length, width) for length, same in groupby(lengths)]
        spare = len(SHAPES) - len(runs)
        shapes = np.array(runs + [(1, 1, width)] * spare, np.int64)
        ids = np.concatenate([*batch, np.zeros(spare, np.int64)])
        if ids.min() < 0 or ids.max() >= len(self._words):
            raise ValueError(f"A word piece ID is outside the vocabulary of {len(self._words)}.")
        embeddings = np.concatenate([self._positions[:length] for length in lengths + [1] * spare])
        embeddings += self._words[ids]
        inputs = {INPUT: embeddings, RUN_SIZES: shapes[:, 0] * shapes[:, 1]}
        (states,) = self._session.run(None, inputs | dict(zip(SHAPES, shapes, strict=True)))
        return np.split(states, np.cumsum(lengths))[:-1]


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Indices, the longest passages first, so that threads finish together."""
    batch: list[int] = []
    pieces = runs = 0
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        length = lengths[index]
        runs += not batch or length != lengths[batch[-1]]
        if batch and (pieces + length / 2 > PIECES_PER_BATCH or runs > len(SHAPES)):
            yield batch
            batch, pieces, runs = [], 0, 1
        batch.append(index)
        pieces += length
    if batch:
        yield batch


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Batches run side by side instead. A session with no threads of its own survives a fork.
    options.intra_op_num_threads = 1
    # The graph is already as it should run, and fusing in SkipLayerNormalization slows it down.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # In the order written, which reads most results while they are still in the CPU's cache.
    options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED
    # It would keep a plan for every shape seen.
    options.enable_mem_pattern = False
    # In the arena, the weights' first copies would stay in memory once they have been packed.
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
