"""Proposes a file's problems and strengths as a topics file, to edit and count again."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from ..analysis.fingerprint import is_multilingual
from ..analysis.jobs import judge_batches
from ..analysis.judge import Judge
from ..analysis.opening import count_once, holds_results, open_results
from ..analysis.run import Say, to_record
from ..analysis.schema import Record
from ..analysis.source import open_source
from ..text.language import language_of
from .problems import Group, find_points
from .wording import counted

T = TypeVar("T")

# Judging these is most of the command's time. A problem of 0.3% still has 15 reviews.
SAMPLE_REVIEWS = 5000
_MOST_COMPLAINTS, _MOST_STRENGTHS = 40, 15


@dataclass(frozen=True)
class Proposal:
    complaints: list[Group]
    strengths: list[Group]
    # How many of the input's reviews each judged one stands for.
    scale: float

    def __len__(self) -> int:
        return len(self.complaints) + len(self.strengths)

    def as_file(self) -> str:
        """The form that `parse_topics` reads.

        A page for sharing shows the topics' names, so a reviewer's words are only ever examples.
        """
        sections = {
            "PROBLEMS": [group for group in self.complaints if not group.point.request],
            "REQUESTS": [group for group in self.complaints if group.point.request],
            "STRENGTHS": self.strengths,
        }
        lines = ["# Rename or delete topics as you like. To join two, put their words on one line."]
        # An example may stand under only one topic.
        taken = {group.public_name for group in self.complaints + self.strengths}
        for heading, groups in sections.items():
            lines += ["", f"# {heading}"] * bool(groups)
            for number, group in enumerate(groups, 1):
                size = counted(round(len(group.point.rows) * self.scale), "review")
                lines += ["", f"# {size}:" if self.scale == 1 else f"# About {size}:"]
                lines += [f'#   "{quote}"' for quote in group.point.quotes]
                name = group.public_name or f"unnamed {heading.lower()[:-1]} {number}"
                own = dict.fromkeys([group.point.name, *group.examples])
                examples = [each for each in own if each not in taken]
                lines.append(f"{name}: {', '.join(examples)}".rstrip())
                taken.update(examples)
        return "\n".join(lines) + "\n"


def propose(records: Iterable[Record], scale: float = 1) -> Proposal:
    complaints, strengths = find_points(records, "negative", "positive")
    return Proposal(complaints[:_MOST_COMPLAINTS], strengths[:_MOST_STRENGTHS], scale)


def propose_topics(path: Path, *, say: Say, model: str, seed: int = 0, **reading: Any) -> Proposal:
    """`path` holds saved results, or reviews, which are opened with the options in `reading`."""
    if not (proposal := propose(*_records(path, say, model, random.Random(seed), reading))):
        raise ValueError(
            f"Too few reviews in {path} say the same thing to form topics. "
            "The built-in topics work for any number."
        )
    return proposal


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
