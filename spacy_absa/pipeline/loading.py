"""Opens the pipeline that a user names."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..ml.bundle import DEFAULT, NAMES
from .pipe import AspectSentiment


def load_pipeline(model: str | Path = DEFAULT) -> Language:
    """Load a folder, an installed pipeline package, or else the bundled model of that name."""
    exists = model != DEFAULT and (
        (Path(model) / "config.cfg").is_file() or spacy.util.is_package(str(model))
    )
    if not exists and model in NAMES:
        nlp = spacy.blank("en")
        nlp.add_pipe("aspect_sentiment", config={"model": {"name": model}})
        return nlp
    if not exists:
        raise ValueError(
            f"No pipeline at {model}. Give a folder that holds config.cfg, an installed "
            f"pipeline package, or one of the names {', '.join(NAMES)}."
        )
    nlp = spacy.load(model)
    aspect_pipe(nlp)
    return nlp


def aspect_pipe(nlp: Language) -> AspectSentiment:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, AspectSentiment):
            return pipe
    raise ValueError(f"The pipeline has no aspect_sentiment pipe, only {nlp.pipe_names}.")
