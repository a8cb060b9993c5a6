"""Opens the pipeline that a user names."""

from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..ml.bundle import DEFAULT, MULTILINGUAL, NAMES, SENTRL
from .pipe import AspectSentiment

PARSER = "en_core_web_sm"


def load_pipeline(model: str | Path = DEFAULT) -> Language:
    """Load a folder, an installed pipeline package, or else the bundled model of that name."""
    exists = model != DEFAULT and (
        (Path(model) / "config.cfg").is_file() or spacy.util.is_package(str(model))
    )
    if not exists and model in NAMES:
        return named_pipeline(str(model))
    if not exists:
        raise ValueError(
            f"No pipeline at {model}. Give a folder that holds config.cfg, an installed "
            f"pipeline package, or one of the names {', '.join(NAMES)}."
        )
    nlp = spacy.load(model)
    aspect_pipe(nlp)
    return nlp


def named_pipeline(name: str, lang: str | None = None) -> Language:
    """A bundled model, after the parser if it needs one."""
    if name == SENTRL:
        nlp = load_parser()
    else:
        nlp = spacy.blank(lang or ("xx" if name == MULTILINGUAL else "en"))
    nlp.add_pipe("aspect_sentiment", config={"model": {"name": name}})
    return nlp


def load_parser() -> Language:
    if not spacy.util.is_package(PARSER):
        raise ValueError(
            f"The {SENTRL} model walks a dependency parse. Install a parser with "
            f"`python -m spacy download {PARSER}`."
        )
    return spacy.load(PARSER, exclude=["ner", "lemmatizer"])


def aspect_pipe(nlp: Language) -> AspectSentiment:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, AspectSentiment):
            return pipe
    raise ValueError(f"The pipeline has no aspect_sentiment pipe, only {nlp.pipe_names}.")


def unjudged(nlp: Language, text: str) -> Doc:
    """The Doc as it reaches our pipe."""
    return nlp(text, disable=[aspect_pipe(nlp).name])
