import pytest
import torch
from transformers import AutoConfig, AutoModel

from spacy_absa.nn.bert import Bert


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_gives_the_states_of_the_reference_network(family):
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 32}
    config = AutoConfig.for_model(
        family, vocab_size=30, num_hidden_layers=2, initializer_range=0.5, **sizes
    )
    reference, ours = AutoModel.from_config(config, add_pooling_layer=False), Bert(config)
    ours.load_state_dict(reference.state_dict())
    ids = torch.tensor([[5, 6, 7, 8], [9, 10, *[config.pad_token_id] * 2]])
    mask = ids != config.pad_token_id
    inputs = {"input_ids": ids, "attention_mask": mask.long(), "token_type_ids": ids % 2}
    expected, states = (network.eval()(**inputs)[0][mask] for network in (reference, ours))
    assert torch.allclose(states, expected, atol=1e-4)
