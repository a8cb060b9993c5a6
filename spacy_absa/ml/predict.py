"""The verdicts of the heads on a group of sentences."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..nn.clauses import Clause, to_clauses
from ..nn.heads import Heads
from ..nn.marks import SIDES
from ..nn.tagging import to_ranges
from ..nn.types import Aspects, Encoded
from .batch import Range, Sentence, Verdict

OPINION_THRESHOLD = 0.5
# How hard an aspect is held back from a side that its sentence does not seem to take.
SIDE_WEIGHT = 2.0
# A sentence that is this likely to take a side gets a statement for it, if it has none.
SURE_SIDE = 0.6

Place = tuple[int, int, int]  # a sentence's row, and a range of its tokens


def predict_group(
    heads: Heads, group: list[Sentence], encoded: Encoded, threshold: float
) -> list[list[Verdict]]:
    """Each sentence's verdicts on aspects, then those with none."""
    aspects = _aspects(heads, group, encoded, threshold)
    verdicts: list[list[Verdict]] = [[] for _ in group]
    sides = sentence_sides(heads, group, encoded)
    for (row, *_), verdict in zip(aspects, _judge(heads, encoded, aspects, sides), strict=True):
        verdicts[row].append(verdict)
    if heads.clauses is not None:
        mask = encoded.token_mask
        every, no_aspect = heads.clauses(encoded.tokens, mask)
        clauses = to_clauses(every, no_aspect, mask, aspects)
        verdicts = [[_in_clause(v, clauses[row]) for v in own] for row, own in enumerate(verdicts)]
        chances = {
            (row, clause.start, clause.end): _chance_of_unnamed(clause, verdicts[row])
            for row, sentence in enumerate(group)
            if sentence.aspects is None
            for clause in clauses[row]
        }
        unnamed = [place for place, chance in chances.items() if chance >= threshold]
        for place, verdict in zip(unnamed, _judge(heads, encoded, unnamed), strict=True):
            # Doubt about the side is mostly a sign of a plain fact.
            row, chance = place[0], chances[place] * max(verdict.scores)
            taken = sides is None or sides[row, np.argmax(verdict.scores)] >= 0
            if chance >= threshold and taken and not _repeats(verdict, verdicts[row]):
                verdicts[row].append(verdict._replace(named=False, clause=verdict.aspect))
        if sides is not None:
            _add_missing_sides(heads, group, encoded, clauses, sides, verdicts, threshold)
    return _described(heads, group, encoded, verdicts)


def sentence_sides(heads: Heads, group: list[Sentence], encoded: Encoded) -> Tensor | None:
    """(B, L): the log odds that a sentence takes each side, and 0 for any other label."""
    if heads.marks is None or not set(SIDES) <= set(heads.mark_names) & set(heads.labels):
        return None
    wholes = Aspects.of([(row, 0, len(s)) for row, s in enumerate(group)], encoded.states.device)
    marks = heads.marks(encoded, wholes).float()
    sides = marks.new_zeros(len(group), len(heads.labels))
    for side in SIDES:
        sides[:, heads.labels.index(side)] = marks[:, heads.mark_names.index(side)]
    return sides


def _add_missing_sides(
    heads: Heads,
    group: list[Sentence],
    encoded: Encoded,
    clauses: dict[int, list[Clause]],
    sides: Tensor,
    verdicts: list[list[Verdict]],
    threshold: float,
) -> None:
    """The side goes to the clause that leans most its way, or else to the whole sentence."""
    chances = sides.sigmoid()
    missing = [
        (row, side)
        for row, side in (chances >= max(SURE_SIDE, threshold)).nonzero().tolist()
        if group[row].aspects is None and all(np.argmax(v.scores) != side for v in verdicts[row])
    ]
    places = [
        (row, start, end)
        for row in sorted({row for row, _ in missing if encoded.token_mask[row].any()})
        for start, end, *_ in clauses[row] or [(0, len(group[row]))]
    ]
    judged = list(zip(places, _judge(heads, encoded, places), strict=True))
    for row, side in missing:
        used = {v.clause for v in verdicts[row] if not v.named}
        free = [v for place, v in judged if place[0] == row and v.aspect not in used]
        if best := max(free, key=lambda verdict: verdict.scores[side], default=None):
            chance = float(chances[row, side])
            scores = [(1 - chance) * score for score in best.scores]
            scores[side] += chance
            verdicts[row].append(best._replace(scores=scores, named=False, clause=best.aspect))


def _aspects(
    heads: Heads, group: list[Sentence], encoded: Encoded, threshold: float
) -> list[Place]:
    mask = encoded.token_mask
    given = [(row, *aspect) for row, each in enumerate(group) for aspect in each.aspects or ()]
    for row, start, end in given:
        if not mask[row, start:end].any():
            words = group[row].span(start, end)
            raise ValueError(f"Cannot judge the aspect {words.text!r}: it has no readable text.")
    if all(sentence.aspects is not None for sentence in group):
        return given
    found = to_ranges(heads.finder(encoded.tokens, mask), mask, threshold).tolist()
    return sorted(given + [tuple(place) for place in found if group[place[0]].aspects is None])


def _judge(
    heads: Heads, encoded: Encoded, places: list[Place], sides: Tensor | None = None
) -> list[Verdict]:
    if not places:
        return []
    aspects = Aspects.of(places, encoded.states.device)
    judgement, is_walk = heads.classifier(encoded, aspects), heads.classifier.evidence_is_walk
    logits = judgement.logits.float()
    if sides is not None:
        logits = logits + SIDE_WEIGHT * sides[aspects.rows].clamp(max=0)
    verdicts = []
    for (_, start, end), scores, positions, weights in zip(
        places,
        (logits / heads.temperature).softmax(1).tolist(),
        judgement.evidence.tolist(),
        judgement.weights.tolist(),
        strict=True,
    ):
        evidence = [pair for pair in zip(positions, weights, strict=True) if pair[0] >= 0]
        verdicts.append(Verdict((start, end), scores, None, evidence, is_walk))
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


def _in_clause(verdict: Verdict, clauses: list[Clause]) -> Verdict:
    """A given aspect may start or end with white space, which a clause does not."""
    start, end = verdict.aspect
    for clause in clauses:
        if clause.start < end and start < clause.end:
            return verdict._replace(clause=(min(start, clause.start), max(end, clause.end)))
    return verdict


def _chance_of_unnamed(clause: Clause, named: list[Verdict]) -> float:
    """A clause in which no aspect was found still holds its verdict."""
    has_aspect = any(verdict.clause == clause[:2] for verdict in named)
    return clause.unnamed if has_aspect else clause.presence


def _repeats(unnamed: Verdict, others: list[Verdict]) -> bool:
    """Whether an aspect in the same clause already carries this verdict."""
    return any(
        other.clause == unnamed.aspect and np.argmax(other.scores) == np.argmax(unnamed.scores)
        for other in others
    )


def _described(
    heads: Heads, group: list[Sentence], encoded: Encoded, verdicts: list[list[Verdict]]
) -> list[list[Verdict]]:
    """With their opinion words and topics, where the model has learned those."""
    flat = [(row, verdict) for row, own in enumerate(verdicts) for verdict in own]
    if not flat:
        return verdicts
    device = encoded.states.device
    aspects = Aspects.of([(row, *v.aspect) for row, v in flat], device)
    clauses = Aspects.of([(row, *(v.clause or (0, len(group[row])))) for row, v in flat], device)
    opinions = iter(_opinions(heads, encoded, aspects))
    topics, meanings = map(iter, _topics(heads, encoded, aspects, clauses))
    chances = [] if heads.marks is None else torch.sigmoid(heads.marks(encoded, clauses)).tolist()
    marks = (dict(zip(heads.mark_names, own, strict=True)) for own in chances)
    return [
        [
            verdict._replace(
                opinions=next(opinions),
                topics=next(topics, None),
                meaning=next(meanings, None),
                marks=next(marks, None),
            )
            for verdict in own
        ]
        for own in verdicts
    ]


def _topics(heads: Heads, encoded: Encoded, aspects: Aspects, clauses: Aspects) -> tuple[Any, Any]:
    if heads.topics is None:
        return (), ()
    logits, vectors = heads.topics(encoded, aspects, clauses)
    meanings = () if vectors is None else vectors.float().cpu().numpy()
    return logits.float().softmax(1).cpu().numpy(), meanings
