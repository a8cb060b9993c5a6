"""Makes passages to learn from: spliced, under a survey's heading, or from other label sets."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy_absa.ml.passages import HEADINGS
from spacy_absa.nn.marks import SIDES
from spacy_absa.training.corpus.records import LabelledText

from ..joins import joined
from . import sources
from .labelled import Lesson, Line, allowed, alone, unmarked
from .reviews import learnable

# In pieces. Longer passages cost more in attention, and the nearest sentences help most.
PASSAGE = 96
SPLICED_SHARE = 0.6
STRANGER_SHARE = 0.25
JOINS_PER_TEXT = 0.15
_DECLINES = re.compile(r"\W*(no|n/?a|zero|haven|have not|can.?t|i |still)", re.IGNORECASE)


def spliced(lessons: list[Lesson], rng: random.Random) -> list[Lesson]:
    """Most single sentences get unrelated neighbours, whose tone they must learn not to take."""
    lines = [line for lesson in lessons if not lesson.asked for line in lesson.lines]
    rng.shuffle(lines)
    result, together = [lesson for lesson in lessons if lesson.asked], len(lines) * SPLICED_SHARE
    while lines:
        count = min(rng.randint(2, 5), len(lines)) if len(lines) <= together else 1
        result.append(Lesson([lines.pop() for _ in range(count)]))
    return result


def with_strangers(reviews: list[Lesson], rng: random.Random) -> list[Lesson]:
    """Some reviews swap a sentence, so that a fact does not simply take its review's tone."""
    reviews = [replace(lesson, lines=list(lesson.lines)) for lesson in reviews]
    long = [lesson.lines for lesson in reviews if len(lesson.lines) > 2 and not lesson.asked]
    chosen = rng.sample(long, int(len(long) * STRANGER_SHARE))
    for first, second in zip(chosen[::2], chosen[1::2], strict=False):
        i, j = rng.randrange(len(first)), rng.randrange(len(second))
        first[i], second[j] = second[j], first[i]
    return reviews


def under_headings(texts: list[LabelledText], count: int, rng: random.Random) -> list[Lesson]:
    """A clear verdict keeps its side under either heading. A bare aspect takes the heading's."""
    clear = [
        text
        for text in texts
        if len(text.text) < 90
        and text.statements
        and all(label.opinions and label.polarity != "neutral" for label in text.statements)
    ]
    lessons = []
    for text in rng.sample(clear, count):
        other = "positive" if text.statements[0].polarity == "negative" else "negative"
        lessons += alone([text], other if rng.random() < 0.7 else text.statements[0].polarity)
    named = [(text.text[a.start : a.end], a) for text in texts for a in text.labels]
    for name, label in rng.sample(named, count // 2):
        side, opening = rng.choice(list(HEADINGS)), rng.choice(("", "", "The "))
        words = opening + (name if opening or rng.random() < 0.4 else name.capitalize())
        places = {"start": len(opening), "end": len(words), "clause": (0, len(words))}
        bare = replace(label, **places, polarity=side, opinions=(), request=None, gist=None)  # type: ignore[arg-type]
        lessons += alone([LabelledText(words + rng.choice(("", ".")), [bare], unnamed=[])], side)
    return lessons


def against_headings(
    reviews: list[Lesson], count: int, rng: random.Random, opposed: float = 0.4
) -> list[Lesson]:
    """Short lettered sentences of one side, of which a share is under the `opposed` heading."""
    lessons: list[Lesson] = []
    for side, other in (SIDES, SIDES[::-1]):
        lines = [
            line
            for review in reviews
            for line in review.lines * (not review.asked)
            if line.marks.get(side, 0) > line.marks.get(other, 0)
            and 3 <= len(line.text.text.split()) <= 16
        ]
        headings = rng.choices((other, side), (opposed, 1 - opposed), k=count // 2)
        lessons += map(Lesson, ([line] for line in rng.sample(lines, count // 2)), headings)
    return lessons


def pros_and_cons(count: int, rng: random.Random) -> list[Lesson]:
    """What reviewers typed under a heading mostly takes its side."""
    answers = [r for r in learnable() if r.trade == "pros-and-cons" and not _DECLINES.match(r.text)]
    return [
        Lesson([Line(unmarked(answer.text), {str(answer.asked): 0.97})], answer.asked)
        for answer in rng.sample(answers, count)
    ]


def joins(sets: Iterable[list[LabelledText]], rng: random.Random) -> Iterator[LabelledText]:
    for texts in sets:
        yield from joined(texts, round(len(texts) * JOINS_PER_TEXT), rng)


def aspects_alone(counts: dict[str, int], rng: random.Random) -> list[LabelledText]:
    """Samples of the sets that mark aspects, and no other verdicts."""
    by_trade = [[t for t in allowed(texts) if t.labels] for texts in sources.written().values()]
    sets = {
        "written": [text for texts in by_trade for text in texts],
        "joins": list(joins(by_trade, rng)),
        "mams": allowed(sources.mams()),
    }
    return [text for name, count in counts.items() for text in rng.sample(sets[name], count)]
