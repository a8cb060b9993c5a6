"""Saved results for the report's tests, written from marked text."""

import csv
import json
import re
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from spacy_absa import read_results
from spacy_absa.findings import point_subjects
from spacy_absa.findings.evidence import Evidence
from spacy_absa.findings.scope import Scope
from spacy_absa.findings.series import Verdicts
from spacy_absa.findings.summary import summarise
from spacy_absa.report.overview import Overview

_MARK = re.compile(r"\[([^\[\]]+)\]|\{([^{}]+)\}")
_LABELS = {"-": "negative", "0": "neutral", "+": "positive"}
# A word of a statement, with the name of its point and whether that name is one of ours.
_POINTS = {
    "rude": ("rude staff", True),
    "slow": ("Wi-Fi was slow", False),
    "kind": ("kind staff", True),
    "sauna": ("add a sauna", True),
    "crashes": ("crashes on launch", True),
    "crowded": ("too crowded", True),
    "soggy": ("soggy pizza", True),
}


def known_points():
    """Within this, statements are grouped by those words, so a test knows the answer."""

    def find(records, polarity):
        members = {}
        for index, record in enumerate(records):
            for place, each in enumerate(record["statements"]):
                word = next((word for word in _POINTS if word in each["text"]), None)
                if word and each["polarity"] == polarity:
                    members.setdefault(_POINTS[word], []).append((index, place))
        return [
            SimpleNamespace(
                point=SimpleNamespace(name=name, request=name.startswith("add")),
                members=np.array(own),
                public_name=name if ours else None,
            )
            for (name, ours), own in members.items()
        ]

    return patch.object(
        point_subjects, "find_points", lambda own, *sides: [find(own, s) for s in sides]
    )


def summary_of(results, **options):
    with known_points():
        return summarise(numbered(results), Scope(**options))


def overview_of(results, group=None, **options):
    summary = summary_of(results, **options)
    number = -1 if group is None else summary.groups.names.index(group)
    return Overview(Evidence(Verdicts(summary)), number)


def said(marked, polarity, topic=None, confidence=0.95):
    """A statement. In its words, `[food]` is the aspect and `{great}` an opinion."""
    return marked, _LABELS.get(polarity, polarity), topic, confidence


def result(*parts, **fields):
    """A record whose text is these statements and plain strings, with spaces between."""
    text, statements = "", []
    for part in parts:
        text += " " * bool(text)
        if isinstance(part, str):
            text += part
            continue
        marked, polarity, topic, confidence = part
        statement = {"start": len(text), "aspect": None, "opinions": [], "topic": topic}
        position = 0
        for match in _MARK.finditer(marked):
            text += marked[position : match.start()]
            words, position = match[1] or match[2], match.end()
            span = {"text": words, "start": len(text), "end": len(text) + len(words)}
            text += words
            statement |= {"aspect": span} if match[1] else {"opinions": [span]}
        text += marked[position:]
        statement |= {"text": text[statement["start"] :], "end": len(text)}
        statements.append(statement | {"polarity": polarity, "confidence": confidence})
    return {"text": text, "fields": fields, "aspects": [], "statements": statements}


def numbered(results):
    return [{"row": row} | each for row, each in enumerate(results, 1)]


def save(path, results, encoding="utf-8"):
    """Each gets a field of its own, or those that are alike would count once."""
    records = (each | {"fields": each["fields"] | {"n": each["row"]}} for each in numbered(results))
    path.write_text("".join(json.dumps(each) + "\n" for each in records), encoding)
    return path


def make_report(folder, results, **options):
    with known_points():
        read_results(save(folder / "r.jsonl", results)).report(folder / "r.html", **options)
    return folder / "r.html"


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def hotel_year():
    """480 reviews. The wifi fails at Harbour alone, and only from July. Nothing else changes.

    Rude staff cost two stars, and slow wifi one.
    """
    results = []
    for month in range(1, 13):
        for day in range(1, 21):
            for branch in ("Harbour", "Lakeside"):
                parts, stars = [said("The [staff] were {kind}.", "+", "Service")], 5
                if day % 4 == 0:
                    parts, stars = [said("The [Staff] were {rude}.", "-", "Service")], 3
                if day == 1:
                    parts.append(said("Not worth it.", "-", "Value", 0.65))
                if day == 2:
                    parts.append(said("The [price] is {fair}.", "+", "Value"))
                if day == 3:
                    parts.append(said("Please add a [sauna].", "-", "Rooms"))
                if branch == "Harbour" and month >= 7 and day > 10:
                    parts += [said("The [Wi-Fi] was {slow}", "-", "Internet"), f"in room {day}."]
                    stars -= 1
                date = f"2025-{month:02}-{day:02}"
                stars = f"{stars}.0 out of 5 stars"
                results.append(result(*parts, branch_name=branch, date=date, stars=stars))
    return results
