"""BERT's layers as an ONNX graph with int8 matrix products, written from the torch weights."""

import math
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from ..nn.bert import Bert, Layer, SelfAttention

INPUT = "embeddings"
RUNTIME_DOMAIN = "com.microsoft"
INT8_MAX = 127
ZERO_POINT = np.uint8(128)
ROTATION_SIZE = 32
LAST_AXIS = np.array([-1], np.int64)


def build_graph(bert: Bert, *, signed_weights: bool, weight_bits: int) -> bytes:
    """Serialise a model from summed embeddings to last hidden states, both (batch, length, width).

    There is no mask, so the sentences of a batch must be equally long. Signed weights give the
    same states as unsigned ones, faster, if they have 7 bits or the CPU passes
    `build_overflow_probe`.
    """
    graph = _Graph(signed_weights, weight_bits)
    width = bert.config.hidden_size
    batch_shape = graph.add("Shape", INPUT)
    states = _layer_norm(graph, graph.reshape(INPUT, -1, width), bert.embeddings.LayerNorm)
    for layer in bert.encoder.layer:
        states = _layer(graph, states, batch_shape, layer)
    return graph.serialise(graph.add("Reshape", states, batch_shape), width)


def build_overflow_probe(width: int) -> bytes:
    """Serialise a model that sums each row with the largest signed weights.

    Ones in give `width` out, except on x86 CPUs without VNNI, whose partial sums have 16 bits.
    """
    graph = _Graph(signed_weights=True, weight_bits=8)
    rows, scales = _quantise_rows(graph, graph.reshape(INPUT, -1, width))
    sums = _product(graph, rows, scales, np.ones((width, width), np.float32))
    return graph.serialise(graph.add("Reshape", sums, graph.add("Shape", INPUT)), width)


def to_array(tensor: torch.Tensor) -> np.ndarray:
    """A float32 view of the tensor where one is possible, or else a copy."""
    return tensor.detach().to("cpu", torch.float32).numpy()


class _Graph:
    """Collects nodes. A string names a node's output, and any other input becomes a constant."""

    def __init__(self, signed_weights: bool, weight_bits: int) -> None:
        self.signed_weights = signed_weights
        self.largest_weight = 2 ** (weight_bits - 1) - 1
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def reshape(self, value: str, *shape: int) -> str:
        return self.add("Reshape", value, np.array(shape, np.int64))

    def serialise(self, output: str, width: int) -> bytes:
        source, result = (
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", "length", width])
            for name in (INPUT, output)
        )
        graph = helper.make_graph(self.nodes, "bert", [source], [result], self.constants)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        # onnx defaults to its newest IR version, which the installed runtime may not read.
        return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()

    def _constant(self, value: np.ndarray | np.generic) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _layer(graph: _Graph, states: str, batch_shape: str, layer: Layer) -> str:
    """One transformer layer, from and to (pieces, width)."""
    context = _attention(graph, states, batch_shape, layer.attention.self)
    (update,) = _linear(graph, context, layer.attention.output.dense)
    states = _layer_norm(graph, graph.add("Add", update, states), layer.attention.output.LayerNorm)
    (hidden,) = _linear(graph, states, layer.intermediate.dense)
    (update,) = _linear(graph, graph.add("Gelu", hidden), layer.output.dense)
    return _layer_norm(graph, graph.add("Add", update, states), layer.output.LayerNorm)


def _attention(graph: _Graph, states: str, batch_shape: str, attention: SelfAttention) -> str:
    projections = _linear(graph, states, attention.query, attention.key, attention.value)
    context = graph.add(
        "MultiHeadAttention",
        *(graph.add("Reshape", projection, batch_shape) for projection in projections),
        num_heads=attention.num_attention_heads,
        domain=RUNTIME_DOMAIN,
    )
    return graph.reshape(context, -1, attention.all_head_size)


def _layer_norm(graph: _Graph, states: str, norm: torch.nn.LayerNorm) -> str:
    return graph.add(
        "LayerNormalization", states, to_array(norm.weight), to_array(norm.bias), epsilon=norm.eps
    )


def _linear(graph: _Graph, states: str, *linears: torch.nn.Linear) -> list[str]:
    """Apply each linear layer to the same states, in int8.

    Every word piece has its own scale, so it cannot affect another sentence. A few of BERT's
    channels are far larger than the rest and would leave them few int8 steps. Rotating states and
    weights alike spreads those channels out, keeps the product and needs no calibration data.
    """
    width = linears[0].in_features
    size = math.gcd(width, ROTATION_SIZE)
    rotation = hadamard(size)
    blocks = graph.add("MatMul", graph.reshape(states, -1, size), rotation)
    rows, scales = _quantise_rows(graph, graph.reshape(blocks, -1, width))
    outputs = []
    for linear in linears:
        weights = to_array(linear.weight).reshape(-1, size) @ (rotation / size)
        product = _product(graph, rows, scales, weights.reshape(-1, width))
        # MatMulIntegerToFloat takes a bias, but would multiply it by the rows' scales.
        outputs.append(graph.add("Add", product, to_array(linear.bias)))
    return outputs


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
    scales = graph.add("Div", largest, np.float32(INT8_MAX))
    flat_scales = graph.reshape(scales, -1)
    zero_points = graph.add("Expand", ZERO_POINT, graph.add("Shape", flat_scales))
    return graph.add("QuantizeLinear", states, flat_scales, zero_points, axis=0), scales


def _product(graph: _Graph, rows: str, row_scales: str, weights: np.ndarray) -> str:
    """Multiply quantised rows by (out, in) weights, quantised with a scale for each output."""
    scales = np.abs(weights).max(axis=1) / graph.largest_weight
    scales = np.maximum(scales, np.finfo(np.float32).tiny)
    zero_point = np.int8(0) if graph.signed_weights else ZERO_POINT
    steps = (np.rint(weights / scales[:, None]) + zero_point).astype(zero_point.dtype)
    inputs = (rows, steps.T, row_scales, scales, ZERO_POINT, zero_point)
    return graph.add("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN)
