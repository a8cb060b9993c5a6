"""Labels in a line apart from their sentence. assets/README.md gives the form."""

import gzip
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_absa.files.replacing import replacing
from spacy_absa.ml.batch import NO_TOPIC
from spacy_absa.training.corpus.records import Label, LabelledText, Range

POLARITIES = {"-": "negative", "0": "neutral", "+": "positive"}
TOPICS = {
    "overall": "Overall",
    "price": "Price and value",
    "staff": "Staff and service",
    "waiting": "Waiting",
    "delivery": "Delivery and packaging",
    "reliability": "Reliability",
    "ease": "Ease of use",
    "performance": "Performance",
    "features": "Features",
    "quality": "Build and materials",
    "look": "Look and design",
    "size": "Size and fit",
    "comfort": "Comfort",
    "clean": "Cleanliness",
    "food": "Food and drink",
    "atmosphere": "Atmosphere",
    "noise": "Noise and crowds",
    "location": "Location and parking",
    "facilities": "Rooms and facilities",
    "booking": "Booking and billing",
    "information": "Information",
    "content": "Content",
    "safety": "Safety and privacy",
    "ads": "Ads and notifications",
    "none": NO_TOPIC,
}
REQUEST, NOTHING_SPECIFIC = "r", "."
_LEAST_SHARE = 0.015


def read_lines(path: Path) -> Iterator[list[str]]:
    """Each line's key, which is a hash or the sentence itself, and its labels."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return (line.split("\t") for line in data.decode().split("\n") if line)


def write_lines(path: Path, lines: Iterable[list[str]]) -> None:
    data = "".join("\t".join(fields) + "\n" for fields in lines).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def decode(text: str, line: str) -> LabelledText:
    named: list[Label] = []
    unnamed: list[Label] = []
    for statement in line.split():
        clause, aspect, polarity, opinions, topic, *more = statement.split(",")
        polarity, scores = _choice(polarity, POLARITIES)
        topic, topic_scores = _choice(topic, TOPICS)
        label = Label(
            *_range(aspect or clause),
            polarity,
            tuple(map(_range, filter(None, opinions.split(";")))),
            scores=scores,
            clause=_range(clause),
            topic=topic,
            topic_scores=topic_scores,
            request=more[0] == REQUEST if more and polarity == "negative" else None,
            gist=to_gist(more[1]) if more else None,
        )
        (named if aspect else unnamed).append(label)
    return LabelledText(text, named, unnamed=unnamed)


def to_gist(field: str) -> str | None:
    return "" if field == NOTHING_SPECIFIC else field.replace("_", " ") or None


def encode(text: LabelledText) -> str:
    def fields(label: Label, named: bool) -> list[str]:
        assert label.clause and label.topic
        return [
            _dashed(label.clause),
            _dashed(label.ranges[0]) if named else "",
            _coded(label.scores or {label.polarity: 1}, POLARITIES),
            ";".join(map(_dashed, label.opinions or ())),
            _coded(label.topic_scores or {label.topic: 1}, TOPICS),
            REQUEST * bool(label.request),
            NOTHING_SPECIFIC if label.gist == "" else (label.gist or "").replace(" ", "_"),
        ]

    pairs = [(label, i < len(text.labels)) for i, label in enumerate(text.statements)]
    pairs.sort(key=lambda pair: (pair[0].clause, pair[0].start))
    return " ".join(",".join(fields(*pair)) for pair in pairs)


def _range(field: str) -> Range:
    start, end = field.split("-")
    return int(start), int(end)


def _dashed(words: Range) -> str:
    return f"{words[0]}-{words[1]}"


def _choice(field: str, names: dict[str, str]) -> tuple[str, dict[str, float] | None]:
    if "=" not in field:
        return names[field], None
    shares = {names[code]: int(share) for code, share in (p.split("=") for p in field.split("/"))}
    return next(iter(shares)), {name: n / sum(shares.values()) for name, n in shares.items()}


def _coded(scores: dict[str, float], names: dict[str, str]) -> str:
    kept = [(scores[n], code) for code, n in names.items() if scores.get(n, 0) >= _LEAST_SHARE]
    kept.sort(reverse=True)
    if len(kept) == 1:
        return kept[0][1]
    return "/".join(f"{code}={round(100 * share)}" for share, code in kept)
