import platform
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertModel, DistilBertConfig, RobertaConfig

from spacy_absa.ml.onnx_encoder import OnnxEncoder, supports
from spacy_absa.ml.onnx_graph import build_graph

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = [
    "",
    "Great!",
    "The soup was cold.",
    "The staff were kind.",
    "Lovely terrace, but we waited an hour for two burnt pizzas.",
    "battery lasts 2 days tho the screen scratches way too easily :(",
    "The room was quiet and the bed was soft, although breakfast cost too much. " * 40,
]


@pytest.fixture(scope="module")
def minilm():
    return BertModel.from_pretrained(MINILM, add_pooling_layer=False).eval()


@pytest.fixture(scope="module")
def encoder(minilm):
    return OnnxEncoder(minilm)


@pytest.fixture(scope="module")
def sentences():
    return AutoTokenizer.from_pretrained(MINILM)(TEXTS, truncation=True, max_length=512).input_ids


@pytest.fixture
def set_threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


def small_bert(width=32, heads=2, inner=64):
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=50,
        hidden_size=width,
        num_hidden_layers=2,
        num_attention_heads=heads,
        intermediate_size=inner,
    )
    bert = BertModel(config, add_pooling_layer=False).eval()
    # Fresh biases are zero and fresh layers do next to nothing, which would hide wiring faults.
    for parameter in bert.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    return bert


def relative_error(bert, sentence, states):
    with torch.no_grad():
        expected = bert(torch.tensor([sentence])).last_hidden_state[0].numpy()
    assert states.shape == expected.shape
    assert states.dtype == np.float32
    return np.linalg.norm(states - expected) / np.linalg.norm(expected)


def assert_same(left, right):
    for one, other in zip(left, right, strict=True):
        if platform.machine().lower() in ("x86_64", "amd64"):
            np.testing.assert_array_equal(one, other)
        else:
            assert np.linalg.norm(one - other) < 0.05 * np.linalg.norm(other)


def test_minilm_stays_close_to_float32(minilm, encoder, sentences):
    assert len(sentences[-1]) == 512
    pairs = zip(sentences, encoder(sentences), strict=True)
    errors = [relative_error(minilm, sentence, states) for sentence, states in pairs]
    assert np.mean(errors) < 0.07
    assert max(errors) < 0.1


@pytest.mark.parametrize("sizes", [(32, 2, 64), (24, 3, 50), (15, 5, 7)])
def test_other_sizes_and_a_resized_vocabulary(sizes):
    bert = small_bert(*sizes)
    bert.resize_token_embeddings(60, mean_resizing=False)
    sentence = [1, 59, 7, 55, 2]
    assert relative_error(bert, sentence, OnnxEncoder(bert)([sentence])[0]) < 0.03


def test_no_pair_of_products_overflows_16_bits():
    constants = onnx.load_from_string(build_graph(small_bert())).graph.initializer
    arrays = map(onnx.numpy_helper.to_array, constants)
    matrices = [each.astype(int) for each in arrays if each.dtype == np.int8 and each.ndim == 2]
    assert len(matrices) == 12
    assert max(255 * abs(each[::2] + each[1::2]).max() for each in matrices) < 2**15


def test_rows_and_weights_of_zeros():
    bert = small_bert()
    for parameter in bert.encoder.layer[0].intermediate.parameters():
        parameter.data.zero_()
    assert relative_error(bert, [1, 2, 3], OnnxEncoder(bert)([[1, 2, 3]])[0]) < 0.03


@pytest.mark.parametrize("threads", [1, 3])
def test_states_do_not_depend_on_neighbours_or_threads(encoder, set_threads, threads):
    random = np.random.default_rng(0)
    lengths = random.permutation([2, 3, 5, 8, 17] * 5 + [33] * 10)
    sentences = [random.integers(30_000, size=length) for length in lengths]
    alone = [encoder([sentence])[0] for sentence in sentences]
    set_threads(threads)
    assert_same(encoder(sentences), alone)


def test_threads_share_an_encoder(encoder, sentences):
    short = sentences[:-1]
    with ThreadPoolExecutor(4) as pool:
        for states in pool.map(encoder, [short] * 8):
            assert_same(states, encoder(short))


FORK = """
import gc, os, signal, sys
import numpy as np, torch
from transformers import BertConfig, BertModel
from spacy_absa.ml.onnx_encoder import OnnxEncoder

torch.set_num_threads(2)
bert = BertModel(BertConfig(vocab_size=9, hidden_size=96, num_hidden_layers=1))
bert(torch.ones((8, 64), dtype=torch.long))
encoder = OnnxEncoder(bert)
sentences = [[1, 2], [3, 4, 5]]
expected = np.concatenate(encoder(sentences))
if os.fork() == 0:
    signal.alarm(60)
    assert (np.concatenate(encoder(sentences)) == expected).all()
    encoder = OnnxEncoder(bert)
    gc.collect()
    assert (np.concatenate(encoder(sentences)) == expected).all()
    sys.exit()
assert os.wait()[1] == 0
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Forking is only safe on Linux.")
def test_a_forked_child_uses_replaces_and_exits():
    subprocess.run([sys.executable, "-c", FORK], check=True, timeout=180)


def test_no_sentences(encoder):
    assert encoder([]) == []


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ([], "has 0 word"),
        ([1] * 513, "has 513 word"),
        ([-1], "vocabulary"),
        ([10**6], "vocabulary"),
    ],
)
def test_bad_sentences_are_refused(encoder, sentence, message):
    with pytest.raises(ValueError, match=message):
        encoder([[1, 2], sentence])


def test_only_plain_bert_and_roberta_are_supported(minilm):
    assert supports(minilm.config)
    assert supports(RobertaConfig())
    assert not supports(DistilBertConfig())
    assert not supports(BertConfig(hidden_act="gelu_new"))
    assert not supports(BertConfig(position_embedding_type="relative_key"))
    assert not supports(BertConfig(is_decoder=True))
    bert = small_bert()
    bert.config.hidden_act = "relu"
    with pytest.raises(ValueError, match="plain BERT"):
        OnnxEncoder(bert)
