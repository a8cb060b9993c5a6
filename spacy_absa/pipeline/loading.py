"""Opens the pipeline that a user names."""

from pathlib import Path

import spacy
from spacy.language import Language

from .pipe import AspectSentiment

DEFAULT = "default"


def load_pipeline(model: str | Path = DEFAULT) -> Language:
    """Load a folder, an installed pipeline package, or the bundled model for "default"."""
    if model == DEFAULT:
        nlp = spacy.blank("en")
        nlp.add_pipe("aspect_sentiment")
        return nlp
    if not (Path(model) / "config.cfg").is_file() and not spacy.util.is_package(str(model)):
        raise ValueError(
            f"No pipeline at {model}. Give a folder that holds config.cfg, an installed "
            f"pipeline package, or {DEFAULT!r} for the bundled model."
        )
    nlp = spacy.load(model)
    aspect_pipe(nlp)
    return nlp


def aspect_pipe(nlp: Language) -> AspectSentiment:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, AspectSentiment):
            return pipe
    raise ValueError(f"The pipeline has no aspect_sentiment pipe, only {nlp.pipe_names}.")
