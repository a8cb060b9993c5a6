"""Everything that a report counts, before it is tested and laid out."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..analysis.schema import Record
from .by_column import ALL, MAX_GROUPS, OTHERS, Groups, read_groups
from .fields import find_days, find_ratings
from .periods import Periods, cut_periods
from .point_subjects import point_subjects, read_points
from .quotes import score_quotes
from .ratings import Ratings
from .reviews import Mention, Reviews, read_reviews
from .scope import Scope, named_column
from .selection import confident, not_ignored
from .subjects import NEGATIVE, NO_TOPIC, POSITIVE, Subject, aspect_subjects, topic_subjects
from .wording import Remarks, counted, one_line

MAX_LABELS = 12
# For sharing, smaller groups are pooled, and no figure rests on fewer reviews than the second.
MIN_SHARED_GROUP, MIN_SHARED = 10, 5
_CONFIDENCE_STEPS = (0.6, 0.7, 0.8, 0.9)


@dataclass
class Summary:
    reviews: Reviews
    everything: Subject
    # Problems, requests, the rest of the complaints, and strengths.
    points: list[Subject]
    topics: list[Subject]
    aspects: list[Subject]
    labels: list[str]
    # The labels that get a ranking.
    leads: list[str]
    # The least confidence at each level of the page's filter.
    steps: list[float]
    by: str | None
    groups: Groups
    # Each review's day, as an ordinal, or 0.
    days: np.ndarray
    ratings: Ratings | None
    for_sharing: bool
    remarks: Remarks

    @cached_property
    def subjects(self) -> list[Subject]:
        return [self.everything, *self.points, *self.topics, *self.aspects]

    @cached_property
    def broad(self) -> list[Subject]:
        """What every statement is sorted into: topics, or aspects where the results have none."""
        return self.topics or self.aspects

    @cached_property
    def compared(self) -> range:
        """The groups, if there are several."""
        return range(len(self.groups.names) if len(self.groups.names) > 1 else 0)

    @cached_property
    def periods(self) -> dict[int, Periods]:
        """For all reviews and for each group, since each has its own span."""
        dated = self.days > 0
        return {g: cut_periods(self.days[dated & self.within(g)]) for g in (ALL, *self.compared)}

    def within(self, group: int) -> np.ndarray:
        return (self.groups.of_review == group) | (group == ALL)


def summarise(records: Iterable[Record], scope: Scope) -> Summary:
    """Count the `records` of a run, as `scope` says."""
    # They are read again for their points. `Results` gives ones that need not be held for that.
    records = list(records) if isinstance(records, Iterator) else records
    own_topics, remarks, sharing = scope.own_topics(), Remarks(), bool(scope.no_text)
    reviews = read_reviews(records, own_topics)
    by = None if scope.by is None else named_column(reviews.columns(), scope.by, "by")
    values = [None] * len(reviews) if by is None else reviews.column(by)
    groups = read_groups(values, MIN_SHARED_GROUP if sharing else 1)
    days = [day.toordinal() if day else 0 for day in find_days(reviews, scope, remarks)]
    ratings = find_ratings(reviews, scope, remarks)
    points = read_points(records, reviews)
    score_quotes(reviews.statements, ratings)

    statements = reviews.statements
    if names := scope.ignored():
        statements = not_ignored(statements, list(points), names, remarks)
        # A point that is mostly about something ignored would still bear its name.
        kept = set(map(id, statements))
        for point in list(points):
            if 2 * sum(id(each) in kept for each in point.statements) < len(point.statements):
                del points[point]
    if least := scope.min_confidence or 0.0:
        statements = confident(statements, least, remarks)
    steps = [least, *(step for step in _CONFIDENCE_STEPS if step > least)]
    for statement in statements:
        statement.level = bisect_right(steps, statement.confidence, 1) - 1
    labels, leads = _labels(statements)
    ignored = {name.casefold() for name in scope.ignored()}
    aspects = aspect_subjects(statements)
    listed = [name for name in own_topics or () if name.casefold() not in ignored]
    summary = Summary(
        reviews=reviews,
        everything=Subject("anything", "all", statements),
        points=point_subjects(points, statements, sharing),
        topics=topic_subjects(statements, listed),
        aspects=[] if sharing else aspects,
        labels=labels,
        leads=leads,
        steps=steps,
        by=by,
        groups=groups,
        days=np.array(days),
        ratings=ratings,
        for_sharing=sharing,
        remarks=remarks,
    )
    remarks.notes += _count_notes(summary)
    if foreign := reviews.foreign.total():
        remarks.add(_foreign_note(reviews), grave=foreign > len(reviews) / 100)
    return summary


def _labels(statements: list[Mention]) -> tuple[list[str], list[str]]:
    found = {each.label for each in statements}
    if len(found) > MAX_LABELS:
        raise ValueError(f"The results have {len(found)} polarities; the limit is {MAX_LABELS}.")
    others = sorted(found - {NEGATIVE, POSITIVE})
    if others in ([], ["neutral"]) or len(others) < len(found):
        return [NEGATIVE, *others, POSITIVE], [NEGATIVE, POSITIVE]
    return others, others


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
    if summary.by is not None and OTHERS in summary.groups.names:
        rule = f"those with {MIN_SHARED_GROUP} reviews or more, up to " * summary.for_sharing
        yield (
            f"The column {summary.by!r} has {counted(summary.groups.distinct, 'value')}. "
            f"The report compares {rule}the {MAX_GROUPS} largest, and pools the rest as {OTHERS}."
        )
    if summary.topics:
        if outside := sum(each.topic is None for each in statements):
            yield (
                f"The topics hold {len(statements) - outside:,} of "
                f"{counted(len(statements), 'statement')}. The rest are under {NO_TOPIC}."
            )
    elif statements:
        instead = "" if summary.for_sharing else ", so the report shows aspects"
        yield (
            f"These results have no topics{instead}. For topics, analyze the reviews again with "
            "the bundled model, or give your own with `topics`."
        )
