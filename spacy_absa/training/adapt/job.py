"""Trains a pipeline on a labelled file. spaCy is imported late, so bad input is refused at once."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ...text.language import looks_foreign
from ..corpus.options import ReadOptions
from ..corpus.records import LabelledText
from ..evaluation import score_texts
from ..notes import Say, count_labels, in_words, read_aloud, to_stderr, warn_about_labels
from ..score_tables import format_scores
from .folder import ModelFolder
from .plan import hold_out, make_plan, noise

_MAX_RATE = 0.01
_FEW_DEV_LABELS = 100


def train(
    data: Path,
    output: Path,
    options: ReadOptions | None = None,
    *,
    overwrite: bool = False,
    model: str | None = None,
    base: str | None = None,
    lang: str = "en",
    partial: bool | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    seed: int = 0,
    say: Say = to_stderr,
    show: Say = print,
) -> dict[str, Any]:
    """Train on the labelled file `data`, save to the folder `output`, and return the dev scores.

    options: What the file leaves open, such as the names of its columns.
    overwrite: Replace a model that is in the folder.
    model: The bundled model to adapt. By default, the one for the language.
    base: A Hugging Face encoder, by name or folder, to start afresh from.
    lang: The language of the texts.
    partial: Whether the file lists only some of each text's aspects. By default it is guessed.
    epochs: Passes over the texts. By default, the fewer the texts, the more.
    rate: The encoder's peak learning rate. By default it suits the encoder's width.
    seed: For the dev split and the training.
    say: Takes each message.
    show: Takes each table of scores.
    """
    _check_options(model, base, epochs, rate)
    folder = ModelFolder(output, overwrite)
    texts = read_aloud(data, options, say)
    if partial is not None:
        texts = _marked(texts, complete=not partial)
    elif base is not None and not any(text.labels for text in texts):
        texts = _marked(texts, complete=True)  # so that it gives statements, and no aspect
    training, dev = hold_out(texts, seed)
    if base is not None and not any(text.complete for text in training):
        raise ValueError(
            "A new model learns what is no aspect only from texts that list all of theirs, and "
            "none here is known to. Add `partial=False` if they do, or leave out `base`."
        )
    warn_about_labels(texts, say)
    reads_english = base is None and lang == "en" and model != "multilingual"
    if reads_english and 2 * sum(looks_foreign(text.text) for text in texts) > len(texts):
        say("Warning: most texts do not look English. Give their language as `lang`.")

    from spacy.util import fix_random_seed

    from ...pipeline.loading import aspect_pipe
    from .anchor import Anchor, kept_share
    from .comparison import Comparison
    from .examples import adapting_examples, fresh_examples
    from .loop import fit
    from .restraint import restrain, restraint_for
    from .start import bundled_pipeline, fresh_pipeline, initialize

    fix_random_seed(seed)
    if base is None:
        nlp = bundled_pipeline(model, lang)
        examples, partial = adapting_examples(nlp, training, partial, say)
        dev = _marked(dev, complete=False) if partial else dev
        training = _marked(training, complete=False) if partial else training
        show(_table("Before", score_texts(nlp, dev), dev))
        comparison = Comparison(nlp, training, dev)
    else:
        nlp = fresh_pipeline(base, lang)
        examples, comparison = fresh_examples(nlp, training), None
    suited_rate = initialize(nlp, examples)
    plan = make_plan(len(examples), base is not None, epochs)
    anchor = None
    if base is None:
        restrain(nlp, restraint_for(nlp, examples, plan.steps))
        anchor = Anchor(nlp, kept_share(len(examples)))
    say(
        f"Training on {len(examples)} texts for {plan.epochs} epochs. "
        f"The model's labels: {', '.join(aspect_pipe(nlp).labels)}."
    )
    scores = fit(nlp, examples, dev, plan, rate or suited_rate, anchor, folder, say)
    show(_table("After", scores, dev))
    _explain_scores(scores, dev, say)
    for message in comparison.messages(nlp) if comparison else ():
        say(message)
    say(f"Wrote {output}.")
    return scores


def _check_options(
    model: str | None, base: str | None, epochs: int | None, rate: float | None
) -> None:
    if epochs is not None and epochs < 1:
        raise ValueError(f"`epochs` must be at least 1, not {epochs}.")
    if model is not None and base is not None:
        raise ValueError(
            "Give `model` to adapt a bundled model or `base` to start afresh, not both."
        )
    if base is not None and Path(base).is_dir() and not Path(base, "config.json").is_file():
        raise ValueError(f"`base` {base} has no config.json, so it is no Hugging Face encoder.")
    if rate is not None and not 0 < rate <= _MAX_RATE:
        raise ValueError(f"`rate` must be above 0 and at most {_MAX_RATE}, not {rate}.")


def _marked(texts: list[LabelledText], complete: bool) -> list[LabelledText]:
    return [replace(text, complete=complete) for text in texts]


def _table(title: str, scores: dict[str, Any], dev: list[LabelledText]) -> str:
    heading = f"{title}, on {len(dev)} held-out texts with {in_words(dev)}:"
    return f"\n{heading}\n{format_scores(scores)}\n"


def _explain_scores(after: dict[str, Any], dev: list[LabelledText], say: Say) -> None:
    if count_labels(dev).total() < _FEW_DEV_LABELS:
        say(f"With so few held-out labels, chance moves a score by {100 * noise(dev):.0f} points.")
    if after["extraction_f"] is not None and not all(text.complete for text in dev):
        say("Unlisted finds in partial texts are not scored, so the F1 of finding may read high.")
