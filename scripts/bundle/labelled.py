"""The labels in assets/, joined to their texts, and the filter that keeps scoring text out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from spacy_absa.ml.passages import HEADINGS
from spacy_absa.nn.marks import REQUEST, VAGUE
from spacy_absa.training.corpus.records import LabelledText
from spacy_absa.training.corpus.split import text_key

from .. import ASSETS
from .pool import real_sentences
from .reviews import Review, held_out, learnable, text_hash
from .scoring_sets import scoring_keys
from .standoff import decode, read_lines, to_gist

DEV_SHARE = 0.05
UNLABELLED = "?"
# Whether each letter's sentence holds a complaint, and whether it holds praise.
LETTERS = {"c": (1, 0), "r": (1, 0), "p": (0, 1), "b": (1, 1), "n": (0, 0)}


@dataclass
class Line:
    """A sentence to learn from. One with only a letter has `marks`, and no statements."""

    text: LabelledText
    marks: dict[str, float] = field(default_factory=dict)
    gist: str | None = None  # of its complaint, where no statement carries it
    start: int = 0  # in its review
    meaning: bytes | None = None  # the gist's vector


@dataclass
class Lesson:
    """Sentences that are read together."""

    lines: list[Line]
    asked: str | None = None
    review: Review | None = None


def alone(texts: Iterable[LabelledText], asked: str | None = None) -> list[Lesson]:
    return [Lesson([Line(text)], asked) for text in texts]


def unmarked(text: str) -> LabelledText:
    return LabelledText(text, [], complete=False)


def whole_reviews(folder: str) -> list[Lesson]:
    """Those of a folder in assets/reviews, with every sentence, also any that is also scored."""
    reviews = {r.key: r for r in (held_out(folder) if folder in ("dev", "test") else learnable())}
    lines = _lines(ASSETS.glob(f"reviews/{folder}/*.tsv*"))
    _say_what_lacks(sum(key not in reviews for key, *_ in lines), len(lines))
    return [
        Lesson([_line(review.text, own) for own in sentences], review.asked, review)
        for key, *sentences in lines
        if (review := reviews.get(key))
    ]


def _line(review: str, labels: str) -> Line:
    place, _, labels = labels.partition(" ")
    start, end = map(int, place.split("-"))
    text, (letter, _, gist) = review[start:end], labels.partition(" ")
    if letter == UNLABELLED:
        return Line(unmarked(text), start=start)
    if letter not in LETTERS:
        return Line(decode(text, labels), start=start)
    marks = dict(zip(("negative", "positive"), map(float, LETTERS[letter]), strict=True))
    if letter in "cr":
        marks[REQUEST] = float(letter == "r")
        marks |= {VAGUE: float(not to_gist(gist))} if gist else {}
    return Line(unmarked(text), marks, to_gist(gist), start)


def single_sentences(dev: bool = False) -> list[LabelledText]:
    """Real sentences that were labelled without their reviews."""
    lines, pool = _lines(ASSETS.glob("sentences/*.tsv")), real_sentences()
    _say_what_lacks(sum(key not in pool for key, _ in lines), len(lines))
    texts = [decode(pool[key].text, labels) for key, labels in lines if key in pool]
    return [text for text in texts if is_dev(text) == dev]


def written_statements(folder: str = "statements") -> list[Lesson]:
    """A line that starts with a heading is a survey's answer."""
    lessons = []
    for text, labels in _lines(ASSETS.glob(f"written/{folder}/*.tsv")):
        asked = next((s for s, heading in HEADINGS.items() if text.startswith(f"{heading} ")), None)
        lessons += alone([decode(text.split(" ", 1)[1] if asked else text, labels)], asked)
    return lessons


def written_reviews() -> list[Lesson]:
    """Whole reviews of trades that have no open ones. A sentence follows its letter and a bar."""
    return [
        Lesson([_line(text, f"0-{len(text)} {letter}") for letter, text in pairs])
        for sentences in _lines(ASSETS.glob("written/reviews/*.tsv"))
        for pairs in [(sentence.split("|", 1) for sentence in sentences)]
    ]


def hard_sentences() -> list[Lesson]:
    """Each alone: real ones on which the student was unsure, and written ones of hard kinds."""
    real = [line.text for review in whole_reviews("hard") for line in review.lines]
    return alone(text for text in real if text.unnamed is not None) + written_statements("hard")


def is_dev(text: LabelledText) -> bool:
    return int(text_hash(text.text), 16) % 100 < 100 * DEV_SHARE


@cache
def banned_keys() -> set[str]:
    return scoring_keys() | {text_key(text.text) for text in single_sentences(dev=True)}


def without(banned: set[str], lessons: Iterable[Lesson]) -> Iterator[Lesson]:
    """The lessons, less each sentence whose key is banned."""
    for lesson in lessons:
        if lines := [line for line in lesson.lines if text_key(line.text.text) not in banned]:
            yield replace(lesson, lines=lines)


def allowed(texts: Iterable[LabelledText]) -> list[LabelledText]:
    """Without any text that a model is scored or chosen on."""
    return [lesson.lines[0].text for lesson in without(banned_keys(), alone(texts))]


def _lines(paths: Iterable[Path]) -> list[list[str]]:
    return [line for path in sorted(paths) for line in read_lines(path)]


def _say_what_lacks(lacking: int, total: int) -> None:
    if lacking:
        print(f"The sources lack {lacking} of {total} labelled texts.")
