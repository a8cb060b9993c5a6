"""A head start for topics that the starting model does not have."""

from collections.abc import Sequence

import numpy as np
import torch
from spacy.training import Example
from torch.nn.functional import cross_entropy

from ...ml.model import heads_shim, topics_of
from ...pipeline.gold import gold_sentences
from ...pipeline.pipe import AspectSentiment

_SAMPLE, _MAX_STATEMENTS = 64, 5000
# The weights' penalty, against a loss that is summed over the statements.
_PENALTY = 0.005


def start_topics(pipe: AspectSentiment, examples: Sequence[Example]) -> None:
    """Fit the new topic logits to the statements' meaning vectors.

    A few hundred gentle steps from random weights would hardly tell the topics apart.
    """
    head, topics = heads_shim(pipe.model).module.topics, topics_of(pipe.model)
    golds = (s.gold for each in examples for s in gold_sentences(each, list(pipe.labels)) if s.gold)
    targets = [target for gold in golds for target in gold.named + gold.unnamed]
    targets = [each for each in targets if each.topics and each.meaning is not None]
    if not (targets := targets[:: len(targets) // _MAX_STATEMENTS + 1]):
        return
    meanings = torch.from_numpy(np.array([target.meaning for target in targets], np.float32))
    shares = torch.tensor([[each.topics.get(name, 0.0) for name in topics] for each in targets])
    weights, bias = _logistic_regression(meanings, shares)
    # The meaning layer's output is not yet of length 1, so its usual length stands in.
    weights = weights.to(head.meaning.weight.device) / _usual_length(pipe, examples[:_SAMPLE])
    with torch.no_grad():
        head.output.weight.copy_(weights @ head.meaning.weight)
        head.output.bias.copy_(weights @ head.meaning.bias + bias.to(weights.device))


def _logistic_regression(
    vectors: torch.Tensor, shares: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    layer = torch.nn.Linear(vectors.shape[1], shares.shape[1])
    optimizer = torch.optim.LBFGS(layer.parameters(), max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = cross_entropy(layer(vectors), shares, reduction="sum")
        total = (total + _PENALTY * layer.weight.square().sum()) / len(vectors)
        total.backward()
        return total

    optimizer.step(loss)
    return layer.weight.detach(), layer.bias.detach()


def _usual_length(pipe: AspectSentiment, examples: Sequence[Example]) -> float:
    lengths: list[float] = []
    layer = heads_shim(pipe.model).module.topics.meaning
    with layer.register_forward_hook(lambda *call: lengths.extend(call[2].norm(dim=1).tolist())):
        docs = [example.predicted for example in examples]
        pipe.judge(docs, [None] * len(docs))
    return float(np.median(lengths or [1.0]))
