"""The summary table as CSV. web/downloads.js writes the same columns."""

import csv
from pathlib import Path

from ..files.formulas import guard
from ..findings.significance import wilson
from ..findings.subjects import POSITIVE, Subject
from ..findings.summary import Summary
from .overview import Overview
from .sharing import hides_total, is_few

_WORDS, _INCLUDES = 5, 50


def write_csv(overview: Overview, path: Path) -> None:
    """Every problem, request, strength, topic and aspect of the `overview`, into `path`."""
    summary = overview.summary
    endings = ("", "_share", "_low", "_high", "_words")
    header = ["aspect", "reviews", *(label + end for label in summary.labels for end in endings)]
    header += ["includes", "kind"]
    if summary.ratings:
        header += ["rating_difference", "rating_low", "rating_high", "rating_on_average"]
    header += ["topic", "trend", "quote"]
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(guard, header))
        for subject in summary.subjects[1:]:
            if summary.for_sharing and subject.total < overview.least:
                continue
            line = overview.line(
                subject, POSITIVE if subject.kind == "strength" else summary.leads[0]
            )
            cells = [subject.name, *_verdicts(subject, summary)]
            cells += [
                "; ".join(subject.includes[:_INCLUDES]) * (not summary.for_sharing),
                subject.kind,
            ]
            if summary.ratings:
                cells += [round(figure, 3) for figure in line.cost or ()] or [""] * 4
            cells += [subject.topic or "", line.trend, line.quote]
            writer.writerow(guard(cell) if isinstance(cell, str) else cell for cell in cells)


def _verdicts(subject: Subject, summary: Summary) -> list[object]:
    """Its reviews, and each label's. A share is of the former, with its 95% interval."""
    hidden = summary.for_sharing and hides_total(subject, summary.labels)
    cells: list[object] = ["" if hidden else subject.total]
    for label in summary.labels:
        count = subject.counts[label]
        shares = count / max(subject.total, 1), *wilson(count, subject.total)
        words = [] if summary.for_sharing else subject.usual_phrases(label)[:_WORDS]
        few = summary.for_sharing and is_few(count)
        cells += ["" if few else count, *("" if few or hidden else round(n, 3) for n in shares)]
        cells.append("; ".join(words))
    return cells
