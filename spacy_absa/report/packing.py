"""The page's figures: every review and statement as a few numbers, compressed."""

import gzip
import json
from base64 import b64encode
from collections import Counter
from datetime import date
from typing import Any

import numpy as np

from ..findings.changes import MIN_REVIEWS, MIN_SIDE
from ..findings.costs import MIN_COMPLAINTS, MIN_RATED
from ..findings.evidence import TESTED_ROWS, Evidence
from ..findings.summary import Summary
from ..findings.wording import as_words

_EPOCH = date(1970, 1, 1)


def packed(value: Any) -> str:
    """Bytes, or anything else as JSON. Base64 cannot end the element around it."""
    if not isinstance(value, bytes):
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        value = text.encode("utf-8", "replace")
    return b64encode(gzip.compress(value, 6, mtime=0)).decode()


def figures(summary: Summary, evidence: Evidence) -> dict[str, Any]:
    """What data.js reads. Lists of like numbers compress best, so it is all in columns."""
    rows, ratings, main = summary.rows, summary.ratings, set(summary.main)
    stars = ratings and [None if v != v else round(v, 3) for v in ratings.values.tolist()]
    return {
        "labels": summary.labels,
        "leads": [[summary.labels.index(label), name] for label, name in summary.leads.items()],
        "steps": summary.steps,
        "by": None if summary.by is None else as_words(summary.by),
        "groups": summary.groups.names,
        "unit": summary.periods.unit,
        "periods": summary.periods.labels,
        "ratingTop": ratings and ratings.top,
        "names": [row.name for row in rows],
        "topics": len(summary.topics),
        "unranked": [n for n, row in enumerate(summary.topics, 1) if row not in main],
        "general": next((n for n, row in enumerate(rows) if row.is_general), None),
        "spellings": [row.includes if row.kind == "aspect" else [] for row in rows],
        "reviews": {
            "rowStep": np.diff(summary.reviews.rows, prepend=0).tolist(),
            "group": summary.groups.of_review.tolist(),
            "period": summary.periods.of_review.tolist(),
            "day": [day and (day - _EPOCH).days for day in summary.days],
            "rating": stars,
        },
        "statements": _statements(summary),
        "enoughHistory": evidence.enough_history(),
        "evidence": [evidence.at(level) for level in range(len(summary.steps))],
        "limits": {
            "rated": MIN_RATED,
            "complaints": MIN_COMPLAINTS,
            "reviews": MIN_REVIEWS,
            "side": MIN_SIDE,
            "tested": TESTED_ROWS,
        },
    }


def _statements(summary: Summary) -> dict[str, Any]:
    statements = summary.everything.statements
    topics = {id(each): n for n, row in enumerate(summary.topics, 1) for each in row.statements}
    first = 1 + len(summary.topics)
    aspects: dict[str | None, int] = {row.name: n for n, row in enumerate(summary.aspects, first)}
    labels = {label: number for number, label in enumerate(summary.labels)}
    uses = Counter(phrase for each in statements for phrase in each.phrases)
    phrases = sorted(uses, key=lambda phrase: (-uses[phrase], phrase))
    numbers = {phrase: number for number, phrase in enumerate(phrases)}
    return {
        "reviewStep": np.diff([0, *(each.review for each in statements)]).tolist(),
        "label": [labels[each.label] for each in statements],
        "level": [each.level for each in statements],
        # Subject 0 is that of everything, so here it stands for none.
        "topic": [topics.get(id(each), 0) for each in statements],
        "aspect": [aspects.get(each.aspect, 0) for each in statements],
        "phraseCount": [len(each.phrases) for each in statements],
        "phrase": [numbers[phrase] for each in statements for phrase in each.phrases],
        "phrases": phrases,
    }
