"""Scores as text for a terminal."""

from typing import Any

HEADLINES = {
    "polarity_acc": "Accuracy on given aspects",
    "polarity_macro_f": "Macro-F1 on given aspects",
    "extraction_f": "Extraction F1",
    "end_to_end_f": "End-to-end F1",
    "triplet_f": "Triplet F1",
    "complaint_f": "Holds a complaint, F1",
    "praise_f": "Holds praise, F1",
    "request_f": "Holds a request, F1",
    "topic_f": "Topic F1",
    "topic_polarity_f": "Topic and polarity F1",
}


def format_scores(scores: dict[str, Any]) -> str:
    lines = [
        f"{title:<28}{100 * scores[key]:5.1f}"
        for key, title in HEADLINES.items()
        if scores.get(key) is not None
    ]
    if by_label := scores.get("polarity_per_type"):
        lines += ["", _per_type(by_label)]
    return "\n".join(lines) or "Nothing to score: no aspect is labelled, and none was found."


def format_in_full(scores: dict[str, Any]) -> str:
    topics = scores.get("topic_per_type")
    parts = [format_scores(scores), format_confusion(scores), topics and _per_type(topics)]
    return "\n\n".join(filter(None, parts))


def format_confusion(scores: dict[str, Any]) -> str:
    """The verdicts on given aspects: a row for each label, and a column for each prediction."""
    if not (confusion := scores.get("polarity_confusion")):
        return ""
    rows = [[gold, *(str(row[name]) for name in confusion)] for gold, row in confusion.items()]
    return _grid([["labelled \\ predicted", *confusion], *rows])


def _per_type(by_name: dict[str, dict[str, float]]) -> str:
    rows = [[name, *(f"{100 * prf[k]:.1f}" for k in "prf")] for name, prf in by_name.items()]
    return _grid([["", "precision", "recall", "F1"], *rows])


def _grid(rows: list[list[str]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    width = max(8, *others) + 2
    return "\n".join(
        name.ljust(first) + "".join(cell.rjust(width) for cell in cells) for name, *cells in rows
    )
