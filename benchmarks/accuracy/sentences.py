"""Whether a sentence holds a complaint, and whether it holds praise."""

import csv
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from spacy.language import Language

from scripts.tables import percent, print_table
from spacy_absa.pipeline.scorer import prf
from spacy_absa.training.corpus.records import LabelledText

SIDES = {"complaint": "negative", "praise": "positive"}


def heard(nlp: Language, texts: Sequence[str]) -> list[set[str]]:
    """The sides that each text is found to take."""
    return [{s.polarity for s in doc._.statements} - {"neutral"} for doc in nlp.pipe(texts)]


def side_scores(
    texts: Sequence[LabelledText], found: Sequence[set[str]]
) -> dict[str, float | None]:
    pairs = [(text.polarities, own) for text, own in zip(texts, found, strict=True)]

    def f1(side: str) -> float:
        marks = [(side in gold, side in own) for gold, own in pairs if gold]
        return prf(sum(map(all, marks)), sum(b for _, b in marks), sum(a for a, _ in marks))["f"]

    def mistaken(side: str, other: str) -> float:
        return mean(own == {other} for gold, own in pairs if gold == {side})

    unlabelled = [bool(own) for gold, own in pairs if not gold]
    return {
        "complaint F1": f1("negative"),
        "praise F1": f1("positive"),
        "complaint read as praise": mistaken("negative", "positive"),
        "praise read as complaint": mistaken("positive", "negative"),
        "unlabelled, with a verdict": mean(unlabelled) if unlabelled else None,
    }


def print_sides(nlp: Language, sets: dict[str, list[LabelledText]]) -> None:
    scores = [side_scores(texts, heard(nlp, [t.text for t in texts])) for texts in sets.values()]
    rows = [[name, *map(percent, own.values())] for name, own in zip(sets, scores, strict=True)]
    columns = ([share for own in scores if (share := own[key]) is not None] for key in scores[0])
    means = [percent(mean(column)) if column else "" for column in columns]
    print_table(["set", *scores[0]], [*rows, ["mean", *means]])


def print_checks(nlp: Language, path: Path) -> None:
    """For a TSV file with `text`, and `verdicts`: praise, complaint, both words or none."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    gold = [{SIDES[word] for word in row["verdicts"].split() if word in SIDES} for row in rows]
    right = sum(map(set.__eq__, gold, heard(nlp, [row["text"] for row in rows])))
    print(f"{path.name}: {right} of {len(rows)} right.\n")
