"""Scores by character offsets, so every gold aspect counts, whatever the tokenizer made of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..ml.batch import NO_TOPIC
from ..nn.marks import REQUEST
from .extensions import statements
from .gold import labelled_spans, marks_unnamed
from .stored import SPANS_KEY, UNKNOWN_KEY, details_of, known_opinions, unnamed_spans

Judged = tuple[str, str, float]  # the gold polarity, the predicted one and its confidence

# In a reference's `user_data`: its (category, polarity) pairs, also those that no span carries.
CATEGORIES_KEY = "aspect_categories"

SIDES = {"complaint": "negative", "praise": "positive"}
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
        "polarity_confident_acc": _share(confident),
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


def gold_polarities(reference: Doc) -> set[str] | None:
    """All that a text holds. None where nobody looked for the verdicts that name no aspect."""
    if not marks_unnamed(reference):
        return None
    labelled = {span.label_ for span in (*labelled_spans(reference), *unnamed_spans(reference))}
    return labelled | {polarity for _, polarity in gold_topics(reference)}


def gold_topics(reference: Doc) -> set[tuple[str, str]]:
    """A text's (topic, polarity) pairs."""
    pairs = [*reference.user_data.get(CATEGORIES_KEY, ()), *_topic_pairs(reference)]
    return {(topic, polarity) for topic, polarity in pairs if topic != NO_TOPIC}


def _topic_pairs(doc: Doc) -> set[tuple[str, str]]:
    return {(each.topic, each.polarity) for each in statements(doc) if each.topic}


def score_sides(examples: Iterable[Example]) -> dict[str, Any]:
    """Whether a text holds a complaint, and praise. Those with no label are counted apart."""
    pairs = [
        ({each.polarity for each in statements(example.predicted)}, gold)
        for example in examples
        if (gold := gold_polarities(example.reference)) is not None
    ]
    scores: dict[str, Any] = {}
    for side, polarity in SIDES.items():
        own = [(found & {polarity}, gold & {polarity}) for found, gold in pairs if gold]
        scores |= _micro(side, own)
    sides = set(SIDES.values())

    def mistaken(polarity: str) -> float | None:
        alone = (found & sides for found, gold in pairs if gold & sides == {polarity})
        return _share([found == sides - {polarity} for found in alone])

    return scores | {
        "complaint_as_praise": mistaken("negative"),
        "praise_as_complaint": mistaken("positive"),
        "unlabelled_with_verdict": _share([bool(f & sides) for f, gold in pairs if not gold]),
    }


def gold_request(reference: Doc) -> bool | None:
    """Whether a text holds a request. None where no label says."""
    details = [details_of(span) for span in labelled_spans(reference)]
    details += [details_of(span, named=False) for span in unnamed_spans(reference)]
    marks = [each["marks"][REQUEST] for each in details if REQUEST in each.get("marks", ())]
    return max(marks) >= 0.5 if marks else None


def score_requests(examples: Iterable[Example]) -> dict[str, Any]:
    """Whether a text holds a request, over those whose labels say."""
    pairs = [
        ({True} & {each.request for each in statements(example.predicted)}, {True} & {gold})
        for example in examples
        if (gold := gold_request(example.reference)) is not None
    ]
    return _micro("request", pairs)


def has_known_topics(examples: Iterable[Example], known: Collection[str]) -> bool:
    return any(topic in known for each in examples for topic, _ in gold_topics(each.reference))


def score_topics(examples: Sequence[Example], known: Collection[str]) -> dict[str, Any]:
    """Over the texts that have a topic. None if the model knows none of them."""
    scored = examples if has_known_topics(examples, known) else ()
    pairs = [
        (_topic_pairs(e.predicted), gold) for e in scored if (gold := gold_topics(e.reference))
    ]
    topics = [({pair[:1] for pair in found}, {pair[:1] for pair in gold}) for found, gold in pairs]
    scores = _micro("topic", topics) | _micro("topic_polarity", pairs)
    return scores | {"topic_per_type": _per_type(topics) or None}


def as_span_scores(examples: Sequence[Example]) -> dict[str, Any]:
    """End-to-end scores under the only names that `spacy evaluate` prints for spans.

    Its default key, "sc", is left to a span categorizer if there is one.
    """
    marked = [example for example in examples if SPANS_KEY in example.reference.spans]
    pairs = [(_items(_scored_finds(e))[1], _items(e.reference.spans[SPANS_KEY])[1]) for e in marked]
    taken = any("sc" in doc.spans for each in examples for doc in (each.predicted, each.reference))
    scores: dict[str, Any] = {}
    for key in [SPANS_KEY] if taken else [SPANS_KEY, "sc"]:
        scores |= _micro(f"spans_{key}", pairs) | {f"spans_{key}_per_type": _per_type(pairs)}
    return scores


def _micro(name: str, pairs: Sequence[tuple[set, set]]) -> dict[str, Any]:
    """From what was found and what is labelled in each text. None where nothing is labelled."""
    right = sum(len(found & gold) for found, gold in pairs)
    found, gold = (sum(len(pair[i]) for pair in pairs) for i in (0, 1))
    return {
        f"{name}_{key}": each if gold else None for key, each in prf(right, found, gold).items()
    }


def _per_type(pairs: Sequence[tuple[set, set]]) -> dict[str, dict[str, float]]:
    """The same for each type, which is an item's last field."""
    right = Counter(item[-1] for found, gold in pairs for item in found & gold)
    found, gold = (Counter(item[-1] for pair in pairs for item in pair[i]) for i in (0, 1))
    return {name: prf(right[name], found[name], gold[name]) for name in sorted(found | gold)}


def _share(answers: list[bool]) -> float | None:
    return sum(answers) / len(answers) if answers else None
