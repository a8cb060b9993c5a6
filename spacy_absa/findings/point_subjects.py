"""Makes subjects of the problems and strengths that problems.py finds."""

from collections import Counter
from collections.abc import Iterable

from ..analysis.schema import Record
from .problems import find_points
from .quotes import reward_typical
from .reviews import Mention, Reviews
from .subjects import NEGATIVE, POSITIVE, Kind, Subject, aspects_of, by_size
from .wording import one_line

REST = "Other complaints"
_SIDES = NEGATIVE, POSITIVE


def read_points(records: Iterable[Record], reviews: Reviews) -> dict[Subject, str | None]:
    """Each problem, request and strength, with the name that may be shared if it has one."""
    points = {}
    for polarity, groups in zip(_SIDES, find_points(records, *_SIDES), strict=True):
        for group in groups:
            members = [
                reviews.statements[reviews.first_statement[record] + statement]
                for record, statement in group.members.tolist()
                if record in reviews.first_statement
            ]
            reward_typical(members)
            complaint: Kind = "request" if group.point.request else "problem"
            kind: Kind = complaint if polarity == NEGATIVE else "strength"
            points[Subject(one_line(group.point.name), kind, members)] = group.public_name
    return points


def point_subjects(
    points: dict[Subject, str | None], statements: list[Mention], public: bool
) -> list[Subject]:
    """What is left of `points` among `statements`: problems, requests, the rest, and strengths.

    With `public`, they go by names that no reviewer wrote.
    """
    places = {id(each): place for place, each in enumerate(statements)}
    left: dict[Subject, list[Mention]] = {}
    for point in points:
        if kept := [places.pop(id(each)) for each in point.statements if id(each) in places]:
            left[point] = [statements[place] for place in sorted(kept)]
    subjects, taken = [], Counter[tuple[str, str]]()
    for point, own in left.items():
        topic = Counter(each.topic for each in own).most_common(1)[0][0]
        topic = topic and one_line(topic, 200)
        unnamed = f"unnamed {point.kind}" + (f" under {topic}" if topic else "")
        name = one_line(points[point] or unnamed) if public else point.name
        # The page's address names a subject.
        taken[key := (point.kind, name)] += 1
        name += f" ({taken[key]})" * (taken[key] > 1)
        subjects.append(Subject(name, point.kind, own, aspects_of(own), topic))
    rest = [statements[place] for place in places.values() if statements[place].label == NEGATIVE]
    if rest and any(each.kind != "strength" for each in subjects):
        subjects.append(Subject(REST, "rest", rest, aspects_of(rest)))
    order = ["problem", "request", "rest", "strength"]
    return sorted(by_size(subjects), key=lambda subject: order.index(subject.kind))
