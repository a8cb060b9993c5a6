"""Where each group of a summary is judged worse or better than all the others."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from .by_column import BLANK, OTHERS
from .group_gaps import Gap, find_higher_shares, find_rating_gaps, find_weak_points
from .series import MOST, Measure, Series, Verdicts
from .subjects import NEGATIVE, POSITIVE


class Standout(NamedTuple):
    measure: Measure
    series: Series
    gap: Gap

    @property
    def side(self) -> str | None:
        """The label that the group has more of."""
        if self.measure == "rating":
            return POSITIVE if self.gap.inside > self.gap.outside else NEGATIVE
        return self.series.label


def find_standouts(verdicts: Verdicts, level: int) -> list[Standout]:
    """The surest first, at a `level` of the confidence filter."""
    first: dict[tuple[int, Series, str | None], Standout] = {}
    for each in _candidates(verdicts, level):
        if verdicts.summary.groups.names[each.gap.group] not in (BLANK, OTHERS):
            # The stars say what the overall shares would.
            series = verdicts.whole if each.series in verdicts.overall else each.series
            first.setdefault((each.gap.group, series, each.side), each)
    found = sorted(first.values(), key=lambda each: each.gap.p)
    return [each for each in found if not any(_repeats(each, other) for other in found)]


def _candidates(verdicts: Verdicts, level: int) -> Iterator[Standout]:
    summary, lengths = verdicts.summary, verdicts.lengths
    groups, flags = summary.groups.of_review, partial(verdicts.flags, level=level)
    if ratings := summary.ratings:
        top = ratings.top
        for gap in find_rating_gaps(ratings.values[ratings.rated] / top, groups[ratings.rated]):
            in_stars = gap._replace(inside=gap.inside * top, outside=gap.outside * top)
            yield Standout("rating", verdicts.whole, in_stars)
    for gap in find_higher_shares(flags(verdicts.overall), groups, lengths):
        yield Standout("share", verdicts.overall[gap.series], gap)
    complaints = [series for series in verdicts.tested if series.label == NEGATIVE]
    praise = flags([verdicts.opposite(series.subject) for series in complaints])
    for gap in find_weak_points(flags(complaints), praise, groups, lengths):
        yield Standout("share", complaints[gap.series], gap)
    mentions = flags([Series(subject, None) for subject in verdicts.broad])
    for label in summary.leads:
        series = [Series(subject, label) for subject in verdicts.broad]
        for gap in find_higher_shares(flags(series), groups, lengths, mentions):
            yield Standout("share", series[gap.series], gap)


def _repeats(standout: Standout, other: Standout) -> bool:
    """Whether `standout` is a topic's, and one of its problems accounts for most of it."""
    topic, one, two = standout.series.subject, standout.gap, other.gap
    return (
        (one.group, one.among_mentions) == (two.group, two.among_mentions)
        and (topic.kind, standout.side) == ("topic", NEGATIVE)
        and other.series.subject.topic == topic.name
        and two.inside - two.outside >= MOST * (one.inside - one.outside)
    )
