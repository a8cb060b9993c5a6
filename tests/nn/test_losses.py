import math

import pytest
import torch

from spacy_absa.nn.attention import attention_loss
from spacy_absa.nn.topics import contrast_loss


def test_attention_is_judged_only_where_words_are_wanted():
    attention = torch.tensor([[0.25, 0.25, 0.5], [0.9, 0.1, 0.0]])
    wanted = torch.tensor([[True, True, False], [False, False, False]])
    assert attention_loss(attention, wanted).item() == pytest.approx(math.log(2))


def test_a_miss_costs_more_where_it_lands_on_another_gist():
    target, other, nothing = torch.eye(3)[:, None]
    towards_other, towards_nothing = (0.6 * target + 0.8 * way for way in (other, nothing))
    assert contrast_loss(towards_other, target, other).item() == pytest.approx(4, abs=0.05)
    assert contrast_loss(towards_nothing, target, other).item() == pytest.approx(0, abs=0.05)
