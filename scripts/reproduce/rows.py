"""The papers read a row of a corpus whole, where the pipe would read only the aspect's sentence."""

from collections.abc import Callable
from functools import cache, partial

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from spacy_absa.training.corpus.docbin import to_doc
from spacy_absa.training.corpus.records import LabelledText

# Config overrides, for runs that spaCy trains.
WHOLE_ROWS = {"nlp.tokenizer": {"@tokenizers": "scripts.OneSentence.v1"}}
_PARSING = ("tok2vec", "tagger", "parser")
_parsed: dict[tuple[Language, str], Doc] = {}


def one_sentence(tokenizer: Callable[[str], Doc], text: str) -> Doc:
    """A parser keeps to these marks too, and gives one tree."""
    doc = tokenizer(text)
    for token in doc[1:]:
        token.is_sent_start = False
    return doc


@registry.tokenizers("scripts.OneSentence.v1")
def make_tokenizer() -> Callable:
    return lambda nlp: partial(one_sentence, registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp))


@cache
def stock(name: str | None) -> Language:
    return spacy.load(name, enable=_PARSING) if name else spacy.blank("en")


def examples(nlp: Language, texts: list[LabelledText], parse: bool) -> list[Example]:
    """Each text as one sentence. A text is parsed once for all the runs of a process."""
    docs = {text.text: one_sentence(nlp.tokenizer, text.text) for text in texts}
    if parse:
        new = [text for text in docs if (nlp, text) not in _parsed]
        for text, doc in zip(new, nlp.pipe(docs[text] for text in new), strict=True):
            _parsed[nlp, text] = doc
        docs = {text: _parsed[nlp, text] for text in docs}
    return [Example(docs[text.text], to_doc(nlp, text)) for text in texts]
