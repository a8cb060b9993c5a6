"""The verdicts of the heads on a group of sentences."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import torch
from torch import Tensor

from ..nn.clauses import Clause, to_clauses
from ..nn.heads import Heads
from ..nn.marks import REQUEST, SIDES, VAGUE
from ..nn.tagging import to_ranges
from ..nn.types import Aspects, Encoded
from ..text.english import LOOSE_ASPECT_EDGES, LOOSE_ENDS, LOOSE_STARTS
from ..text.phrases import break_costs, quotable, says_something, trimmed
from .batch import NO_TOPIC, Range, Sentence
from .bridge import padded
from .verdict import Verdict

OPINION_THRESHOLD = 0.5
MARK_THRESHOLD = 0.5
# A wrong topic is worse than none, so one of the model's own needs this probability.
MIN_TOPIC_PROBABILITY = 0.5
# How hard a found aspect is held back from a side that its sentence does not seem to take.
SIDE_WEIGHT = 2.0
# A sentence that is this likely to take a side gets a statement for it, if it has none.
SURE_SIDE = 0.6

Place = tuple[int, int, int]  # a sentence's row, and a range of its tokens


@dataclass(slots=True)
class _Candidate:
    """Tokens that the classifier has judged: an aspect, or a clause that is not `named`."""

    row: int
    tokens: Range
    scores: list[float]
    evidence: list[tuple[int, float]]
    named: bool
    clause: Range | None  # None from a model that has not learned clauses

    @property
    def side(self) -> int:
        return self.scores.index(max(self.scores))


def predict_group(
    heads: Heads, group: list[Sentence], encoded: Encoded, threshold: float
) -> list[list[Verdict]]:
    """Each sentence's verdicts: on its aspects, in their order, and then those with none."""
    aspects = _aspects(heads, group, encoded, threshold)
    sides = sentence_sides(heads, group, encoded)
    if sides is not None:
        # A given aspect is asked about, so it is not held back as a found one is.
        sides[[row for row, sentence in enumerate(group) if sentence.aspects is not None]] = 0
    chosen: list[list[_Candidate]] = [[] for _ in group]
    for candidate in _judge(heads, encoded, aspects, named=True, sides=sides):
        chosen[candidate.row].append(candidate)
    if heads.clauses is not None:
        clauses = _clauses(heads, group, encoded, aspects)
        for own, own_clauses in zip(chosen, clauses, strict=True):
            for candidate in own:
                candidate.clause = _clause_of(candidate.tokens, own_clauses)
        _add_unnamed(heads, group, encoded, clauses, sides, chosen, threshold)
        if sides is not None:
            _add_missing_sides(heads, group, encoded, clauses, sides, chosen, threshold)
    verdicts = iter(_verdicts(heads, group, encoded, [each for own in chosen for each in own]))
    return [[next(verdicts) for _ in own] for own in chosen]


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
    found = [
        (row, start, end)
        for row, start, end in to_ranges(
            heads.finder(encoded.tokens, mask), mask, heads.finder_threshold(threshold)
        ).tolist()
        if group[row].aspects is None
        and (heads.clauses is None or says_something(group[row].words[start:end]))
    ]
    return sorted(given + found)


def _clauses(
    heads: Heads, group: list[Sentence], encoded: Encoded, aspects: list[Place]
) -> list[list[Clause]]:
    assert heads.clauses is not None
    mask = encoded.token_mask
    costs = padded([break_costs(sentence.words) for sentence in group], torch.device("cpu"))
    every, unnamed = heads.clauses(encoded.tokens, mask)
    return to_clauses(every, unnamed, mask, aspects, costs.numpy())


def _clause_of(aspect: Range, clauses: list[Clause]) -> Range | None:
    """A given aspect may start or end with white space, which a clause does not."""
    start, end = aspect
    for clause in clauses:
        if clause.start < end and start < clause.end:
            return min(start, clause.start), max(end, clause.end)
    return None


def _add_unnamed(
    heads: Heads,
    group: list[Sentence],
    encoded: Encoded,
    clauses: list[list[Clause]],
    sides: Tensor | None,
    chosen: list[list[_Candidate]],
    threshold: float,
) -> None:
    """The clauses that hold a verdict which no aspect in them carries."""
    chances = {}
    for row, sentence in enumerate(group):
        for start, end, presence, unnamed in clauses[row] if sentence.aspects is None else ():
            has_aspect = any(each.clause == (start, end) for each in chosen[row])
            chance = unnamed if has_aspect else presence
            if chance >= threshold and says_something(sentence.words[start:end]):
                chances[row, start, end] = chance
    taken = None if sides is None else (sides >= 0).tolist()
    candidates = _judge(heads, encoded, list(chances), named=False)
    for new, chance in zip(candidates, chances.values(), strict=True):
        # Doubt about the side is mostly a sign of a plain fact.
        sure = chance * max(new.scores) >= threshold and (not taken or taken[new.row][new.side])
        own = chosen[new.row]
        if sure and not any(each.clause == new.clause and each.side == new.side for each in own):
            own.append(new)


def _add_missing_sides(
    heads: Heads,
    group: list[Sentence],
    encoded: Encoded,
    clauses: list[list[Clause]],
    sides: Tensor,
    chosen: list[list[_Candidate]],
    threshold: float,
) -> None:
    """The side goes to the clause that leans most its way, or else to the whole sentence."""
    chances = sides.sigmoid()
    missing = [
        (row, side)
        for row, side in (chances >= max(SURE_SIDE, threshold)).nonzero().tolist()
        if group[row].aspects is None and all(each.side != side for each in chosen[row])
    ]
    places: list[Place] = []
    for row in sorted({row for row, _ in missing if encoded.token_mask[row].any()}):
        words = group[row].words
        parts = [(row, a, b) for a, b, *_ in clauses[row] if says_something(words[a:b])]
        places += parts or [(row, 0, len(words))] * says_something(words)
    candidates = defaultdict(list)
    for candidate in _judge(heads, encoded, places, named=False):
        candidates[candidate.row].append(candidate)
    for row, side in missing:
        used = {each.clause for each in chosen[row] if not each.named}
        free = [each for each in candidates[row] if each.clause not in used]
        if best := max(free, key=lambda each: each.scores[side], default=None):
            chance = float(chances[row, side])
            best.scores = [(1 - chance) * score for score in best.scores]
            best.scores[side] += chance
            chosen[row].append(best)


def _judge(
    heads: Heads, encoded: Encoded, places: list[Place], named: bool, sides: Tensor | None = None
) -> list[_Candidate]:
    if not places:
        return []
    aspects = Aspects.of(places, encoded.states.device)
    judgement = heads.classifier(encoded, aspects)
    logits = judgement.logits.float()
    if sides is not None:
        logits = logits + SIDE_WEIGHT * sides[aspects.rows].clamp(max=0)
    candidates = []
    for (row, start, end), scores, positions, weights in zip(
        places,
        (logits / heads.temperature).softmax(1).tolist(),
        judgement.evidence.tolist(),
        judgement.weights.tolist(),
        strict=True,
    ):
        evidence = [pair for pair in zip(positions, weights, strict=True) if pair[0] >= 0]
        clause = None if named else (start, end)
        candidates.append(_Candidate(row, (start, end), scores, evidence, named, clause))
    return candidates


def _verdicts(
    heads: Heads, group: list[Sentence], encoded: Encoded, chosen: list[_Candidate]
) -> list[Verdict]:
    """With their opinion words, topics and marks, where the model has learned those."""
    if not chosen:
        return []
    device, is_walk = encoded.states.device, heads.classifier.evidence_is_walk
    aspects = Aspects.of([(each.row, *each.tokens) for each in chosen], device)
    clauses = Aspects.of([(c.row, *(c.clause or (0, len(group[c.row])))) for c in chosen], device)
    verdicts = []
    for each, opinions in zip(chosen, _opinions(heads, encoded, aspects), strict=False):
        sentence = group[each.row]
        aspect, clause = _edges(sentence, each)
        verdicts.append(
            Verdict(
                clause=sentence.characters(*clause),
                aspect=sentence.characters(*aspect) if each.named else None,
                polarity=heads.labels[each.side],
                scores=dict(zip(heads.labels, each.scores, strict=True)),
                opinions=opinions and [sentence.characters(*words) for words in opinions],
                evidence=[(sentence.origins[i], weight) for i, weight in each.evidence],
                is_walk=is_walk,
            )
        )
    if heads.topics is not None:
        _set_topics(verdicts, heads.topic_names, *heads.topics(encoded, aspects, clauses))
    if heads.marks is not None:
        chances = heads.marks(encoded, clauses).sigmoid().tolist()
        for verdict, row in zip(verdicts, chances, strict=True):
            marks = dict(zip(heads.mark_names, row, strict=True))
            asks = marks.get(REQUEST, 0) >= MARK_THRESHOLD
            verdict.request = asks and verdict.polarity == "negative"
            verdict.vagueness = marks.get(VAGUE, 0.0)
    return verdicts


def _edges(sentence: Sentence, candidate: _Candidate) -> tuple[Range, Range]:
    """Its aspect and its clause, fit to quote."""
    words, aspect, clause = sentence.words, candidate.tokens, (0, len(sentence))
    # The papers' models have no clauses, and are scored on the very spans that they tag.
    if candidate.clause:
        if sentence.aspects is None:
            aspect = trimmed(words, aspect, LOOSE_ASPECT_EDGES, LOOSE_ASPECT_EDGES)
        clause = trimmed(words, candidate.clause, LOOSE_STARTS, LOOSE_ENDS)
    keep = aspect if candidate.named else (clause[0], clause[0] + 1)
    return aspect, quotable(words, (min(clause[0], keep[0]), max(clause[1], keep[1])), keep)


def _opinions(heads: Heads, encoded: Encoded, aspects: Aspects) -> Any:
    if heads.opinions is None:
        return repeat(None)
    opinions: list[list[Range]] = [[] for _ in range(len(aspects.rows))]
    mask = encoded.token_mask[aspects.rows]
    found = to_ranges(heads.opinions(encoded, aspects), mask, OPINION_THRESHOLD)
    for aspect, start, end in found.tolist():
        opinions[aspect].append((start, end))
    return opinions


def _set_topics(
    verdicts: list[Verdict], names: list[str], logits: Tensor, vectors: Tensor | None
) -> None:
    chances = logits.float().softmax(1).cpu().numpy()
    meanings = repeat(None) if vectors is None else vectors.float().cpu().numpy()
    likeliest = zip(chances.argmax(1).tolist(), chances.max(1).tolist(), strict=True)
    for verdict, own, meaning, (best, chance) in zip(
        verdicts, chances, meanings, likeliest, strict=False
    ):
        verdict.topic_scores, verdict.meaning = own, meaning
        if chance >= MIN_TOPIC_PROBABILITY and names[best] != NO_TOPIC:
            verdict.topic = names[best]
