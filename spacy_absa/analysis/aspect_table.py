"""The results as a table with a row for each aspect, and one for each review that has none."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from ..files.values import Kind
from ..files.writers import OutputTable
from ..text.markup import clean, strip_markup
from .extract import Aspects
from .precheck import Survey
from .results import warning
from .source import Review

_OWN_COLUMNS: dict[str, Kind] = {
    "row": "int",
    "aspect": "text",
    "polarity": "text",
    "confidence": "float",
    "opinions": "text",
    "sentence": "text",
    "start": "int",
    "end": "int",
    "text": "text",
}
_WARNING = "warning"
_SENTENCE_END = re.compile(r"(?<![.!?])[.!?]++[\"'”’)]*+\s++|\n\s*+(?![a-z])")


def aspect_table(results: Iterable[tuple[Review, Aspects]], survey: Survey) -> OutputTable:
    columns = {name: {kind} for name, kind in _OWN_COLUMNS.items()}
    if survey.broken:
        columns[_WARNING] = {"text"}
    # Spreadsheets and SQL ignore the case of a name.
    own = set(columns)
    for name, kinds in survey.kinds.items():
        renamed = name
        while renamed.lower() in own or (renamed != name and renamed in survey.kinds):
            renamed += " (input)"
        columns[renamed] = kinds

    def rows() -> Iterator[list[Any]]:
        for review, aspects in results:
            shared: list[Any] = [review.text, warning(review)] if survey.broken else [review.text]
            shared += [review.fields.get(name) for name in survey.kinds]
            for cells in _aspect_cells(review.text, aspects):
                yield [review.row, *cells, *shared]

    return OutputTable(columns, rows())


def _aspect_cells(text: str, aspects: Aspects) -> Iterator[list[Any]]:
    if not aspects:
        yield [None] * (len(_OWN_COLUMNS) - 2)
        return
    cleaned = clean(text)
    ends = [cleaned.ends[match.end() - 1] for match in _SENTENCE_END.finditer(cleaned.text)]
    cuts = [0, *ends, len(text)]
    for aspect in aspects:
        # The quote reaches as far as the opinion words, as in "The service? Dreadful."
        spans = [aspect, *aspect["opinions"]]
        start = cuts[bisect_right(cuts, min(span["start"] for span in spans)) - 1]
        end = cuts[bisect_right(cuts, max(span["end"] for span in spans) - 1)]
        yield [
            aspect["text"],
            aspect["polarity"],
            aspect["confidence"],
            "; ".join(dict.fromkeys(words["text"] for words in aspect["opinions"])) or None,
            " ".join(strip_markup(text[start:end]).split()),
            aspect["start"],
            aspect["end"],
        ]
