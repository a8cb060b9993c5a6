"""Trains SentRL on the bundled encoder, which stays as it is, in place of SPM."""

import random

from spacy.util import fix_random_seed

from spacy_absa.ml.bundle import save_classifier, with_classifier
from spacy_absa.ml.model import heads_shim
from spacy_absa.ml.transformer import encoder_shim
from spacy_absa.pipeline.loading import aspect_pipe, load_parser

from .adapters import FOLDER
from .fit import fit, to_batches
from .labelled import own_statements

TEXTS = 14_000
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
    texts = random.Random(0).sample([text for text in own_statements() if text.statements], TEXTS)
    fit(nlp, to_batches(nlp, [texts], 24), {classifier: RATE}, FOLDER / "sentrl.pt")
    save_classifier(model, "sentrl")
