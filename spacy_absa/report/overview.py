"""The first answers, for the forms of the report that run no script. web/fix.js ranks alike."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..findings.by_column import ALL
from ..findings.changes import Change
from ..findings.costs import Cost
from ..findings.evidence import Evidence
from ..findings.subjects import NEGATIVE, POSITIVE, Subject
from ..findings.summary import MIN_SHARED
from ..findings.wording import counted, one_line
from .stories import Story, tell_change

TOP = 5
# One review's word is no top complaint.
MIN_TOP = 2
_QUOTE = 160


class Line(NamedTuple):
    subject: Subject
    reviews: int
    cost: Cost | None
    trend: str
    quote: str


class Ranking(NamedTuple):
    heading: str
    label: str
    # The most reviewed first.
    lines: list[Line]
    # Set where there are too few reviews for specific points.
    remark: str = ""


class News(NamedTuple):
    # -1 for bad and 1 for good.
    side: int
    title: str
    story: Story
    drivers: list[str]


@dataclass
class Overview:
    evidence: Evidence
    group: int = ALL

    def __post_init__(self) -> None:
        self.summary = self.evidence.summary
        self._within = self.summary.within(self.group)
        self.size = int(self._within.sum())
        self.least = MIN_SHARED if self.summary.for_sharing else MIN_TOP
        self.changes = [each for each in self.evidence.changes(self.group) if each.news]

    @property
    def totals(self) -> str:
        ratings, totals = self.summary.ratings, counted(self.size, "review")
        stars = ratings.values[ratings.rated & self._within] if ratings else ()
        if ratings and len(stars) >= self.least:
            totals += f", rated {sum(stars) / len(stars):.1f} of {ratings.top:g}"
        return totals

    def rankings(self) -> list[Ranking]:
        if NEGATIVE not in self.summary.leads:
            return [
                Ranking(
                    f"Most often {one_line(label)}", label, self._top(self.summary.broad, label)
                )
                for label in self.summary.leads
            ]
        requests = self._top(self._points("request"), NEGATIVE)
        return [
            self._ranking("What to fix first", "problem", NEGATIVE),
            *([Ranking("Requests", NEGATIVE, requests)] if requests else []),
            self._ranking("What people like", "strength", POSITIVE),
        ]

    def news(self) -> list[News]:
        found = []
        for change in self.changes:
            story = tell_change(change, self.summary)
            title = story.title
            if change.group != self.group:
                title = f"{title} ({self.summary.groups.names[change.group]})"
            least = self.least * self.summary.for_sharing
            drivers = [subject.name for subject in change.drivers if subject.total >= least]
            found.append(News(change.news, title, story, drivers))
        return found

    def line(self, subject: Subject, label: str) -> Line:
        own = [s for s in subject.statements if s.label == label and s.review in self._members]
        quote = ""
        if own and not self.summary.for_sharing:
            best = max(own, key=lambda each: (each.merit, self.summary.days[each.review]))
            quote = self.summary.reviews.quote(best)
        cost = self.evidence.costs(self.group).get(subject) if label == NEGATIVE else None
        change = next((each for each in self.changes if self._about(each, subject, label)), None)
        story = change and tell_change(change, self.summary)
        trend = f"{story.trend} {story.when}" if story else ""
        return Line(subject, len({each.review for each in own}), cost, trend, quote)

    def _about(self, change: Change, subject: Subject, label: str) -> bool:
        return change.group == self.group and change.series == (subject, label)

    def _points(self, kind: str) -> list[Subject]:
        return [each for each in self.summary.points if each.kind == kind]

    def _ranking(self, heading: str, kind: str, label: str) -> Ranking:
        if lines := self._top(self._points(kind), label):
            return Ranking(heading, label, lines)
        if not (lines := self._top(self.summary.broad, label)):
            once = [s.name for s in self.summary.broad if s.is_specific and s.counts[label]]
            named = once and not self.summary.for_sharing
            return Ranking(
                heading, label, [], f"Said once: {', '.join(once[:TOP])}." if named else ""
            )
        shown = "topics" if self.summary.topics else "aspects"
        remark = f"Too few reviews to find specific {kind}s, so these are {shown}."
        return Ranking(heading, label, lines, remark)

    def _top(self, subjects: list[Subject], label: str) -> list[Line]:
        counts = {
            subject: len({s.review for s in subject.statements if s.label == label} & self._members)
            for subject in subjects
            if subject.is_specific and subject.counts[label] >= self.least
        }
        ranked = sorted((s for s in counts if counts[s] >= self.least), key=lambda s: -counts[s])
        costs = self.evidence.costs(self.group) if label == NEGATIVE else {}
        clear = [subject for subject in ranked if subject in costs and costs[subject].high < 0]
        # The costliest is shown, however few reviews it has.
        costliest = sorted(clear, key=lambda subject: costs[subject].on_average)[:1]
        lines = [self.line(subject, label) for subject in dict.fromkeys(ranked[:TOP] + costliest)]
        return [line._replace(quote=one_line(line.quote, _QUOTE)) for line in lines]

    @cached_property
    def _members(self) -> set[int]:
        return set(self._within.nonzero()[0].tolist())


def cost_text(cost: Cost | None) -> str:
    return "" if cost is None else f"{cost.difference:+.1f}" if cost.high < 0 else "unclear"
