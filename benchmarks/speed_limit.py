"""The limit of our speed: the encoder's int8 products with its weight matrices, and no more."""

import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper

from spacy_absa.ml.bridge import TorchShim
from spacy_absa.ml.onnx_encoder import PIECES_PER_BATCH, open_session
from spacy_absa.pipeline.loading import aspect_pipe, load_pipeline


def product(inputs: int, outputs: int) -> Any:
    """An integer product takes as long whatever its values, so these are random."""
    weights = np.random.default_rng(0).integers(-63, 64, (inputs, outputs), np.int8)
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "weights"], ["sums"])],
        "product",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, ["pieces", inputs])],
        [helper.make_tensor_value_info("sums", TensorProto.INT32, ["pieces", outputs])],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    return open_session(model.SerializeToString())


def limit_seconds(pieces: int) -> float:
    """In full batches, side by side on the threads that the encoder would use."""
    shim = aspect_pipe(load_pipeline()).model.layers[0].shims[0]
    assert isinstance(shim, TorchShim)
    products = [
        (product(layer.in_features, layer.out_features), layer.in_features)
        for layer in shim.module.transformer.encoder.modules()
        if isinstance(layer, torch.nn.Linear)
    ]
    rows = {width: np.ones((PIECES_PER_BATCH, width), np.uint8) for _, width in products}

    def multiply(start: int) -> None:
        for session, width in products:
            session.run(None, {"rows": rows[width][: pieces - start]})

    multiply(0)
    started = time.perf_counter()
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        list(pool.map(multiply, range(0, pieces, PIECES_PER_BATCH)))
    return time.perf_counter() - started
