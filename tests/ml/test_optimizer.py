"""Steps change the weights on any device, and keep nothing of earlier steps alive."""

import copy
import gc

import pytest
import torch
from thinc.api import Adam, PyTorchShim
from tiny import labelled

from spacy_absa.ml import bridge, optimizer
from spacy_absa.ml.training_blocks import make_optimizer, make_schedule
from spacy_absa.training.corpus.docbin import write_texts


def ours(module):
    shim = bridge.TorchShim(lambda: module)
    shim.create()
    return shim


def learn(module, finish_update, steps):
    for _ in range(steps):
        (0.1 * module(torch.ones(4))).square().sum().backward()
        finish_update()


@pytest.fixture
def layer():
    torch.manual_seed(0)
    return torch.nn.Linear(4, 2)


@pytest.fixture
def copying_device(monkeypatch):
    """As Apple's MPS: tensors and arrays share no memory, and there is no fused kernel."""
    for module in (bridge, optimizer):
        monkeypatch.setattr(module, "xp2torch", lambda array, device=None: torch.tensor(array))
        monkeypatch.setattr(module, "torch2xp", lambda tensor: tensor.numpy().copy())
    monkeypatch.setattr(optimizer, "_FUSED_ON", ())


@pytest.mark.parametrize("copies", [False, True])
@pytest.mark.parametrize("make_shim", [ours, PyTorchShim])
def test_steps_equal_those_of_torchs_adamw(layer, make_shim, copies, request):
    if copies:
        request.getfixturevalue("copying_device")
    twin, shim, sgd = copy.deepcopy(layer), make_shim(layer), make_optimizer(0.01)
    reference = torch.optim.AdamW(twin.parameters(), lr=0.01)
    learn(layer, lambda: shim.finish_update(sgd), 5)
    learn(twin, lambda: (reference.step(), reference.zero_grad()), 5)
    torch.testing.assert_close(layer.weight, twin.weight)


def test_thincs_adam_learns_on_a_device_that_copies(layer, copying_device):
    before, shim = layer.weight.detach().clone(), ours(layer)
    learn(layer, lambda: shim.finish_update(Adam(0.01)), 1)
    assert (layer.weight - before).abs().min() > 0.005


@pytest.mark.parametrize(
    ("make_shim", "make_sgd"), [(ours, make_optimizer), (ours, Adam), (PyTorchShim, make_optimizer)]
)
def test_steps_leave_no_tensors_behind(layer, make_shim, make_sgd):
    shim, sgd, counts = make_shim(layer), make_sgd(0.01), []
    for _ in range(2):
        learn(layer, lambda: shim.finish_update(sgd), 50)
        counts.append(sum(type(each) is torch.Tensor for each in gc.get_objects()))
    assert counts[1] <= counts[0]


@pytest.mark.parametrize(("mps", "device"), [(True, "mps"), (False, "cuda:1")])
def test_the_gpu_is_the_one_that_the_machine_has(layer, monkeypatch, mps, device):
    shim, moves = ours(layer), []
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(layer, "to", moves.append)
    shim.to_device("gpu", 1)
    shim.to_device("cpu", -1)
    assert moves == [device, "cpu"]


@pytest.mark.parametrize("epochs", [0, -1])
def test_with_no_last_epoch_the_rate_rises_and_stays(epochs, tmp_path):
    write_texts(labelled(), tmp_path / "train.spacy")
    sgd = make_optimizer(make_schedule(0.01, str(tmp_path / "train.spacy"), 2, epochs))
    for _ in range(20):
        sgd.step_schedules()
    assert sgd.learn_rate == pytest.approx(0.01)
