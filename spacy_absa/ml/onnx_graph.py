"""BERT's layers as an ONNX graph with int8 matrix products, written from the torch weights."""

import math
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from ..nn.bert import Bert, Layer, SelfAttention

# The input is (pieces, width): passages end to end, in a few runs that are each of one length.
INPUT = "embeddings"
RUN_SIZES = "run_sizes"  # the pieces in each run
SHAPES = [f"run_{i}" for i in range(5)]  # each run's passages, their length and the width

RUNTIME_DOMAIN = "com.microsoft"
LARGEST_STATE = 127
# With 7 bits, x86 CPUs without VNNI can use their fast signed products and not overflow.
LARGEST_WEIGHT = 63
ZERO_POINT = np.uint8(128)
ROTATION_SIZE = 32
LAST_AXIS = np.array([-1], np.int64)

Value = str | np.ndarray | np.generic


def build_graph(bert: Bert) -> bytes:
    """Serialise `bert` from its summed embeddings to its last hidden states."""
    graph = _Graph()
    states = _layer_norm(graph, INPUT, bert.embeddings.LayerNorm)
    for layer in bert.encoder.layer:
        states = _layer(graph, states, layer)
    return graph.serialise(states, bert.config.hidden_size)


def to_array(tensor: torch.Tensor) -> np.ndarray:
    """A float32 view of `tensor` where one is possible, or else a copy."""
    return tensor.detach().to("cpu", torch.float32).numpy()


class _Graph:
    """Collects nodes. A string names a node's output, and any other input becomes a constant."""

    def __init__(self) -> None:
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        # onnx defaults to its newest IR version, which the installed runtime may not read.
        self.model = onnx.ModelProto(ir_version=10, opset_import=opsets)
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


def _layer(graph: _Graph, states: str, layer: Layer) -> str:
    """One transformer layer, from and to (pieces, width)."""
    attention, mixing = layer.attention.self, layer.attention.output
    (update,) = _products(graph, _attention(graph, states, attention), mixing.dense)
    # Attention's weights sum to 1, so the values' bias passes through it and joins this one.
    bias = to_array(mixing.dense.weight) @ to_array(attention.value.bias)
    update = graph.add("Add", update, bias + to_array(mixing.dense.bias))
    states = _layer_norm(graph, graph.add("Add", update, states), mixing.LayerNorm)
    hidden = graph.add("Gelu", _linear(graph, states, layer.intermediate.dense))
    update = _linear(graph, hidden, layer.output.dense)
    return _layer_norm(graph, graph.add("Add", update, states), layer.output.LayerNorm)


def _attention(graph: _Graph, states: str, attention: SelfAttention) -> str:
    """Only here do pieces meet, so only here are the passages told apart."""
    # The keys' bias would move all of a query's scores alike, which the softmax undoes.
    query, key, value = _products(graph, states, attention.query, attention.key, attention.value)
    query = graph.add("Add", query, to_array(attention.query.bias))
    splits = [graph.add_several("Split", len(SHAPES), x, RUN_SIZES) for x in (query, key, value)]
    contexts = [
        graph.add(
            "MultiHeadAttention",
            *(graph.add("Reshape", part, shape) for part in parts),
            num_heads=attention.num_attention_heads,
            domain=RUNTIME_DOMAIN,
        )
        for shape, *parts in zip(SHAPES, *splits, strict=True)
    ]
    rows = [graph.reshape(context, -1, attention.all_head_size) for context in contexts]
    return graph.add("Concat", *rows, axis=0)


def _layer_norm(graph: _Graph, states: str, norm: torch.nn.LayerNorm) -> str:
    return graph.add(
        "LayerNormalization", states, to_array(norm.weight), to_array(norm.bias), epsilon=norm.eps
    )


def _linear(graph: _Graph, states: str, linear: torch.nn.Linear) -> str:
    # MatMulIntegerToFloat takes a bias, but would multiply it by the rows' scales.
    return graph.add("Add", *_products(graph, states, linear), to_array(linear.bias))


def _products(graph: _Graph, states: str, *linears: torch.nn.Linear) -> list[str]:
    """Multiply the same states by each linear layer's weights, in int8.

    Every word piece has its own scale, so it cannot affect another passage. A few of BERT's
    channels are far larger than the rest and would leave them few int8 steps. Rotating states and
    weights alike spreads those channels out, keeps the product and needs no calibration data.
    """
    width = linears[0].in_features
    size = math.gcd(width, ROTATION_SIZE)
    rotation = hadamard(size)
    blocks = graph.add("MatMul", graph.reshape(states, -1, size), rotation)
    rows, scales = _quantise_rows(graph, graph.reshape(blocks, -1, width))
    rotated = (to_array(each.weight).reshape(-1, size) @ (rotation / size) for each in linears)
    return [_product(graph, rows, scales, weights.reshape(-1, width)) for weights in rotated]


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


def _product(graph: _Graph, rows: str, row_scales: str, weights: np.ndarray) -> str:
    """Multiply quantised rows by (out, in) weights, quantised with a scale for each output."""
    scales = np.maximum(np.abs(weights).max(axis=1) / LARGEST_WEIGHT, np.finfo(np.float32).tiny)
    steps = np.rint(weights / scales[:, None]).astype(np.int8)
    inputs = (rows, steps.T, row_scales, scales, ZERO_POINT, np.int8(0))
    return graph.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN)
