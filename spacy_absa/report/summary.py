"""Everything that a report says, before it is laid out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date as Date
from typing import Any

from .columns import MAX_GROUPS, OTHERS, Groups, date_columns, read_groups
from .dates import Dates, read_dates
from .options import Options, named_column
from .periods import Periods, cut_periods
from .rows import Row, gather_rows
from .saved import Saved, gather, one_line
from .topics import Topic, TopicMatcher

NEGATIVE, POSITIVE = "negative", "positive"
MAX_LABELS = 12


@dataclass
class Summary:
    saved: Saved
    rows: list[Row]
    labels: list[str]
    # The labels that get a ranking, with its heading.
    leads: dict[str, str]
    by: str | None
    groups: Groups
    days: list[Date | None]
    periods: Periods
    # What a reader must know before trusting the figures, and what else was decided or left out.
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def summarise(records: Iterable[Mapping[str, Any]], options: Options) -> Summary:
    saved = gather(records)
    by = None if options.by is None else named_column(saved.columns(), options.by, "by")
    topics = None
    if own := options.own_topics():
        from ..ml.phrases import phrase_vectors

        topics = TopicMatcher([Topic(n, [n, *words]) for n, words in own.items()], phrase_vectors)
    groups = read_groups([None] * len(saved.texts) if by is None else saved.column(by))
    date, dates = _dates(saved, options.date, options.day_first)
    labels, leads = _labels(saved)
    rows = gather_rows(saved.mentions, topics)
    summary = Summary(saved, rows, labels, leads, by, groups, dates.days, cut_periods(dates.days))
    if date is not None:
        _note_dates(summary, date, dates)
    _note_counts(summary)
    return summary


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _dates(saved: Saved, name: str | None, day_first: bool | None) -> tuple[str | None, Dates]:
    if name is not None:
        name = named_column(saved.columns(), name, "date")
        dates = read_dates(saved.column(name), day_first)
        if any(dates.days):
            return name, dates
        found = f"values such as {one_line(dates.unread[0])!r}" if dates.unread else "only blanks"
        raise ValueError(f"`date`: the column {name!r} holds no dates with a year, but {found}.")
    for name in date_columns(saved.columns()):
        dates = read_dates(saved.column(name), day_first)
        if sum(map(bool, dates.days)) > len(dates.unread):
            return name, dates
    return None, Dates([None] * len(saved.texts), [], None)


def _labels(saved: Saved) -> tuple[list[str], dict[str, str]]:
    found = {mention.label for mention in saved.mentions}
    if len(found) > MAX_LABELS:
        raise ValueError(f"The results have {len(found)} polarities; the limit is {MAX_LABELS}.")
    others = sorted(found - {NEGATIVE, POSITIVE})
    if others in ([], ["neutral"]) or len(others) < len(found):
        return [NEGATIVE, *others, POSITIVE], {NEGATIVE: "Top complaints", POSITIVE: "Top praise"}
    return others, {label: f"Most often {one_line(label)}" for label in others}


def _note_dates(summary: Summary, name: str, dates: Dates) -> None:
    summary.notes.append(f"Dates are from the column {one_line(name)!r}.")
    if dates.doubt:
        summary.warnings.append(dates.doubt)
    if undated := dates.days.count(None):
        example = f", such as {one_line(dates.unread[0])!r}" if dates.unread else ""
        many = undated > len(dates.days) / 10
        (summary.warnings if many else summary.notes).append(
            f"Trends leave out {counted(undated, 'review')} with no readable date{example}."
        )


def _note_counts(summary: Summary) -> None:
    saved, notes = summary.saved, summary.notes
    if saved.blank:
        notes.append(f"The counts leave out {counted(saved.blank, 'row')} with no text.")
    if saved.broken:
        notes.append(f"The input had {counted(saved.broken, 'broken row')}; the results name each.")
    if summary.groups.distinct > MAX_GROUPS:
        notes.append(
            f"The column {summary.by!r} has {summary.groups.distinct:,} values. The {MAX_GROUPS} "
            f"with most reviews are compared, and the rest are {OTHERS}."
        )
    if any(row.is_topic for row in summary.rows):
        inside = sum(len(row.mentions) for row in summary.rows if row.is_topic)
        notes.append(
            f"The topics hold {inside:,} of {counted(len(saved.mentions), 'mention')}. "
            "An aspect that fits no topic has a row of its own."
        )
