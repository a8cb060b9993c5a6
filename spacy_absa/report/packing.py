"""The page's figures: every review and statement as a few numbers, compressed."""

import gzip
import json
from base64 import b64encode
from collections import Counter
from datetime import date
from typing import Any

import numpy as np

from ..findings.by_column import ALL
from ..findings.changes import Change
from ..findings.costs import MIN_COMPLAINTS, MIN_RATED
from ..findings.evidence import Evidence
from ..findings.series import Series
from ..findings.shifts import MIN_REVIEWS
from ..findings.standouts import Standout
from ..findings.subjects import Subject
from ..findings.summary import Summary
from ..findings.timeline import MIN_SIDE
from ..findings.wording import as_words
from .overview import MIN_TOP, TOP
from .stories import tell_change, tell_standout

_EPOCH = date(1970, 1, 1).toordinal()


def packed(value: Any) -> str:
    """Bytes, or anything else as JSON. Base64 cannot end the element around it."""
    if not isinstance(value, bytes):
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        value = text.encode("utf-8", "replace")
    return b64encode(gzip.compress(value, 6, mtime=0)).decode()


def figures(levels: list[Evidence]) -> dict[str, Any]:
    """What data.js reads. Lists of like numbers compress best, so it is all in columns.

    A row is a subject's number. Whatever is by group has all reviews first.
    """
    summary = levels[0].summary
    subjects, ratings = summary.subjects, summary.ratings
    stars = ratings and [None if v != v else round(v, 3) for v in ratings.values.tolist()]
    rows = _Rows(summary)
    return {
        "labels": summary.labels,
        "leads": [summary.labels.index(label) for label in summary.leads],
        "steps": summary.steps,
        "by": None if summary.by is None else as_words(summary.by),
        "groups": summary.groups.names,
        "periods": [
            {
                "unit": periods.unit,
                "labels": periods.labels,
                "edges": (periods.edges - _EPOCH).tolist(),
                "tested": levels[0].has_history(group),
            }
            for group, periods in summary.periods.items()
        ],
        "ratingTop": ratings and ratings.top,
        "names": [each.name for each in subjects],
        "kinds": [each.kind for each in subjects],
        "vague": [row for row, each in enumerate(subjects) if not each.is_specific],
        "topicOf": {row: each.topic for row, each in enumerate(subjects) if each.topic},
        "spellings": [each.includes if each.kind == "aspect" else [] for each in subjects],
        "reviews": {
            "rowStep": np.diff(summary.reviews.rows, prepend=0).tolist(),
            "group": summary.groups.of_review.tolist(),
            "day": [day - _EPOCH if day else None for day in summary.days.tolist()],
            "rating": stars,
        },
        "statements": _statements(summary, rows),
        "evidence": [rows.evidence(each) for each in levels],
        "limits": {
            "top": TOP,
            "shared": MIN_TOP,
            "rated": MIN_RATED,
            "complaints": MIN_COMPLAINTS,
            "reviews": MIN_REVIEWS,
            "side": MIN_SIDE,
        },
    }


class _Rows:
    """Findings, with numbers in place of their subjects and labels."""

    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self.of = {subject: row for row, subject in enumerate(summary.subjects)}

    def evidence(self, evidence: Evidence) -> dict[str, Any]:
        groups = (ALL, *self._summary.compared)
        return {
            "changes": [list(map(self._change, evidence.changes(group))) for group in groups],
            "standouts": list(map(self._standout, evidence.standouts)),
            "costs": [
                {
                    self.of[subject]: [round(figure, 3) for figure in cost]
                    for subject, cost in evidence.costs(group).items()
                    if subject in self.of
                }
                for group in groups
            ],
        }

    def _label(self, label: str | None) -> int | None:
        labels = self._summary.labels
        return labels.index(label) if label in labels else None

    def _series(self, series: Series) -> dict[str, Any]:
        return {"row": self.of[series.subject], "label": self._label(series.label)}

    def _change(self, change: Change) -> dict[str, Any]:
        shift, (first, last) = change.shift, change.span
        return {
            **self._series(change.series),
            **tell_change(change, self._summary)._asdict(),
            "group": change.group,
            "measure": change.measure,
            "news": change.news,
            "rose": change.rose,
            # First and last days: of the change, and of the reviews that it was found among.
            "days": [shift.start - _EPOCH, (shift.end - 1 if shift.end else last) - _EPOCH],
            "among": [first - _EPOCH, last - _EPOCH],
            "drivers": [self.of[subject] for subject in change.drivers],
        }

    def _standout(self, standout: Standout) -> dict[str, Any]:
        return {
            **self._series(standout.series),
            "side": self._label(standout.side),
            "group": standout.gap.group,
            "measure": standout.measure,
            "words": tell_standout(standout, self._summary),
        }


def _statements(summary: Summary, rows: _Rows) -> dict[str, Any]:
    statements = summary.everything.statements

    def row_among(subjects: list[Subject]) -> list[int]:
        """Row 0 is that of everything, so here it stands for none."""
        found = {id(each): rows.of[subject] for subject in subjects for each in subject.statements}
        return [found.get(id(each), 0) for each in statements]

    labels = {label: number for number, label in enumerate(summary.labels)}
    uses = Counter(phrase for each in statements for phrase in each.phrases)
    phrases = sorted(uses, key=lambda phrase: (-uses[phrase], phrase))
    numbers = {phrase: number for number, phrase in enumerate(phrases)}
    return {
        "reviewStep": np.diff([0, *(each.review for each in statements)]).tolist(),
        "label": [labels[each.label] for each in statements],
        "level": [each.level for each in statements],
        "merit": [each.merit for each in statements],
        "point": row_among(summary.points),
        "topic": row_among(summary.topics),
        "aspect": row_among(summary.aspects),
        "phraseCount": [len(each.phrases) for each in statements],
        "phrase": [numbers[phrase] for each in statements for phrase in each.phrases],
        "phrases": phrases,
    }
