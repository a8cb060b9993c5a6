"""The JSON Lines form of the results."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..files.values import as_json
from .extract import Aspects
from .source import Review

# Some readers end a line at the first three, and UTF-8 has no bytes for a surrogate.
_ESCAPED = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def result_line(review: Review, aspects: Aspects) -> bytes:
    result: dict[str, Any] = {
        "row": review.row,
        "text": review.text,
        "fields": as_json(review.fields),
        "aspects": aspects,
    }
    if review.problem:
        result["warning"] = warning(review)
    line = json.dumps(result, ensure_ascii=False)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", line).encode() + b"\n"


def warning(review: Review) -> str | None:
    return review.problem and f"line {review.line}: {review.problem}"


def saved_aspects(path: Path) -> Iterator[Aspects]:
    with path.open("rb") as lines:
        for line in lines:
            yield json.loads(line)["aspects"]
