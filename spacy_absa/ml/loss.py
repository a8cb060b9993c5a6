"""The loss of the heads on a group of labelled sentences."""

import numpy as np
import torch
from torch import Tensor

from ..nn.heads import Heads
from ..nn.tagging import UNKNOWN
from ..nn.types import Aspects, Encoded
from .batch import Sentence, Target
from .bridge import device_of, padded

Placed = list[tuple[int, Target]]  # each with the row of its sentence


def group_loss(heads: Heads, group: list[Sentence], encoded: Encoded) -> Tensor:
    device = device_of(heads)
    golds = [sentence.gold for sentence in group if sentence.gold]

    def tags(kind: str) -> Tensor:
        return padded([getattr(gold, kind) for gold in golds], device, UNKNOWN)

    loss = heads.finder_loss(encoded, tags("tags"))
    named, unnamed = _targets(group, "named"), _targets(group, "unnamed")
    if heads.clauses is not None:
        loss = loss + heads.clause_loss(encoded, tags("clause_tags"), tags("unnamed_tags"))
    # Apart, so that a decoder gives an aspect the same verdict whether it is found or given.
    for targets in (named, unnamed):
        if judged := [(row, target) for row, target in targets if target.scores]:
            loss = loss + _verdict_loss(heads, judged, encoded)
    placed = [pair for pair in named + unnamed if pair[1].topics or pair[1].meaning is not None]
    if heads.topics is not None and placed:
        loss = loss + _topic_loss(heads, placed, encoded)
    marked = [((row, 0, len(gold.tags)), gold.marks) for row, gold in enumerate(golds)]
    marked += [((row, *target.clause), target.marks) for row, target in named + unnamed]
    if heads.marks is not None:
        marks = [[own.get(name, np.nan) for name in heads.mark_names] for _, own in marked]
        ranges = Aspects.of([place for place, _ in marked], device)
        loss = loss + heads.mark_loss(encoded, ranges, torch.tensor(marks, device=device).float())
    return loss


def named_targets(group: list[Sentence], device: torch.device) -> tuple[Aspects, Tensor]:
    return _aspects_and_scores(_targets(group, "named"), device)


def _targets(group: list[Sentence], kind: str) -> Placed:
    return [(row, target) for row, each in enumerate(group) for target in getattr(each.gold, kind)]


def _aspects_and_scores(targets: Placed, device: torch.device) -> tuple[Aspects, Tensor]:
    aspects = Aspects.of([(row, *target.aspect) for row, target in targets], device)
    return aspects, torch.tensor([target.scores for _, target in targets], device=device)


def _verdict_loss(heads: Heads, targets: Placed, encoded: Encoded) -> Tensor:
    device = device_of(heads)
    tags = np.full((len(targets), encoded.members.shape[1]), UNKNOWN)
    for line, (_, target) in zip(tags, targets, strict=True):
        line[: len(target.opinion_tags)] = target.opinion_tags
    aspects, scores = _aspects_and_scores(targets, device)
    return heads.aspect_loss(encoded, aspects, scores, torch.from_numpy(tags).to(device))


def _topic_loss(heads: Heads, targets: Placed, encoded: Encoded) -> Tensor:
    assert heads.topics is not None
    device, topics = device_of(heads), heads.topic_names
    if unknown := {name for _, target in targets for name in target.topics} - set(topics):
        raise ValueError(
            f"The topic {min(unknown)!r} is not one of the model's. "
            "Initialize the pipe with examples of every topic."
        )
    width = heads.topics.meaning.out_features if heads.topics.meaning else 0
    meanings = np.zeros((len(targets), width), np.float32)
    for line, (_, target) in zip(meanings, targets, strict=True):
        if width and target.meaning is not None:
            line[:] = target.meaning
    return heads.topic_loss(
        encoded,
        Aspects.of([(row, *target.aspect) for row, target in targets], device),
        Aspects.of([(row, *target.clause) for row, target in targets], device),
        torch.tensor([[t.topics.get(name, 0.0) for name in topics] for _, t in targets]).to(device),
        torch.from_numpy(meanings).to(device),
    )
