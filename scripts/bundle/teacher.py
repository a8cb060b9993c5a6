"""Trains RoBERTa-large through an adapter. It labels text for the student, and is `accurate`."""

import random

from . import lessons
from .adapters import Adapter, add_updates, mix_in, save, trained_weights, untrained, with_marks
from .fit import fit, to_steps
from .labelled import (
    Lesson,
    alone,
    hard_sentences,
    single_sentences,
    whole_reviews,
    written_statements,
)

TEACHER = Adapter("accurate", "FacebookAI/roberta-large", "en", 16, frozen_layers=12, rate=7e-4)
PIECES_PER_STEP = 600
LETTERED_REVIEWS = 400


def _sentences() -> list[Lesson]:
    rng = random.Random(0)
    texts = rng.sample(single_sentences(), 8500)
    texts += lessons.aspects_alone({"written": 2200, "joins": 600, "mams": 500}, rng)
    return lessons.spliced(alone(texts), rng)


def _reviews() -> list[Lesson]:
    rng = random.Random(1)
    reviews = whole_reviews("statements") + whole_reviews("letters")[:LETTERED_REVIEWS]
    others = alone(lessons.aspects_alone({"written": 1800, "joins": 600, "mams": 400}, rng))
    others += [each for each in written_statements() if each.asked or rng.random() < 0.6]
    others += lessons.under_headings(single_sentences(), 500, rng)
    return lessons.with_strangers(reviews, rng) + lessons.spliced(others, rng)


def _hard() -> list[Lesson]:
    rng = random.Random(2)
    others = rng.sample(hard_sentences(), 8000)
    others += alone(lessons.aspects_alone({"written": 1000, "joins": 300}, rng))
    others += lessons.against_headings(whole_reviews("letters"), 400, rng)
    reviews = whole_reviews("letters")[LETTERED_REVIEWS : 2 * LETTERED_REVIEWS]
    return reviews + lessons.spliced(others, rng)


def train_teacher() -> None:
    """Train the `accurate` model: on single sentences, on whole reviews, and on hard sentences."""
    nlp = untrained(TEACHER.base, single_sentences()[::20])
    with_marks(nlp)
    rates = add_updates(nlp, TEACHER)
    fit(nlp, "teacher-sentences", to_steps(nlp, [_sentences()], PIECES_PER_STEP), rates, (), 0.7)
    rates = {module: 0.7 * rate for module, rate in rates.items()}
    fit(nlp, "teacher-reviews", to_steps(nlp, [_reviews()], PIECES_PER_STEP), rates)
    rates = {module: 0.6 * rate for module, rate in rates.items()}
    before = {name: weights.data.clone() for name, weights in trained_weights(nlp).items()}
    fit(nlp, "teacher-hard", to_steps(nlp, [_hard()], PIECES_PER_STEP), rates)
    mix_in(nlp, before, 0.4)
    save(nlp, TEACHER)
