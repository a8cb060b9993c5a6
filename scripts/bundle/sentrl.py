"""Trains SentRL on the bundled encoder, which stays as it is, in place of SPM."""

import random

from spacy.util import fix_random_seed

from spacy_absa.ml.bundle import save_classifier, with_classifier
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe, load_parser

from .fit import fit, to_steps
from .labelled import alone, hard_sentences
from .lessons import aspects_alone
from .student import statements

TEXTS, HARD = 6000, 5000
RATE = 3e-3


def train_sentrl() -> None:
    """Train the `sentrl` model. It must be trained again whenever the default one is."""
    fix_random_seed(0)
    nlp = load_parser()
    nlp.add_pipe("aspect_sentiment")
    model = aspect_pipe(nlp).model
    with_classifier(model, "sentrl")
    encoder_shim(model.layers[0]).module.requires_grad_(False).transformer.stop_dropout()
    classifier = heads_shim(model).module.requires_grad_(False).classifier.requires_grad_()
    rng = random.Random(0)
    texts = rng.sample([text for text in statements() if text.statements], TEXTS)
    texts += aspects_alone({"written": 5000, "joins": 800, "mams": 500}, rng)
    hard = rng.sample([each for each in hard_sentences() if each.lines[0].text.labels], HARD)
    fit(nlp, "sentrl", to_steps(nlp, [alone(texts) + hard], 500), {classifier: RATE})
    save_classifier(model, "sentrl")
