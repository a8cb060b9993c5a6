"""Gathers mentions into the rows of the summary table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..text.spellings import spelling_keys, usual_spelling
from .saved import Mention
from .statistics import rank_score
from .topics import TopicMatcher

# The reviews that say something, each with the highest confidence level at which it does.
Reviews = dict[int, int]


def reviews_of(mentions: Iterable[Mention]) -> Reviews:
    reviews: Reviews = {}
    for mention in mentions:
        reviews[mention.review] = max(mention.level, reviews.get(mention.review, 0))
    return reviews


@dataclass
class Row:
    """An aspect in all its spellings, or a topic. A review counts once for each label it gives."""

    name: str
    mentions: list[Mention]
    # An aspect's other spellings, or a topic's aspects, the commonest first.
    includes: list[str]
    is_topic: bool = False
    by_label: dict[str, list[Mention]] = field(init=False)
    verdicts: dict[str, Reviews] = field(init=False)
    total: int = field(init=False)

    def __post_init__(self) -> None:
        self.by_label = {}
        for mention in self.mentions:
            self.by_label.setdefault(mention.label, []).append(mention)
        self.verdicts = {label: reviews_of(found) for label, found in self.by_label.items()}
        self.total = len({mention.review for mention in self.mentions})

    def count(self, label: str) -> int:
        return len(self.verdicts.get(label, ()))

    def score(self, label: str) -> float:
        return rank_score(self.count(label), self.total)


def gather_rows(mentions: Sequence[Mention], topics: TopicMatcher | None) -> list[Row]:
    """The most reviewed first. An aspect that fits no topic keeps a row of its own."""
    keys = spelling_keys({mention.name for mention in mentions})
    by_key = defaultdict(list)
    for mention in mentions:
        by_key[keys[mention.name]].append(mention)
    rows = _by_size(map(_aspect_row, by_key.values()))
    if not topics:
        return rows
    members: dict[str | None, list[Row]] = defaultdict(list)
    for row, topic in zip(rows, topics.match([row.name for row in rows]), strict=True):
        members[topic].append(row)
    gathered = [_topic_row(topic.name, members[topic.name]) for topic in topics.topics]
    return _by_size(gathered + members[None])


def _by_size(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (-row.total, row.name))


def _aspect_row(mentions: list[Mention]) -> Row:
    spellings = Counter(mention.name for mention in mentions)
    name = usual_spelling(spellings)
    others = dict.fromkeys(spelling.lower() for spelling, _ in spellings.most_common())
    return Row(name, mentions, [other for other in others if other != name.lower()])


def _topic_row(name: str, members: list[Row]) -> Row:
    mentions = [mention for member in members for mention in member.mentions]
    return Row(name, mentions, [member.name for member in members], is_topic=True)


def ranked(rows: Iterable[Row], label: str) -> list[Row]:
    return sorted((row for row in rows if row.count(label)), key=lambda row: -row.score(label))
