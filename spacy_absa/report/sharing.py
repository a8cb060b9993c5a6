"""The page for sharing. It is made of finished figures, so no review can be taken out of it."""

from typing import Any, NamedTuple

import numpy as np

from ..findings.by_column import ALL
from ..findings.series import Series
from ..findings.subjects import Subject
from ..findings.summary import MIN_SHARED, MIN_SHARED_GROUP
from .overview import Overview
from .stories import percent, tell_standout

_COLUMNS = 5


class Chart(NamedTuple):
    heading: str
    tone: str
    top: str
    # Each period's label, its figure, and its height from 0 to 1.
    columns: list[tuple[str, str, float]]


def is_few(count: int) -> bool:
    return 0 < count < MIN_SHARED


def hides_total(subject: Subject, labels: list[str]) -> bool:
    """Whether its total, less a count that is shown, would give what a few reviews say."""
    counts = [subject.counts[label] for label in labels]
    return any(is_few(subject.total - count) for count in counts if count >= MIN_SHARED)


def shared_figures(overview: Overview) -> dict[str, Any]:
    """What sharing.html shows beside the `overview`. No figure rests on a few reviews."""
    summary, evidence = overview.summary, overview.evidence
    standouts: dict[int, list[Any]] = {group: [] for group in summary.compared}
    for each in evidence.standouts:
        standouts[each.gap.group].append((each.side, *tell_standout(each, summary)))
    topics = [topic for topic in summary.topics if topic.total >= MIN_SHARED]
    label = summary.leads[0]
    specific = sorted((t for t in topics if t.is_specific), key=lambda t: -t.counts[label])
    columns = [summary.everything, *specific[:_COLUMNS]]
    flags = evidence.verdicts.flags([Series(subject, label) for subject in columns], level=0)
    groups = []
    for group in summary.compared:
        own = Overview(evidence, group)
        counts = flags[:, summary.within(group)].sum(1).tolist()
        cells = [_share(n, own.size) for n in counts]
        groups.append((summary.groups.names[group], own, cells, standouts[group], counts[0]))
    groups.sort(key=lambda each: -each[-1] / each[1].size)
    return {
        "topics": [(topic.name, _topic_cells(topic, summary.leads)) for topic in topics],
        "columns": [subject.name for subject in columns[1:]],
        "groups": [each[:-1] for each in groups],
        "all_cells": [_share(n, overview.size) for n in flags.sum(1).tolist()],
        "charts": _charts(overview, flags[0]),
        "least_group": MIN_SHARED_GROUP,
    }


def _share(count: int, size: int) -> str:
    return percent(count, size) if count >= MIN_SHARED else "few"


def _topic_cells(topic: Subject, labels: list[str]) -> list[str]:
    counts = [topic.counts[label] for label in labels]
    total = f"over {max(counts):,}" if hides_total(topic, labels) else f"{topic.total:,}"
    return [total, *("few" if is_few(count) else f"{count:,}" for count in counts)]


def _charts(overview: Overview, flagged: np.ndarray) -> list[Chart]:
    summary = overview.summary
    periods, dated = summary.periods[ALL], summary.days > 0

    def chart(heading: str, tone: str, values: np.ndarray, top: float, form: str) -> Chart:
        kept = dated & ~np.isnan(values)
        of_review, count = periods.of(summary.days[kept]), len(periods.labels)
        sizes = np.bincount(of_review, minlength=count)
        saying = np.bincount(of_review[values[kept] > 0], minlength=count)
        means = np.bincount(of_review, values[kept], count) / np.maximum(sizes, 1)
        columns = [
            (label, format(mean, form), round(mean / top, 2))
            if size >= MIN_SHARED_GROUP and not is_few(count)
            else (label, "few reviews", 0)
            for label, mean, size, count in zip(
                periods.labels, means.tolist(), sizes, saying, strict=True
            )
        ]
        return Chart(heading, tone, format(top, form), columns)

    label = summary.leads[0]
    charts = [chart(f"Reviews with a {label} verdict", label, flagged.astype(float), 1, ".0%")]
    if ratings := summary.ratings:
        charts.insert(0, chart("Average rating", "neutral", ratings.values, ratings.top, ".1f"))
    shown = [sum(figure != "few reviews" for _, figure, _ in each.columns) for each in charts]
    return [each for each, count in zip(charts, shown, strict=True) if count > 1]
