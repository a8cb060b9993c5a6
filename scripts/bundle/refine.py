"""Trains the default model on, as low-rank updates to the student and new heads."""

import random

import spacy
from spacy.language import Language
from spacy.util import fix_random_seed

from spacy_absa.ml.bundle import DEFAULT, WEIGHTS
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe

from . import lessons
from .adapters import Adapter, add_updates, mix_in, save, trained_weights
from .distil import taught
from .fit import fit, to_steps
from .labelled import (
    Lesson,
    hard_sentences,
    single_sentences,
    whole_reviews,
    written_reviews,
    written_statements,
)
from .student import add_contrasts, made_up, meanings, some_phrases, with_slips

UPDATE = Adapter(DEFAULT, WEIGHTS.name, "en", 32, frozen_layers=0, rate=1e-3, heads_rate=6e-4)
PIECES_PER_STEP = 1000
# Of the change. On dev it beats both the student and the whole update, which judges more facts.
KEPT = 0.55


def _student() -> Language:
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("aspect_sentiment")
    model = aspect_pipe(nlp).model.from_disk(WEIGHTS)
    encoder_shim(model.layers[0]).module.transformer.stop_dropout()
    return nlp


def _broad(rng: random.Random) -> list[Lesson]:
    """Some of all that the student learned from, with more aspects and headings than it had."""
    lettered, full = whole_reviews("letters"), whole_reviews("statements")
    texts = lessons.aspects_alone({"written": 12_000, "joins": 2000, "mams": 2500}, rng)
    singles = with_slips(rng.sample(single_sentences(), 12_000) + texts, rng) + made_up(800, rng)
    singles += lessons.against_headings(lettered, 3000, rng, opposed=0.8)
    reviews = lessons.with_strangers(lettered[::3] + full[::2], rng)
    return reviews + lessons.spliced(singles, rng)


def _hard(rng: random.Random) -> list[list[Lesson]]:
    """Two passes over the hard sentences, each with other whole reviews to keep the count fair."""
    lettered, full, hard = whole_reviews("letters"), whole_reviews("statements"), hard_sentences()
    plain = [lesson.lines[0].text for lesson in hard if not lesson.asked]
    answers, passes = [review for review in lettered + full if review.asked], []
    for reviews, singles in (
        (taught()[::2] + lettered[1::6] + written_reviews(), written_statements()),
        (lettered[2::6] + full[1::2], rng.sample(written_statements(), 2000)),
    ):
        texts = lessons.aspects_alone({"written": 3000, "joins": 800, "mams": 800}, rng)
        texts += rng.sample(single_sentences(), 2000) + list(lessons.joined(plain, 1200, rng))
        singles += hard + with_slips(texts, rng) + made_up(400, rng)
        singles += lessons.against_headings(lettered, 1500, rng) + rng.sample(answers, 1000)
        passes.append(lessons.with_strangers(reviews, rng) + lessons.spliced(singles, rng))
    return [passes[0], passes[1] + 2 * written_statements("answers")]


def train_update() -> None:
    """Train the default model's update to the student."""
    rng, nlp = random.Random(2), _student()
    rates = add_updates(nlp, UPDATE)
    # Scaling `up` alone scales the update. The classifier's attention is only good as trained.
    start = {
        name: weights.data.clone()
        for name, weights in trained_weights(nlp).items()
        if not name.startswith("classifier.") and not name.endswith(".down")
    }
    steps = to_steps(nlp, [meanings().added_to(_broad(rng))], PIECES_PER_STEP)
    fit(nlp, "update-broad", steps, rates, some_phrases(0.3, rng), last_rate=0.8)
    add_contrasts(nlp, rng)
    steps = to_steps(nlp, list(map(meanings().added_to, _hard(rng))), PIECES_PER_STEP)
    fit(nlp, "update-hard", steps, rates, some_phrases(0.6, rng))
    mix_in(nlp, start, 1 - KEPT)
    save(nlp, UPDATE)
