"""The steps of the `bundle` workflow. Each goes on from where it was stopped."""

from pathlib import Path
from typing import Annotated

import spacy
import typer

from spacy_absa.ml.adapter import save_heads
from spacy_absa.ml.bundle import DEFAULT, SENTRL, save_bundle, save_classifier, weights_of
from spacy_absa.ml.model import heads_shim
from spacy_absa.pipeline.loading import aspect_pipe, load_pipeline

from . import (
    counting,
    distil,
    labelled,
    languages,
    multilingual,
    scores,
    sentrl,
    sides,
    student,
    teacher,
    trials,
)
from .calibrate import calibrate, calibrate_sides
from .fit import FOLDER
from .scoring_sets import CATEGORISED, DEV_SETS, categorised, dev_texts

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command("teacher")(teacher.train_teacher)
app.command("warm-up")(student.warm_up)
app.command("student")(student.train_student)
app.command("multilingual")(multilingual.train_multilingual)
app.command("compare-heads")(trials.compare_heads)
app.command("sentrl")(sentrl.train_sentrl)


@app.command("distil")
def label_with_teacher() -> None:
    """Have the teacher label the reviews on which the student is least sure."""
    distil.label_reviews(load_pipeline("accurate"), spacy.load(FOLDER / "warm"))


@app.command()
def export(model: str = DEFAULT) -> None:
    """Calibrate a model on the dev data and write it into the package."""
    nlp = spacy.load(FOLDER / "student") if model == DEFAULT else load_pipeline(model)
    if model != SENTRL:  # It has the sides of the default model.
        offsets = calibrate_sides(nlp, labelled.whole_reviews("dev"))
        print("Offset of complaints: {:.2f}. Of praise: {:.2f}.".format(*offsets))
    size = None if model in (DEFAULT, SENTRL) else 700  # the others are slower
    dev = [text for name in DEV_SETS for text in dev_texts(name, size)] + labelled.single_sentences(
        dev=True
    )
    dev = [text.aspects_only() for text in dev if text.labels]
    print("Offset of neutral: {:.2f}. Temperature: {:.2f}.".format(*calibrate(nlp, dev)))
    network = aspect_pipe(nlp).model
    if model == DEFAULT:
        save_bundle(network)
    elif model == SENTRL:
        save_classifier(network, model)
    else:
        save_heads(weights_of(model), heads_shim(network))


@app.command()
def dev(model: str = DEFAULT) -> None:
    """Print the scores that choices are made on."""
    nlp = load_pipeline(model)
    counting.print_whole_reviews(nlp, "dev")
    own = labelled.single_sentences(dev=True)
    scores.print_scores(nlp, {name: dev_texts(name, 500) for name in DEV_SETS} | {"own": own})
    sides.print_sides(nlp, {name: categorised(name, dev=True) for name in CATEGORISED})
    sides.print_sides(nlp, {"own": own})


@app.command()
def score(
    model: str = DEFAULT,
    brief: Annotated[bool, typer.Option(help="Only SemEval 2014 and ARTS.")] = False,
    checks: Annotated[Path | None, typer.Option(help="A TSV of `verdicts` and `text`.")] = None,
) -> None:
    """Print the model card's tables."""
    nlp = load_pipeline(model)
    counting.print_whole_reviews(nlp, "test")
    scores.print_scores(nlp, scores.test_sets(brief))
    scores.print_robustness(nlp)
    if checks:
        sides.print_checks(nlp, checks)
    if not brief:
        counting.print_peoples_labels(nlp)
        counting.print_requests(nlp)
        sides.print_sides(nlp, {name: categorised(name) for name in CATEGORISED})
        scores.print_thresholds(nlp)


@app.command("languages")
def score_languages(model: str = "multilingual") -> None:
    """Print the scores outside English."""
    scores.print_scores(load_pipeline(model), languages.test_sets())


app()
