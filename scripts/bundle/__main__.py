"""The steps of the `bundle` workflow. Each goes on from where it was stopped."""

import spacy
import typer

from spacy_absa.ml.adapter import save_heads
from spacy_absa.ml.bundle import DEFAULT, SENTRL, save_classifier, weights_of
from spacy_absa.ml.model import heads_shim
from spacy_absa.pipeline.loading import aspect_pipe, load_pipeline

from . import distil, gists, labelled, multilingual, refine, sentrl, student, teacher
from .calibrate import calibrate, calibrate_sides
from .fit import FOLDER
from .scoring_sets import DEV_SETS, dev_texts

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command("teacher")(teacher.train_teacher)
app.command("warm-up")(student.warm_up)
app.command("student")(student.train_student)
app.command("refine")(refine.train_update)
app.command("multilingual")(multilingual.train_multilingual)
app.command("gists")(gists.write_gists)
app.command("sentrl")(sentrl.train_sentrl)


@app.command("distil")
def label_with_teacher() -> None:
    """Have the teacher label the reviews on which the student is least sure."""
    distil.label_reviews(load_pipeline("accurate"), spacy.load(FOLDER / "warm"))


@app.command()
def export(model: str = DEFAULT) -> None:
    """Calibrate a model on the dev data in place."""
    nlp = load_pipeline(model)
    if model != SENTRL:  # It has the sides of the default model.
        offsets = calibrate_sides(nlp, labelled.whole_reviews("dev"))
        print("Offset of complaints: {:.2f}. Of praise: {:.2f}.".format(*offsets))
    size = None if model in (DEFAULT, SENTRL) else 500  # the others are slower
    dev = [text for name in DEV_SETS for text in dev_texts(name, size)]
    dev += labelled.single_sentences(dev=True)[:size]
    dev = [text.aspects_only() for text in dev if text.labels]
    print("Offset of neutral: {:.2f}. Temperature: {:.2f}.".format(*calibrate(nlp, dev)))
    network = aspect_pipe(nlp).model
    if model == SENTRL:
        save_classifier(network, model)
    else:
        save_heads(weights_of(model), heads_shim(network))


app()
