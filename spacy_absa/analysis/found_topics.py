"""Proposes topics: groups a sample of statements by meaning, and writes a topics file."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, filterfalse
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ..pipeline.topics import finding_vectors, saved_quotes
from ..text.language import language_of
from .fingerprint import is_multilingual
from .jobs import judge_batches
from .judge import Judge
from .opening import count_once, holds_results, open_results
from .run import Say, to_record
from .schema import Record, is_flagged
from .source import open_source
from .topic_names import Member, Named, name_groups

T = TypeVar("T")

# The model's time for these is most of the command's. A topic of 1% still has 20 statements.
SAMPLE_STATEMENTS = 2000
SAMPLE_REVIEWS = 1000
_MIN_STATEMENTS = 20
_MAX_QUOTE = 300
# Statements first fall into this many small clusters, which then join while they are alike.
_SMALL_CLUSTERS = 120
_MIN_SIMILARITY = 0.7
_MIN_SHARE = 0.004
_MIN_SIZE = 3
_MAX_TOPICS = 30


@dataclass(frozen=True)
class Found:
    topics: list[Named]
    sampled: int
    # How many statements the whole input has. If only some reviews were judged, an estimate.
    total: int

    def as_file(self) -> str:
        """The form that `parse_topics` reads."""
        exact = self.sampled == self.total
        basis = f"{self.sampled:,} statements"
        lines = [
            f"# Topics in {basis}." if exact else f"# Sizes are estimates, from {basis}.",
            "# Rename, join or delete topics as you like. A word after a colon always wins.",
        ]
        for topic in self.topics:
            share = len(topic.members) / self.sampled
            size = f"{'' if exact else 'About '}{round(share * self.total):,} statements"
            complaints = np.mean([each.polarity == "negative" for each in topic.members])
            lines += ["", f"# {size} ({share:.1%}), of which {complaints:.0%} are complaints:"]
            lines += [f'#   "{quote}"' for quote in topic.quotes]
            lines.append(f"{topic.name}: {', '.join(topic.examples)}".rstrip())
        return "\n".join(lines) + "\n"


def find_topics(path: Path, *, say: Say, model: str, seed: int = 0, **reading: Any) -> Found:
    """`path` holds saved results, or reviews, which are opened with the options in `reading`."""
    randomness = random.Random(seed)
    records, scale = _records(path, say, model, randomness, reading)
    sample, count = _sample(_members(records), SAMPLE_STATEMENTS, randomness)
    if count < _MIN_STATEMENTS:
        raise ValueError(
            f"{path} has {count} complaints and praises. Finding topics takes {_MIN_STATEMENTS}."
        )
    foreign = any(member.is_foreign for member in sample)
    vectors = finding_vectors([member.quote for member in sample], foreign)
    groups = _group(vectors, seed)
    least = max(_MIN_SIZE, _MIN_SHARE * len(sample))
    named = name_groups(sample, vectors, groups)
    if not (topics := [topic for topic in named if len(topic.members) >= least]):
        raise ValueError(f"The statements in {path} have too little in common to form topics.")
    return Found(topics[:_MAX_TOPICS], len(sample), round(count * scale))


def _records(
    path: Path, say: Say, model: str, randomness: random.Random, reading: dict[str, Any]
) -> tuple[Iterable[Record], float]:
    """Results, and how many of the input's reviews each of them stands for."""
    if holds_results(path) or path.suffix == ".partial":
        return count_once([open_results(path)]).records, 1
    with open_source(path, **reading) as source:
        for note in (*source.table.notes, *source.notes):
            say(note)
        say(f"Reading {', '.join(repr(column.name) for column in source.columns)}.")
        written = (review for review in source.reviews() if review.text.strip())
        sample, count = _sample(written, SAMPLE_REVIEWS, randomness)
    if not sample:
        return [], 1
    say(f"Judging {len(sample):,} of {count:,} reviews.")
    multilingual = is_multilingual(model)
    records = (to_record(each, language_of(each.text), multilingual) for each in sample)
    return chain.from_iterable(judge_batches(records, Judge(model))), count / len(sample)


def _members(records: Iterable[Record]) -> Iterator[Member]:
    """Complaints and praise. A neutral statement is mostly a mention in passing."""
    for record in filterfalse(is_flagged, records):
        statements: Any = record["statements"]
        for statement, quote in zip(statements, saved_quotes(statements), strict=True):
            if statement["polarity"] != "neutral" and len(quote.text) <= _MAX_QUOTE:
                yield Member(quote, statement["polarity"], statement["topic"], "language" in record)


def _sample(items: Iterable[T], size: int, randomness: random.Random) -> tuple[list[T], int]:
    """An even sample from one pass, and how many items there were."""
    sample: list[T] = []
    count = 0
    for count, item in enumerate(items, 1):
        if count <= size:
            sample.append(item)
        elif (place := randomness.randrange(count)) < size:
            sample[place] = item
    return sample, count


def _group(vectors: np.ndarray, seed: int) -> np.ndarray:
    """A group's number for each vector."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.cluster.vq import kmeans, vq

    different = np.unique(vectors.round(3), axis=0)
    count = min(_SMALL_CLUSTERS, len(different), len(vectors) // _MIN_SIZE)
    starts = np.random.default_rng(seed).choice(different, count, replace=False)
    centres = kmeans(vectors, starts)[0]
    if len(centres) == 1:
        return np.zeros(len(vectors), int)
    tree = linkage(centres, "average", "cosine")
    return fcluster(tree, 1 - _MIN_SIMILARITY, "distance")[vq(vectors, centres)[0]]
