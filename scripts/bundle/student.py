"""Trains MiniLM under SPM: first on the model-labelled text, then also on the teacher's labels."""

import random
from functools import cache

import spacy
import torch
from spacy.language import Language
from spacy.util import fix_random_seed

from spacy_absa.ml.bundle import save_bundle
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe
from spacy_absa.training.corpus.records import LabelledText

from . import lessons
from .adapters import with_marks
from .distil import taught
from .fit import FOLDER, fit, to_steps
from .labelled import (
    Lesson,
    allowed,
    alone,
    single_sentences,
    whole_reviews,
    written_reviews,
    written_statements,
)
from .meanings import Meanings
from .phrases import Phrase, phrases, rewordings
from .ratings import rated_lists
from .slips import with_slip
from .start import earlier_weights

ENCODER_RATE, HEADS_RATE = 2e-4, 8e-4
PIECES_PER_STEP = 800
CONTRASTS = 4000
SLIPS = 0.06  # the share of single sentences that get one


@cache
def statements() -> list[LabelledText]:
    """Every real sentence that has its statements labelled in full."""
    in_reviews = [line.text for review in whole_reviews("statements") for line in review.lines]
    return allowed(single_sentences() + [text for text in in_reviews if text.unnamed is not None])


@cache
def meanings() -> Meanings:
    return Meanings(statements())


def add_contrasts(nlp: Language, rng: random.Random) -> None:
    """Have the model tell each statement's gist from thousands of others."""
    gists = sorted({label.gist for text in statements() for label in text.statements if label.gist})
    vectors = meanings().of_phrases(rng.sample(gists, CONTRASTS))
    heads_shim(aspect_pipe(nlp).model).module.contrasts = torch.from_numpy(vectors).float()


def made_up(count: int, rng: random.Random) -> list[Lesson]:
    """About four times `count` lessons of kinds that real reviews have too few of."""
    own = statements()
    texts = [*lessons.joined(own, count, rng), *rated_lists(own, count // 2, rng)]
    headed = lessons.under_headings(own, count, rng) + lessons.pros_and_cons(count // 2, rng)
    return alone(texts) + headed


def with_slips(texts: list[LabelledText], rng: random.Random) -> list[Lesson]:
    return alone(with_slip(text, rng) if rng.random() < SLIPS else text for text in texts)


def _fit(
    nlp: Language,
    name: str,
    passes: list[list[Lesson]],
    bare: list[Phrase],
    peak: float,
    last: float,
) -> None:
    fix_random_seed(0)
    model = aspect_pipe(nlp).model
    encoder, heads = encoder_shim(model.layers[0]), heads_shim(model)
    rates = {encoder.module: peak * ENCODER_RATE, heads.module: peak * HEADS_RATE}
    steps = to_steps(nlp, list(map(meanings().added_to, passes)), PIECES_PER_STEP)
    fit(nlp, name, steps, rates, bare, last)
    heads.trained = True
    nlp.to_disk(FOLDER / name)


def some_phrases(share: float, rng: random.Random) -> list[Phrase]:
    bare = phrases(statements(), meanings()) + rewordings(meanings())
    return rng.sample(bare, int(share * len(bare)))


def warm_up() -> None:
    """Train the student on all that a large language model labelled. It needs no teacher."""
    rng = random.Random(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("aspect_sentiment").model.from_bytes(earlier_weights("model.msgpack"))  # type: ignore[attr-defined]
    with_marks(nlp)
    reviews = lessons.with_strangers(whole_reviews("statements") + whole_reviews("letters"), rng)
    # The earlier weights have learned the single sentences, all but their gists.
    singles = [text for text in single_sentences() if any(a.gist for a in text.statements)]
    singles += lessons.aspects_alone({"written": 3000, "joins": 1000, "mams": 1000}, rng)
    others = with_slips(singles, rng) + written_statements() + made_up(1500, rng)
    _fit(nlp, "warm", [reviews + lessons.spliced(others, rng)], some_phrases(1, rng), 1, 0.3)


def train_student() -> None:
    """Train it on through the teacher's labels. The fully labelled reviews come last."""
    rng, nlp = random.Random(1), spacy.load(FOLDER / "warm")
    soft, full = taught(), whole_reviews("statements")
    known = {lesson.review for lesson in soft}
    lettered = [lesson for lesson in whole_reviews("letters") if lesson.review not in known]
    aspects = lessons.aspects_alone({"written": 4000, "joins": 1200, "mams": 1200}, rng)
    singles = with_slips(rng.sample(single_sentences(), 3000) + aspects, rng) + made_up(1200, rng)
    singles += [each for each in written_statements() if each.asked or rng.random() < 0.6]
    reviews = soft + rng.sample(lettered, len(lettered) // 8) + written_reviews()
    rest = lessons.with_strangers(reviews, rng) + lessons.spliced(singles, rng)
    rng.shuffle(rest)
    late = len(rest) * 2 // 3
    _fit(nlp, "student", [rest[late:], rest[:late] + full], some_phrases(0.4, rng), 0.6, 0)
    save_bundle(aspect_pipe(nlp).model)
