"""The thinc model that every architecture builds: an encoder layer, and torch heads on it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from thinc.api import Model
from torch import Tensor

from ..nn.heads import Heads
from ..nn.tagging import UNKNOWN, to_ranges
from ..nn.types import Aspects, Classifier, Encoded, Sizes
from ..pipeline.records import Range
from .batch import Batch, Groups, Output, Sentence, Task, Verdict
from .bridge import TorchShim, device_of, padded
from .memory import release_free_memory
from .parse import read_parse

# Padded tokens in one encoder call.
TRAINING_GROUP, PREDICTION_GROUP = 1024, 8192
OPINION_THRESHOLD = 0.5


def build_model(
    encoder: Model, make_classifier: Callable[[Sizes], Classifier], lr_scale: float
) -> Model[Batch, Output]:
    shim = TorchShim(partial(Heads, make_classifier), lr_scale)
    return Model("aspect_model", forward, init=init, layers=[encoder], shims=[shim])


def heads_shim(model: Model) -> TorchShim:
    return cast(TorchShim, model.shims[0])


def labels_of(model: Model) -> list[str]:
    return heads_shim(model).cfg.get("labels", [])


def init(model: Model, X: Any, Y: Task) -> None:
    """Build what is missing and keep what is trained, so that a trained model can learn on."""
    encoder, shim = model.layers[0], heads_shim(model)
    encoder.initialize(Y=Y)
    old_heads, old_labels = shim.module, labels_of(model)
    same_labels = set(Y.labels) <= set(old_labels)
    width, embedding_width = encoder.attrs["widths"](encoder)
    shim.create(
        width=width,
        embedding_width=embedding_width,
        labels=old_labels if same_labels else Y.labels,
        opinions=Y.opinions or shim.cfg.get("opinions", False),
    )
    if old_heads is not None:
        state = old_heads.state_dict()
        if not same_labels:
            state = {k: v for k, v in state.items() if k.startswith(("finder.", "opinions."))}
            shim.trained = False
        shim.module.load_state_dict(state, strict=False)
    with torch.no_grad():
        shim.module.classifier.fit(_training_batches(model, Y))


def _training_batches(model: Model, task: Task) -> Iterator[tuple[Encoded, Aspects, Tensor]]:
    """A generator, so that it costs nothing unless the classifier reads it."""
    sentences = [sentence for sentence in task.sentences(labels_of(model)) if sentence.aspects]
    batch = Batch([sentence.doc for sentence in sentences], sentences)
    device = device_of(heads_shim(model).module)
    for group, encoded in _encode(model, batch, is_train=False)[0]:
        yield encoded, _aspects(_given(group), device), _gold_scores(group, device)


def forward(model: Model, batch: Batch, is_train: bool) -> tuple[Output, Callable]:
    shim = heads_shim(model)
    heads: Heads = shim.module
    if heads is None or not (is_train or shim.trained):
        raise ValueError(
            "This aspect model is untrained. Initialize and train it, load a trained pipeline, "
            "or leave `model` out of the config to use the bundled one."
        )
    heads.train(is_train)
    output, losses = Output(), []
    with torch.set_grad_enabled(is_train):
        encodings, finish_encoder = _encode(model, batch, is_train)
        for group, encoded in encodings:
            if is_train:
                losses.append(_loss(heads, group, encoded) / len(batch.sentences))
            else:
                verdicts = _predict(heads, group, encoded, batch.threshold)
                output.verdicts.update(zip(group, verdicts, strict=True))
    output.loss = sum(loss.item() for loss in losses)

    def backprop(_: None) -> None:
        if losses:
            torch.stack(losses).sum().backward()
        finish_encoder(None)
        release_free_memory()

    return output, backprop


def _encode(
    model: Model, batch: Batch, is_train: bool
) -> tuple[Iterator[tuple[list[Sentence], Encoded]], Callable]:
    heads: Heads = heads_shim(model).module
    groups = list(_by_length(batch.sentences, TRAINING_GROUP if is_train else PREDICTION_GROUP))
    request = Groups(batch.docs, groups, heads.classifier.needs_embeddings)
    encodings, finish_encoder = model.layers[0](request, is_train)

    def with_parse(group: list[Sentence], encoded: Encoded) -> tuple[list[Sentence], Encoded]:
        if heads.classifier.needs_parse:
            encoded.parse = read_parse(group, device_of(heads))
        return group, encoded

    return map(with_parse, groups, encodings), finish_encoder


def _by_length(sentences: list[Sentence], budget: int) -> Iterator[list[Sentence]]:
    group: list[Sentence] = []
    for sentence in sorted(sentences, key=len):
        if group and (len(group) + 1) * len(sentence) > budget:
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group


def _given(group: list[Sentence]) -> list[tuple[int, int, int]]:
    return [
        (row, *aspect) for row, sentence in enumerate(group) for aspect in sentence.aspects or ()
    ]


def _aspects(ranges: list[tuple[int, int, int]], device: torch.device) -> Aspects:
    return Aspects(*torch.tensor(ranges, device=device).T.contiguous())


def _gold_scores(group: list[Sentence], device: torch.device) -> Tensor:
    return torch.tensor([row for s in group if s.gold for row in s.gold.scores], device=device)


def _loss(heads: Heads, group: list[Sentence], encoded: Encoded) -> Tensor:
    device = device_of(heads)
    golds = [sentence.gold for sentence in group if sentence.gold]
    loss = heads.finder_loss(encoded, padded([gold.tags for gold in golds], device, UNKNOWN))
    if given := _given(group):
        tags = np.full((len(given), encoded.members.shape[1]), UNKNOWN)
        for line, row in zip(tags, [r for gold in golds for r in gold.opinion_tags], strict=True):
            line[: len(row)] = row
        aspects, scores = _aspects(given, device), _gold_scores(group, device)
        loss = loss + heads.aspect_loss(encoded, aspects, scores, torch.from_numpy(tags).to(device))
    return loss


def _predict(
    heads: Heads, group: list[Sentence], encoded: Encoded, threshold: float
) -> list[list[Verdict]]:
    mask = encoded.token_mask
    ranges = _given(group)
    for row, start, end in ranges:
        if not mask[row, start:end].any():
            words = group[row].span(start, end)
            raise ValueError(f"Cannot judge the aspect {words.text!r}: it has no readable text.")
    if any(sentence.aspects is None for sentence in group):
        found = to_ranges(heads.finder(encoded.tokens, mask), mask, threshold).tolist()
        ranges = sorted(ranges + [tuple(r) for r in found if group[r[0]].aspects is None])
    verdicts: list[list[Verdict]] = [[] for _ in group]
    if not ranges:
        return verdicts

    aspects = _aspects(ranges, mask.device)
    judgement, is_walk = heads.classifier(encoded, aspects), heads.classifier.evidence_is_walk
    for (row, start, end), scores, opinions, positions, weights in zip(
        ranges,
        (judgement.logits.float() / heads.temperature).softmax(1).tolist(),
        _opinions(heads, encoded, aspects),
        judgement.evidence.tolist(),
        judgement.weights.tolist(),
        strict=True,
    ):
        evidence = [pair for pair in zip(positions, weights, strict=True) if pair[0] >= 0]
        verdicts[row].append(Verdict((start, end), scores, opinions, evidence, is_walk))
    return verdicts


def _opinions(heads: Heads, encoded: Encoded, aspects: Aspects) -> list[Any]:
    if heads.opinions is None:
        return [None] * len(aspects.rows)
    opinions: list[list[Range]] = [[] for _ in range(len(aspects.rows))]
    mask = encoded.token_mask[aspects.rows]
    found = to_ranges(heads.opinions(encoded, aspects), mask, OPINION_THRESHOLD)
    for aspect, start, end in found.tolist():
        opinions[aspect].append((start, end))
    return opinions
