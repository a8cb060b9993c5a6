"""SPM's equations against cases worked out with plain arithmetic."""

import math

import pytest
import torch

from spacy_absa.nn.spm import SPM, PolarityFusion, temporal_attention
from spacy_absa.nn.types import Aspects, Encoded, Sizes

ALL = torch.ones(1, 2, dtype=torch.bool)


def softmax(*scores):
    return [math.exp(score) / sum(map(math.exp, scores)) for score in scores]


def test_equations_8_to_10():
    fusion = PolarityFusion(2)
    fusion.load_state_dict(
        {
            "history.weight": torch.tensor([[2.0, 0], [0, 1]]),
            "history.bias": torch.zeros(2),
            "merge.weight": torch.tensor([[1.0, 0, 1, 0], [0, 1, 0, 3]]),
            "merge.bias": torch.zeros(2),
        }
    )
    # W r = (2, 4). The gate is 1 - sigmoid((2 ln 3 / 2, 0)) = (1/4, 1/2), which leaves (1/2, 2).
    last = math.log(3) / 2
    fused = fusion(torch.tensor([last, 0]), torch.tensor([1.0, 4]))
    assert fused.tolist() == pytest.approx([last + 0.5, 6])


@pytest.mark.parametrize(
    ("attended", "smooth", "expected"),
    [
        (None, False, softmax(3, 1)),
        ([0.75, 0.25], False, softmax(4, 4)),
        ([0.5, 0.25], True, softmax(2, 0.8)),
    ],
)
def test_equation_14(attended, smooth, expected):
    attended = attended and torch.tensor([attended])
    attention = temporal_attention(torch.tensor([[3.0, 1]]), attended, ALL, smooth)
    assert attention[0].tolist() == pytest.approx(expected)


def network(**arguments):
    torch.manual_seed(0)
    return SPM(Sizes(4, 4, 3), polarity_width=2, **arguments).double().eval()


@torch.no_grad()
def test_equations_11_to_13_over_three_steps():
    spm = network(aspect_from="embeddings", smooth=False)
    aspects, states = torch.randn(3, 4).double(), torch.randn(5, 4).double()
    gold = [2, 0, 1]
    logits, attention = spm.decode(
        aspects[:, None], states[None], torch.ones(1, 5, dtype=torch.bool), torch.tensor([gold]).T
    )

    lstm, past = spm.decoder, []
    r, s, cell = torch.zeros(2).double(), torch.zeros(4).double(), torch.zeros(4).double()
    for t, previous in enumerate([3, *gold[:2]]):
        r = spm.fusion(spm.polarities.weight[previous], r)
        gates = lstm.weight_ih_l0 @ torch.cat([aspects[t], r]) + lstm.weight_hh_l0 @ s
        i, f, g, o = (gates + lstm.bias_ih_l0 + lstm.bias_hh_l0).chunk(4)
        cell = f.sigmoid() * cell + i.sigmoid() * g.tanh()
        s = o.sigmoid() * cell.tanh()
        u = sum(past) if past else 1
        past.append((states @ spm.query.weight @ s / u).softmax(0))
        expected = spm.output(spm.combine(torch.cat([s, past[-1] @ states])).tanh())
        torch.testing.assert_close(attention[t, 0], past[-1])
        torch.testing.assert_close(logits[t, 0], expected)


@pytest.mark.parametrize("history", [True, False])
@torch.no_grad()
def test_the_published_form_starts_with_its_attention_on_each_aspect(history):
    torch.manual_seed(0)
    arguments = {"depth": 3, "polarity_width": 256, "polarity_history": history}
    spm = SPM(Sizes(256, 256, 3), aspect_from="embeddings", **arguments).eval()
    # At BERT's scales, where a word's state keeps only a little of its embedding.
    words = torch.randn(20, 256)
    embeddings, states = 0.035 * words, 0.2 * words + 0.5 * torch.randn(20, 256)
    aspects = [3, 9, 17]
    mask = torch.ones(1, 20, dtype=torch.bool)
    _, attention = spm.decode(embeddings[aspects, None], states[None], mask, None)
    assert attention[:, 0].argmax(1).tolist() == aspects


def judge(spm, gold=None):
    states = torch.randn(1, 5, 4, generator=torch.Generator().manual_seed(1)).double()
    encoded = Encoded(states, torch.eye(5)[None].double())
    aspects = Aspects(*torch.tensor([[0, 0, 0], [0, 2, 4], [1, 3, 5]]))
    return spm(encoded, aspects, None if gold is None else torch.eye(3)[gold].double()).logits


def test_teacher_forcing_reaches_only_later_aspects():
    spm = network()
    changed = (judge(spm, [0, 0, 0]) != judge(spm, [0, 1, 0])).any(1)
    assert changed.tolist() == [False, False, True]


def test_prediction_feeds_on_its_own_verdicts():
    spm = network()
    own = judge(spm)
    torch.testing.assert_close(own, judge(spm, own.argmax(1).tolist()))


def test_the_ablations():
    blind = network(polarity_history=False)
    torch.testing.assert_close(judge(blind, [0, 0, 0]), judge(blind, [1, 2, 1]))
    changed = (judge(network()) != judge(network(temporal=False))).any(1)
    assert changed.tolist() == [False, True, True]
    assert not any("fusion" in name for name in network(fusion=False).state_dict())
    assert judge(network(fusion=False, temporal=False)).shape == (3, 3)
