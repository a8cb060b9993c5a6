"""Makes up lists of scores, stars, emoji and ticked boxes. Real ones are too few to teach sums."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator

from spacy_absa.training.corpus.records import Label, LabelledText

from .standoff import TOPICS

_MIN_USES = 6
_LONE_BOXES = 0.06
_WHOLE = ("", "", "Overall", "Rating", "My rating", "Final score", "I give it", "I'd rate it")
_AFTER_SUBJECT = (" ", " ", ": ", ": ", " - ", " - ", " : ", " -", " = ", " is ")
_BETWEEN = (" ", " ", ", ", ", ", "; ", " | ")
_EMOJI = {
    "positive": "👍👍👌😍😋🤩😊😀😁🥰❤💯🔥👏🙌✅😘💕🤤",
    "neutral": "😐🤷😑",
    "negative": "👎👎😡😠🤬🤮🤢😞😢😭😤😒💩❌💔🙄😩☹",
}
_OPTIONS = {
    "positive": ("good", "great", "excellent", "very good", "amazing", "perfect", "satisfied"),
    "neutral": ("okay", "average", "so-so"),
    "negative": ("bad", "poor", "terrible", "awful", "very poor", "dissatisfied"),
}
_BOXES = (("☐", "☑"), ("☐", "☒"), ("[ ]", "[x]"), ("[ ]", "[X]"), ("( )", "(x)"), ("⬜", "✅"))

Mark = tuple[str, str, str]  # the text, its words that judge, and their polarity


def rated_lists(
    texts: list[LabelledText], count: int, rng: random.Random
) -> Iterator[LabelledText]:
    """The things that are rated are the common aspects of `texts`, with their usual topics."""
    uses: dict[str, Counter] = defaultdict(Counter)
    for text in texts:
        for label in text.labels:
            uses[text.text[label.start : label.end].lower()][label.topic] += 1
    common = {name: own for name, own in uses.items() if own.total() >= _MIN_USES}
    subjects = [(name, own.most_common(1)[0][0]) for name, own in common.items()]
    weights = [own.total() ** 0.7 for own in common.values()]
    for _ in range(count):
        chosen = rng.choices(subjects, weights, k=rng.choice((0, 1, 1, 2, 3, 3)))
        yield _one_box(rng) if rng.random() < _LONE_BOXES else _rated(chosen, rng)


def _one_box(rng: random.Random) -> LabelledText:
    """A line of a form, which says nothing unless it is ticked."""
    polarity, ticked = rng.choice(list(_OPTIONS)), rng.random() < 0.5
    box, option = rng.choice(_BOXES)[ticked], rng.choice(_OPTIONS[polarity])
    words = len(box) + 1, len(box) + 1 + len(option)
    label = Label(*words, polarity, (words,), clause=words, topic=TOPICS["overall"])
    return LabelledText(f"{box} {option}", [], unnamed=[label] * ticked)


def _rated(subjects: list[tuple[str, str]], rng: random.Random) -> LabelledText:
    style = rng.random()
    after, between = rng.choice(_AFTER_SUBJECT), rng.choice(_BETWEEN)
    named = len(subjects)
    if not named or rng.random() < 0.15:
        subjects = [*subjects, ("Overall" if named else rng.choice(_WHOLE), TOPICS["overall"])]
    text, labels = "", []
    for i, (subject, topic) in enumerate(subjects):
        mark, words, polarity = _mark(random.Random(style), rng)
        start = len(text := text + between * bool(text))
        text += subject + (after if i < named else " " * bool(subject)) + mark
        opinion = text.rindex(words)
        end = start + len(subject) if i < named else len(text)
        opinions = ((opinion, opinion + len(words)),)
        labels.append(Label(start, end, polarity, opinions, clause=(start, len(text)), topic=topic))
    return LabelledText(text, labels[:named], unnamed=labels[named:])


def _mark(style: random.Random, rng: random.Random) -> Mark:
    """`style` repeats for each entry of a list, so that they all have one form."""
    kind = style.choices((_score, _emoji, _ticks), (15, 3, 2))[0]
    return kind(style, rng)


def _score(style: random.Random, rng: random.Random) -> Mark:
    top = style.choice((5, 5, 5, 10, 10))
    value = rng.randint(0 if rng.random() < 0.4 else 1, top) + 0.0
    forms = ["{n}/{top}"] * 8 + ["{n} / {top}", "{n} out of {top}", "{n} out of {top}"]
    forms += ["{n} stars", "{n} star", "{n}*", "{n}/5 stars", "{full}{empty}"] * (top == 5)
    form = style.choice(forms)
    if "{n}" in form and 0 < value < top and rng.random() < 0.25:
        value += 0.5
    mark = form.format(n=f"{value:g}", top=top, full="★" * int(value), empty="☆" * (5 - int(value)))
    share = value / top
    return mark, mark, "negative" if share <= 0.4 else "positive" if share >= 0.7 else "neutral"


def _emoji(style: random.Random, rng: random.Random) -> Mark:
    polarity = rng.choices(list(_EMOJI), (5, 1, 5))[0]
    mark = rng.choice(_EMOJI[polarity]) * rng.choice((1, 1, 2, 3))
    return mark, mark, polarity


def _ticks(style: random.Random, rng: random.Random) -> Mark:
    boxes, form = style.choice(_BOXES), style.choice(("{box} {option}",) * 3 + ("{option} {box}",))
    sides = list(_OPTIONS) if style.random() < 0.4 else ["positive", "negative"]
    options = {side: style.choice(_OPTIONS[side]) for side in sides[:: style.choice((1, -1))]}
    ticked = rng.choice(sides)
    mark = " ".join(form.format(box=boxes[s == ticked], option=o) for s, o in options.items())
    return mark, options[ticked], ticked
