"""Labelled text, whatever file it came from."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

Range = tuple[int, int]

NO_POLARITY = "no polarity"
BAD_OFFSETS = "offsets do not give the aspect"
_FAULTS_SHOWN = 500
_EXAMPLES_SHOWN = 5


@dataclass(frozen=True)
class Label:
    """An aspect, or the words of a verdict that names none. Offsets count characters."""

    start: int
    end: int
    polarity: str
    opinions: tuple[Range, ...] | None = None  # None where the source does not mark them
    findable: bool = True  # False for a span that teaches a verdict and is no aspect of itself
    scores: dict[str, float] | None = None  # a teacher model's probabilities
    place: str = field(default="", compare=False)  # its own row, where it has one
    # The words to quote. None where the source does not mark them, also for an unnamed verdict,
    # whose own range is then only where it lies, such as its sentence.
    clause: Range | None = None
    topic: str | None = None  # None where the source gives none; "none" where none fits
    topic_scores: dict[str, float] | None = None  # a teacher model's probabilities
    meaning: bytes | None = field(default=None, repr=False)  # a teacher's vector, in float16
    request: bool | None = None  # None where the source does not say
    gist: str | None = None  # what exactly it says, in a few words; empty for nothing specific
    vague: bool | None = None  # with no gist, whether a teacher model finds nothing specific

    @property
    def ranges(self) -> tuple[Range, ...]:
        """The aspect and its opinions."""
        return (self.start, self.end), *(self.opinions or ())

    def moved(self, position: Callable[[int], int]) -> "Label":
        """The same label in an edited text, where `position` gives each offset's new value."""
        (start, end), *opinions = ((position(a), position(b)) for a, b in self.ranges)
        known = None if self.opinions is None else tuple(opinions)
        clause = self.clause and (position(self.clause[0]), position(self.clause[1]))
        return replace(self, start=start, end=end, opinions=known, clause=clause)

    def shifted(self, by: int) -> "Label":
        return self.moved(lambda offset: offset + by)


@dataclass
class LabelledText:
    text: str
    labels: list[Label]
    place: str = ""  # where it stands in its file, such as "line 12"
    complete: bool = True  # False where the text may hold aspects that nobody marked
    # Verdicts that name no aspect. None where the source does not mark them.
    unnamed: list[Label] | None = None
    # Each different (category, polarity), also of labels that were merged or dropped.
    categories: list[tuple[str, str]] = field(default_factory=list)
    asked: str | None = None  # of a survey's answer, the side that its question asks for

    @property
    def statements(self) -> list[Label]:
        return [*self.labels, *(self.unnamed or ())]

    @property
    def polarities(self) -> set[str]:
        """All that the source gives the text."""
        pairs = self.categories
        return {label.polarity for label in self.statements} | {polarity for _, polarity in pairs}

    def aspects_only(self) -> "LabelledText":
        """The papers' task: no clauses, topics or requests, and no verdict without an aspect."""
        labels = [
            replace(label, clause=None, topic=None, topic_scores=None, request=None)
            for label in self.labels
        ]
        return replace(self, labels=labels, unnamed=None, categories=[])


class Dropped:
    """What a reader left out: the places, by reason."""

    def __init__(self) -> None:
        self.places: dict[str, list[str]] = defaultdict(list)
        self._skipped: set[str] = set()

    def add(self, reason: str, place: str) -> None:
        """A fault, which the user needs the place of in order to mend it."""
        self.places[reason].append(place)

    def skip(self, reason: str, place: str) -> None:
        """Something that is rightly in the file and teaches nothing."""
        self._skipped.add(reason)
        self.add(reason, place)

    def summary(self, *, brief: bool = False) -> list[str]:
        """A message for each reason. A `brief` one fits the single line of an error."""
        return [
            f"Dropped {len(places)} ({reason}):"
            + (_examples(places) if brief or reason in self._skipped else _one_a_line(places))
            for reason, places in self.places.items()
        ]


@dataclass
class Corpus:
    texts: list[LabelledText]
    dropped: Dropped = field(default_factory=Dropped)
    form: str = ""  # such as "SemEval XML"
    notes: list[str] = field(default_factory=list)  # what was guessed, in sentences for the user
    relocated: list[str] = field(default_factory=list)  # aspects found in spite of their offsets
    inside_words: list[str] = field(default_factory=list)  # bare offsets that may have slipped
    unplaced: list[str] = field(default_factory=list)  # statements whose words are not in the text

    def summary(self) -> list[str]:
        lines = [*self.notes, *self.dropped.summary()]
        if self.relocated:
            places = _examples(self.relocated)
            lines.append(f"Found {len(self.relocated)} by their words, not their offsets:{places}")
        if self.unplaced:
            places = _one_a_line(self.unplaced)
            lines.append(f"These statements are not in their text, so any clause may be:{places}")
        if self.inside_words:
            places = _one_a_line(self.inside_words)
            lines.append(f"Warning: these offsets cut through a word:{places}")
        return lines


def _examples(places: list[str]) -> str:
    return " " + ", ".join(_first(places, _EXAMPLES_SHOWN))


def _one_a_line(places: list[str]) -> str:
    shown = _first(places, _FAULTS_SHOWN)
    return f" {shown[0]}" if len(shown) == 1 else "".join(f"\n  {place}" for place in shown)


def _first(places: list[str], most: int) -> list[str]:
    unique = list(dict.fromkeys(places))
    return unique[:most] + [f"and {len(unique) - most} more"] * (len(unique) > most)
