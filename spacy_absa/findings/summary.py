"""Everything that a report counts, before it is tested and laid out."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from ..analysis.schema import Record
from .by_column import MAX_GROUPS, OTHERS, Groups, read_groups
from .fields import find_days, find_ratings
from .periods import Periods, cut_periods
from .ratings import Ratings
from .reviews import Mention, Reviews, read_reviews
from .scope import Options, named_column
from .selection import confident, not_ignored, withhold_rare_words
from .subjects import NO_TOPIC, Subject, aspect_rows, topic_rows
from .wording import counted, one_line

NEGATIVE, POSITIVE = "negative", "positive"
MAX_LABELS = 12
_CONFIDENCE_STEPS = (0.6, 0.7, 0.8, 0.9)


@dataclass
class Summary:
    reviews: Reviews
    everything: Subject
    topics: list[Subject]
    aspects: list[Subject]
    labels: list[str]
    # The labels that get a ranking, with its heading.
    leads: dict[str, str]
    # The least confidence at each level of the page's filter.
    steps: list[float]
    by: str | None
    groups: Groups
    days: list[date | None]
    periods: Periods
    ratings: Ratings | None
    # What a reader must know before trusting the figures, and what else was decided or left out.
    warnings: list[str]
    notes: list[str]

    @property
    def rows(self) -> list[Subject]:
        return [self.everything, *self.topics, *self.aspects]

    @property
    def main(self) -> list[Subject]:
        """The rows that are ranked: topics, or aspects where the results have none."""
        return [row for row in self.topics if row.name != NO_TOPIC] or self.aspects


def summarise(records: Iterable[Record], options: Options) -> Summary:
    own_topics = options.own_topics()
    reviews = read_reviews(records, own_topics)
    warnings: list[str] = []
    notes: list[str] = []
    by = None if options.by is None else named_column(reviews.columns(), options.by, "by")
    groups = read_groups([None] * len(reviews) if by is None else reviews.column(by))
    days = find_days(reviews, options, warnings, notes)
    ratings = find_ratings(reviews, options, warnings, notes)

    least = options.min_confidence or 0.0
    steps = [least, *(step for step in _CONFIDENCE_STEPS if step > least)]
    statements = _selected(reviews.statements, options, notes)
    for statement in statements:
        statement.level = bisect_right(steps, statement.confidence, 1) - 1
    labels, leads = _labels(statements)
    ignored = {name.casefold() for name in options.ignored()}
    aspects = aspect_rows(statements)
    topics = topic_rows(statements, [n for n in own_topics or () if n.casefold() not in ignored])
    summary = Summary(
        reviews=reviews,
        everything=Subject("anything", "all", statements),
        topics=topics,
        aspects=aspects,
        labels=labels,
        leads=leads,
        steps=steps,
        by=by,
        groups=groups,
        days=days,
        periods=cut_periods(days),
        ratings=ratings,
        warnings=warnings,
        notes=notes,
    )
    notes += _count_notes(summary)
    if foreign := reviews.foreign.total():
        (warnings if foreign > len(reviews) / 100 else notes).append(_foreign_note(reviews))
    return summary


def _selected(statements: list[Mention], options: Options, notes: list[str]) -> list[Mention]:
    if names := options.ignored():
        statements = not_ignored(statements, names, notes)
    if options.min_confidence:
        statements = confident(statements, options.min_confidence, notes)
    if options.no_text:
        withhold_rare_words(statements, notes)
    return statements


def _labels(statements: list[Mention]) -> tuple[list[str], dict[str, str]]:
    found = {each.label for each in statements}
    if len(found) > MAX_LABELS:
        raise ValueError(f"The results have {len(found)} polarities; the limit is {MAX_LABELS}.")
    others = sorted(found - {NEGATIVE, POSITIVE})
    if others in ([], ["neutral"]) or len(others) < len(found):
        return [NEGATIVE, *others, POSITIVE], {NEGATIVE: "Top complaints", POSITIVE: "Top praise"}
    return others, {label: f"Most often {one_line(label)}" for label in others}


def _foreign_note(reviews: Reviews) -> str:
    languages = [f"{one_line(str(code), 8)} {n:,}" for code, n in reviews.foreign.most_common(5)]
    languages += ["others"] * (len(reviews.foreign) > 5)
    return (
        f"The figures leave out {counted(reviews.foreign.total(), 'text')} not in English "
        f"({', '.join(languages)}), since the model reads only English."
    )


def _count_notes(summary: Summary) -> Iterable[str]:
    reviews, statements = summary.reviews, summary.everything.statements
    if reviews.questions:
        yield "The answers in one row count as one review."
    if reviews.blank:
        yield f"The counts leave out {counted(reviews.blank, 'row')} with no text."
    if reviews.broken:
        yield f"The input had {counted(reviews.broken, 'broken row')}; the results name each."
    if summary.groups.distinct > MAX_GROUPS:
        yield (
            f"The column {summary.by!r} has {summary.groups.distinct:,} values. The {MAX_GROUPS} "
            f"with most reviews are compared, and the rest are {OTHERS}."
        )
    if summary.topics:
        if outside := sum(each.topic is None for each in statements):
            yield (
                f"The topics hold {len(statements) - outside:,} of "
                f"{counted(len(statements), 'statement')}. The rest are in the row {NO_TOPIC}."
            )
    elif statements:
        yield (
            "These results have no topics, so the report ranks aspects. For topics, analyze the "
            "reviews again with the bundled model, or give your own with `topics`."
        )
