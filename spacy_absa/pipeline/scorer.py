"""Scores by character offsets, so every gold aspect counts, whatever the tokenizer made of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Span
from spacy.training import Example

from .stored import SPANS_KEY, UNKNOWN_KEY, known_opinions

Judged = tuple[str, str, float]  # the gold polarity, the predicted one and its confidence

# In a reference's `user_data`: its (category, polarity) pairs, also those that no span carries.
CATEGORIES_KEY = "aspect_categories"

CONFIDENT = 0.9
CALIBRATION_BINS = 10


def as_judged(span: Span, scores: dict[str, float]) -> Judged:
    return span.label_, max(scores, key=scores.__getitem__), max(scores.values())


def prf(right: int, predicted: int, gold: int) -> dict[str, float]:
    return {
        "p": right / predicted if predicted else 0.0,
        "r": right / gold if gold else 0.0,
        "f": 2 * right / (predicted + gold) if predicted + gold else 0.0,
    }


def score_polarity(judged: Sequence[Judged]) -> dict[str, Any]:
    """Scores of the verdicts on given aspects."""
    if not judged:
        return {"polarity_acc": None, "polarity_macro_f": None}
    pairs = Counter((gold, predicted) for gold, predicted, _ in judged)
    golds, predictions = Counter(j[0] for j in judged), Counter(j[1] for j in judged)
    labels = sorted(golds | predictions)
    per_label = {name: prf(pairs[name, name], predictions[name], golds[name]) for name in labels}
    confident = [gold == predicted for gold, predicted, sure in judged if sure >= CONFIDENT]
    # Expected calibration error: in each bin of confidence, what is claimed less what is right.
    gaps = [0.0] * CALIBRATION_BINS
    for gold, predicted, sure in judged:
        gaps[min(int(sure * CALIBRATION_BINS), CALIBRATION_BINS - 1)] += sure - (gold == predicted)
    return {
        "polarity_acc": sum(pairs[name, name] for name in labels) / len(judged),
        "polarity_macro_f": sum(scores["f"] for scores in per_label.values()) / len(labels),
        "polarity_per_type": per_label,
        "polarity_confusion": {gold: {p: pairs[gold, p] for p in labels} for gold in labels},
        "polarity_ece": sum(map(abs, gaps)) / len(judged),
        "polarity_confident_acc": sum(confident) / len(confident) if confident else None,
        "polarity_confident_share": len(confident) / len(judged),
    }


def score_spans(examples: Iterable[Example]) -> dict[str, Any]:
    """Exact-match scores of the spans, of spans with their polarity, and of opinion triplets."""
    counts: dict[str, list[int]] = {name: [0, 0, 0] for name in _NAMES}
    for example in examples:
        if SPANS_KEY not in example.reference.spans:
            continue
        finds, golds = _scored_finds(example), example.reference.spans[SPANS_KEY]
        for name, found, gold in zip(_NAMES, _items(finds), _items(golds), strict=True):
            for i, items in enumerate((found & gold, found, gold)):
                counts[name][i] += len(items)
    return {
        f"{name}_{measure}": value if gold or (found and name != "triplet") else None
        for name, (right, found, gold) in counts.items()
        for measure, value in prf(right, found, gold).items()
    }


_NAMES = ("extraction", "end_to_end", "triplet")


def _scored_finds(example: Example) -> list[Span]:
    """A find in unlabelled text is neither right nor wrong, unless it overlaps a gold aspect."""
    golds = example.reference.spans[SPANS_KEY]
    unknown = example.reference.spans.get(UNKNOWN_KEY, ())
    return [
        span
        for span in example.predicted.spans.get(SPANS_KEY, ())
        if not any(u.start_char <= span.start_char and span.end_char <= u.end_char for u in unknown)
        or any(g.start_char < span.end_char and span.start_char < g.end_char for g in golds)
    ]


def _items(spans: Iterable[Span]) -> tuple[set, set, set]:
    spans = list(spans)
    return (
        {(s.start_char, s.end_char) for s in spans},
        {(s.start_char, s.end_char, s.label_) for s in spans},
        {(s.start_char, s.end_char, s.label_, o) for s in spans for o in known_opinions(s) or ()},
    )
