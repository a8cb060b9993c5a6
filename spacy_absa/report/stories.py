"""Changes and standouts in words, for every form of the report."""

from datetime import date
from typing import NamedTuple

from ..findings.changes import Change
from ..findings.periods import day_name
from ..findings.series import Measure
from ..findings.standouts import Standout
from ..findings.subjects import NEGATIVE, POSITIVE
from ..findings.summary import Summary
from ..findings.wording import as_words

_NOUNS = {NEGATIVE: "Complaints", POSITIVE: "Praise"}
# A complaint is new if it was this much rarer before.
_NEW = 20


class Story(NamedTuple):
    """Such as: Stars, down, from 3.7 to 2.5 stars since Mar 2025."""

    title: str
    trend: str
    before: str
    now: str
    unit: str
    when: str
    # Why it is no real change, if it is none.
    caveat: str
    # What comes before the names of its drivers.
    led: str

    def __str__(self) -> str:
        return f"from {self.before} to {self.now} {self.unit} {self.when}{self.caveat}"


def tell_change(change: Change, summary: Summary) -> Story:
    shift, (subject, label) = change.shift, change.series
    if subject.kind == "all":
        titles = {"rating": _stars(summary).capitalize(), "volume": "Number of reviews"}
        title = titles.get(change.measure) or _noun(label)
    elif subject.kind in ("topic", "aspect"):
        title = f"{_noun(label)} about {subject.name}"
    else:
        title = subject.name
    if shift.end:
        trend = "spike" if change.rose else "dip"
    elif subject.kind != "all" and shift.now > _NEW * shift.before:
        trend = "new"
    else:
        trend = "up" if change.rose else "down"
    periods = summary.periods[change.group]
    unit = {"share": "of reviews", "rating": _stars(summary), "volume": f"reviews a {periods.unit}"}
    caveats = {
        "length": f", but mostly as reviews grew {'longer' if change.rose else 'shorter'}",
        "mix": f", but mostly from a shift in which {as_words(summary.by or '')} they come from",
        "chance": ", which may be chance",
    }
    before, now = (_figure(value, change.measure) for value in (shift.before, shift.now))
    caveat = caveats.get(shift.cause or "", "")
    led = "Led by" if change.news < 0 else "Fewer complaints of"
    when = _when(change, summary)
    return Story(title, trend, before, now, unit[change.measure], when, caveat, led)


def tell_standout(standout: Standout, summary: Summary) -> tuple[str, str, str, str]:
    """What it is about, the group's figure, that of all the others, and their unit."""
    (subject, label), gap = standout.series, standout.gap
    title, unit = subject.name, "of mentions" if gap.among_mentions else "of reviews"
    if standout.measure == "rating":
        title, unit = _stars(summary).capitalize(), ""
    elif subject.kind == "all":
        title = _noun(label)
    return (
        title,
        _figure(gap.inside, standout.measure),
        _figure(gap.outside, standout.measure),
        unit,
    )


def percent(count: float, total: float = 1) -> str:
    """Only none is 0%, and only all is 100%. wording.js has the same."""
    share = 100 * count / (total or 1)
    if 0 < share < 1:
        return f"{float(f'{share:.1g}'):g}%"
    return f"{min(int(share + 0.5), 99 if share < 100 else 100)}%"


def _stars(summary: Summary) -> str:
    return "stars" if summary.ratings and summary.ratings.top == 5 else "rating points"


def _noun(label: str | None) -> str:
    return _NOUNS.get(label or "", f"“{label}”")


def _figure(value: float, measure: Measure) -> str:
    if measure == "share":
        return percent(value)
    return f"{value:,.0f}" if measure == "volume" and value >= 10 else f"{value:.1f}"


def _when(change: Change, summary: Summary) -> str:
    periods, start, end = summary.periods[change.group], change.shift.start, change.shift.end
    edges, (first, last) = periods.edges.tolist(), change.span
    whole = (start in edges or start <= first) and (end is None or end in edges)
    if whole and periods.unit not in ("day", "week"):
        one, other = (periods.labels[each] for each in periods.of([start, (end or last + 1) - 1]))
        if end is None:
            return f"since {one.removesuffix(' and later')}"
        return f"in {one}" if one == other else f"between {one} and {other}"
    one, other = (day_name(date.fromordinal(day)) for day in (start, (end or last + 1) - 1))
    if end is None:
        return f"since {one}"
    return f"on {one}" if one == other else f"between {one} and {other}"
