"""Has a model read saved statements and users' phrases, each without any context."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import spacy
from spacy.language import Language
from spacy.util import minibatch
from thinc.api import Model

from ..ml.alone import Reading, meaning_rows, read_alone, side_rows
from ..ml.batch import Sentence
from ..ml.bundle import MULTILINGUAL, build_bundled
from ..ml.meanings import Meanings
from ..text.cleaning import clean_review
from ..text.quotes import Quote
from .inputs import from_cleaned

_BATCH = 2000


@cache
def vector_model(multilingual: bool) -> Model:
    """The bundled model that reads saved statements again."""
    return build_bundled(int8=True, lr_scale=1.0, name=MULTILINGUAL if multilingual else None)


def read_quotes(quotes: Sequence[Quote], model: Model | None = None) -> Meanings:
    """What each of one or more `quotes` is about. By default, the bundled `model` reads them."""
    return Meanings(read_with(quotes, model, meaning_rows))


def read_sides(quotes: Sequence[Quote], model: Model | None = None) -> np.ndarray:
    """For each, how likely it is to be a complaint, and to be praise."""
    return read_with(quotes, model, side_rows)


def read_with(quotes: Sequence[Quote], model: Model | None, reading: Reading) -> np.ndarray:
    """The row that `reading` gives for each of the `quotes`, by `model` or the bundled one."""
    places = {quote: place for place, quote in enumerate(dict.fromkeys(quotes))}
    parts = []
    for some in minibatch(places, _BATCH):
        with _english().memory_zone():
            parts.append(read_alone(model or vector_model(False), [*map(_sentence, some)], reading))
    return np.concatenate(parts)[[places[quote] for quote in quotes]]


@cache
def _english() -> Language:
    return spacy.blank("en")


def _sentence(quote: Quote) -> Sentence:
    if not (cleaned := clean_review(quote.text)).text:
        return _sentence(Quote("?"))
    text = from_cleaned(quote.text, cleaned, _english().make_doc(cleaned.text), reads_text=True)
    text.aspects = [quote.aspect] if quote.aspect and text.token_range(*quote.aspect) else []
    sentences = text.sentences()
    sentence = next((each for each in sentences if each.aspects), sentences[0])
    sentence.aspects = sentence.aspects or [(0, len(sentence))]
    return sentence
