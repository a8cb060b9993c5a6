"""BERT's layers as an ONNX graph with int8 matrix products, written from the torch weights.

No word piece's scale depends on another's, so a passage's states do not depend on its batch. A few
of BERT's channels are far larger than the rest and would leave them few int8 steps. Rotating states
and weights alike spreads those channels out, keeps the product and needs no calibration data.
"""

import math
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import nn

from ..nn.bert import Bert, Layer, SelfAttention

# The input is (pieces, width): passages end to end, in a few runs that are each of one length.
INPUT = "embeddings"
RUN_SIZES = "run_sizes"  # the pieces in each run
SHAPES = [f"run_{i}" for i in range(5)]  # each run's passages, their length and the width

RUNTIME_DOMAIN = "com.microsoft"
LARGEST_STATE = 127
# x86 CPUs without VNNI add each pair of products in 16 bits, so this bounds a pair's sum too.
LARGEST_WEIGHT = 127
ZERO_POINT = np.uint8(128)
ROTATION_SIZE = 32
# Normalised states are clipped no nearer than this many standard deviations.
LEAST_REACH = 4.0
LAST_AXIS = np.array([-1], np.int64)

Value = str | np.ndarray | np.generic


def build_graph(bert: Bert) -> bytes:
    """Serialise `bert` from its summed embeddings to its last hidden states."""
    graph = _Graph()
    sums, norm = INPUT, bert.embeddings.LayerNorm
    for layer in bert.encoder.layer:
        sums, norm = _layer(graph, sums, norm, layer), layer.output.LayerNorm
    gains, offsets = to_array(norm.weight), to_array(norm.bias)
    states = graph.add("LayerNormalization", sums, gains, offsets, epsilon=norm.eps)
    return graph.serialise(states, bert.config.hidden_size)


def to_array(tensor: torch.Tensor) -> np.ndarray:
    """A float32 view of `tensor` where one is possible, or else a copy."""
    return tensor.detach().to("cpu", torch.float32).numpy()


class _Graph:
    """Collects nodes. A string names a node's output, and any other input becomes a constant."""

    def __init__(self) -> None:
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        # onnx defaults to its newest IR version, which the installed runtime may not read.
        self.model = onnx.ModelProto(ir_version=11, opset_import=opsets)
        self.zero_points = self.add("Expand", ZERO_POINT, self.add("Shape", INPUT, end=1))

    def add(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        return self.add_several(operator, 1, *inputs, **attributes)[0]

    def add_several(
        self, operator: str, count: int, *inputs: Value, **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"{operator}_{len(self.model.graph.node)}_{i}" for i in range(count)]
        self.model.graph.node.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def reshape(self, value: str, *shape: int) -> str:
        return self.add("Reshape", value, np.array(shape, np.int64))

    def serialise(self, output: str, width: int) -> bytes:
        graph, tensor, kinds = self.model.graph, helper.make_tensor_value_info, onnx.TensorProto
        graph.name = "bert"
        graph.input.append(tensor(INPUT, kinds.FLOAT, ["pieces", width]))
        graph.input.append(tensor(RUN_SIZES, kinds.INT64, [len(SHAPES)]))
        graph.input.extend(tensor(name, kinds.INT64, [3]) for name in SHAPES)
        graph.output.append(tensor(output, kinds.FLOAT, ["pieces", width]))
        return self.model.SerializeToString()

    def _constant(self, value: np.ndarray | np.generic) -> str:
        name = f"constant_{len(self.model.graph.initializer)}"
        self.model.graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


class _Normalised:
    """A layer norm's output, in int8 and before its gains and offsets, which its readers apply.

    Its rows all have the same length, so one fixed scale serves, and none has to be looked for.
    """

    def __init__(self, graph: _Graph, sums: str, norm: nn.LayerNorm) -> None:
        self.graph, self.gains, self.offsets = graph, to_array(norm.weight), to_array(norm.bias)
        self.rows = graph.add(
            "LayerNormalization", sums, np.ones_like(self.gains), epsilon=norm.eps
        )
        width = len(self.gains)
        # The rotation multiplies by the root of its size. One channel may hold a whole row.
        reach = max(LEAST_REACH * math.sqrt(len(_rotation(width))), math.sqrt(width))
        self.scale = np.float32(reach / LARGEST_STATE)
        rotated = _rotated(graph, self.rows, width)
        self.steps = graph.add("QuantizeLinear", rotated, self.scale, ZERO_POINT)

    def through(self, linear: nn.Linear) -> str:
        weights = to_array(linear.weight)
        bias = to_array(linear.bias) + weights @ self.offsets
        weights = _rotated_weights(weights * self.gains)
        return _product(self.graph, self.steps, self.scale, weights, bias)

    def plus(self, states: str, linear: nn.Linear, *, rotate: bool) -> str:
        """The residual sum with `linear` of other `states`, which get a scale for each row."""
        graph, weights = self.graph, to_array(linear.weight)
        if rotate:
            states, weights = _rotated(graph, states, linear.in_features), _rotated_weights(weights)
        update = _product(graph, *_quantise_rows(graph, states), weights)
        # The product would multiply its own bias by the rows' scales.
        update = graph.add("Add", update, to_array(linear.bias) + self.offsets)
        return graph.add("Add", update, graph.add("Mul", self.rows, self.gains))


def _layer(graph: _Graph, sums: str, norm: nn.LayerNorm, layer: Layer) -> str:
    """From the `sums` that go into the last layer's `norm`, to those that go into this layer's."""
    states, output = _Normalised(graph, sums, norm), layer.attention.output
    # What attention gives has no large channels to spread.
    sums = states.plus(_attention(graph, states, layer.attention.self), output.dense, rotate=False)
    states = _Normalised(graph, sums, output.LayerNorm)
    hidden = graph.add("Gelu", states.through(layer.intermediate.dense), domain=RUNTIME_DOMAIN)
    return states.plus(hidden, layer.output.dense, rotate=True)


def _attention(graph: _Graph, states: _Normalised, attention: SelfAttention) -> str:
    """Only here do pieces meet, so only here are the passages told apart."""
    splits = [
        graph.add_several("Split", len(SHAPES), states.through(linear), RUN_SIZES)
        for linear in (attention.query, attention.key, attention.value)
    ]
    contexts = [
        graph.add(
            "Attention",
            *(graph.add("Reshape", part, shape) for part in parts),
            q_num_heads=attention.num_attention_heads,
            kv_num_heads=attention.num_attention_heads,
        )
        for shape, *parts in zip(SHAPES, *splits, strict=True)
    ]
    rows = [graph.reshape(context, -1, attention.all_head_size) for context in contexts]
    return graph.add("Concat", *rows, axis=0)


def _rotation(width: int) -> np.ndarray:
    return hadamard(math.gcd(width, ROTATION_SIZE))


def _rotated(graph: _Graph, states: str, width: int) -> str:
    rotation = _rotation(width)
    blocks = graph.add("MatMul", graph.reshape(states, -1, len(rotation)), rotation)
    return graph.reshape(blocks, -1, width)


def _rotated_weights(weights: np.ndarray) -> np.ndarray:
    size = len(rotation := _rotation(weights.shape[1]))
    return (weights.reshape(-1, size) @ (rotation / size)).reshape(weights.shape)


def hadamard(size: int) -> np.ndarray:
    """Sylvester's matrix of ones and minus ones. Its square is `size` times the identity."""
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix


def _quantise_rows(graph: _Graph, states: str) -> tuple[str, str]:
    highest = graph.add("ReduceMax", states, LAST_AXIS)
    lowest = graph.add("ReduceMin", states, LAST_AXIS)
    largest = graph.add("Max", highest, graph.add("Neg", lowest))
    scales = graph.add("Div", largest, np.float32(LARGEST_STATE))
    flat_scales = graph.reshape(scales, -1)
    return graph.add("QuantizeLinear", states, flat_scales, graph.zero_points, axis=0), scales


def _product(graph: _Graph, steps: str, scale: Value, weights: np.ndarray, *bias: Value) -> str:
    """Multiply int8 rows by (out, in) weights, quantised with a scale for each output."""
    pairs = weights[:, :-1:2] + weights[:, 1::2]
    largest = np.maximum(np.abs(weights).max(axis=1), np.abs(pairs).max(axis=1, initial=0))
    scales = np.maximum(largest / LARGEST_WEIGHT, np.finfo(np.float32).tiny)
    columns = np.rint(weights / scales[:, None]).astype(np.int8).T
    inputs = (steps, columns, scale, scales, ZERO_POINT, np.int8(0), *bias)
    return graph.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN)
