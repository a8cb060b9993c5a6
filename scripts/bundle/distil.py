"""Has the teacher label the reviews on which the student is least sure. Letters correct it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from spacy.language import Language
from spacy.util import minibatch

from spacy_absa.ml.model import topics_of
from spacy_absa.ml.verdict import Verdict
from spacy_absa.nn.marks import REQUEST, SIDES
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.corpus.records import Label, LabelledText

from .. import ASSETS
from .labelled import UNLABELLED, Lesson, Line, whole_reviews
from .standoff import encode, write_lines

FOLDER = ASSETS / "reviews" / "teacher"
SHARD = 400  # reviews
SHARDS = 4


def _verdicts(nlp: Language, lessons: list[Lesson]) -> Iterator[list[Verdict]]:
    for some in minibatch(lessons, 50):
        docs = [nlp.make_doc(lesson.review.text) for lesson in some]
        yield from aspect_pipe(nlp).judge(docs, [None] * len(docs), [each.asked for each in some])


def _doubt(verdicts: list[Verdict], lesson: Lesson) -> float:
    """For each character, since that is what the teacher costs."""
    doubt = sum(1 - max(verdict.scores.values()) for verdict in verdicts)
    return doubt / (sum(len(line.text.text) for line in lesson.lines) + 100)


def label_reviews(teacher: Language, student: Language) -> None:
    """A shard that is there already is left as it is, so a stopped run goes on."""
    lettered, topics = whole_reviews("letters"), topics_of(aspect_pipe(teacher).model)
    doubts = list(map(_doubt, _verdicts(student, lettered), lettered))
    unsure = [lettered[i] for i in np.argsort(doubts)[::-1][: SHARD * SHARDS]]
    for number, shard in enumerate(minibatch(unsure, SHARD)):
        if not (path := FOLDER / f"{number:02}.tsv.gz").exists():
            lines = [
                [lesson.review.key, *(_encoded(line, verdicts, topics) for line in lesson.lines)]
                for lesson, verdicts in zip(shard, _verdicts(teacher, shard), strict=True)
            ]
            write_lines(path, lines)
            print(f"Wrote {path}.", flush=True)


def _encoded(line: Line, verdicts: list[Verdict], topics: list[str]) -> str:
    def label(verdict: Verdict) -> Label:
        assert verdict.topic_scores is not None
        return Label(
            *(verdict.aspect or verdict.clause),
            verdict.polarity,
            tuple(words for words in verdict.opinions or () if start <= words[0] < words[1] <= end),
            scores=verdict.scores,
            clause=verdict.clause,
            topic=topics[verdict.topic_scores.argmax()],
            topic_scores=dict(zip(topics, verdict.topic_scores.tolist(), strict=True)),
            request=verdict.request,
        ).shifted(-start)

    start, end = line.start, line.start + len(line.text.text)
    own = [f for f in verdicts if f.clause[0] < end and start < f.clause[1]]
    if any(f.clause[0] < start or end < f.clause[1] for f in own):
        return f"{start}-{end} {UNLABELLED}"
    named, unnamed = [label(f) for f in own if f.aspect], [label(f) for f in own if not f.aspect]
    return f"{start}-{end} {encode(LabelledText(line.text.text, named, unnamed=unnamed))}".strip()


def taught() -> list[Lesson]:
    """The teacher's statements, for the sentences in which they bear out the letter."""
    letters = {lesson.review: lesson.lines for lesson in whole_reviews("letters")}
    return [
        replace(lesson, lines=list(map(_corrected, lesson.lines, letters[lesson.review])))
        for lesson in whole_reviews("teacher")
    ]


def _corrected(line: Line, letter: Line) -> Line:
    text, sides = line.text, {side for side in SIDES if letter.marks.get(side)}
    if text.unnamed is None or not letter.marks or not sides <= text.polarities:
        return letter
    if not sides:
        mentions = [replace(a, polarity="neutral", scores=None, opinions=()) for a in text.labels]
        middling = [label for label in text.unnamed if label.polarity == "neutral"]
        return Line(replace(text, labels=mentions, unnamed=middling), letter.marks)
    if text.polarities - {"neutral"} != sides:
        return letter
    complaints = [label for label in text.statements if label.polarity == "negative"]

    def with_gist(label: Label) -> Label:
        """A letter's gist is that of the main complaint, so it is known only if there is one."""
        if complaints != [label]:
            return label
        request = bool(letter.marks.get(REQUEST, label.request))
        return replace(label, gist=letter.gist, request=request)

    labels, unnamed = (list(map(with_gist, own)) for own in (text.labels, text.unnamed))
    return Line(replace(text, labels=labels, unnamed=unnamed), letter.marks)
