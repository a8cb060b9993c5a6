"""The steps of the `bundle` workflow. A teacher relabels public text, then learns on from it."""

import random
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_absa.ml.bundle import save_bundle
from spacy_absa.pipeline.loading import aspect_pipe, load_pipeline
from spacy_absa.training.adapt.calibrate import calibrate
from spacy_absa.training.corpus.docbin import write_texts
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import LabelledText

from .. import configs
from ..joins import joined
from . import sources
from .calibrate import offset_neutral
from .distil import relabelled
from .scores import print_robustness, print_scores, print_thresholds
from .scoring_sets import DEV_SETS, dev_texts, keys_of, scoring_keys

FOLDER = Path("corpus/bundle")
TEACHER, STUDENT = Path("training/bundle-teacher"), Path("training/bundle-student")
INT8 = {"components.aspect_sentiment.model.encoder.int8": True}
# The teacher reads only a sample of each, since neither source keeps to our rule.
TEACHER_MAMS, TEACHER_DMASTE = 1000, 1500
JOINS_PER_SENTENCE = 0.15

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _read(name: str) -> list[LabelledText]:
    return read_corpus(FOLDER / f"{name}.spacy").texts


def _partial(text: LabelledText) -> LabelledText:
    """DMASTE and TSA-MD mark products and pronouns, and leave plain mentions out."""
    labels = [replace(label, findable=False) for label in text.labels]
    return replace(text, labels=labels, complete=False)


@app.command()
def prepare() -> None:
    """Write the teacher's training data, the public text for it to label, and the dev data."""
    rng, banned = random.Random(0), scoring_keys()

    def clear(texts: list[LabelledText]) -> list[LabelledText]:
        kept = [text for text in texts if not keys_of(text) & banned]
        if len(kept) < len(texts):
            print(f"Left out {len(texts) - len(kept)} of {len(texts)} texts: in a scoring set.")
        return kept

    by_trade = [clear(texts) for texts in sources.written().values()]
    written = [text for texts in by_trade for text in texts]
    joins = [j for ts in by_trade for j in joined(ts, int(len(ts) * JOINS_PER_SENTENCE), rng)]
    mams = clear(sources.mams())
    dmaste = [_partial(text) for text in clear(sources.dmaste()) if text.labels]
    tsa_md = [_partial(text) for text in clear(sources.tsa_md())]
    sample = rng.sample(mams, TEACHER_MAMS) + rng.sample(dmaste, TEACHER_DMASTE)
    files = {
        "teacher": written + sample,
        "written": written + clear(joins),
        "public": mams + dmaste + tsa_md,
        "dev": [text for name in DEV_SETS for text in dev_texts(name, 400)],
    }
    for name, texts in files.items():
        write_texts(texts, FOLDER / f"{name}.spacy")
        print(f"{name}: {len(texts)} texts")


def _fit(data: str, output: Path, rate: float, start: Path | None = None) -> None:
    overrides = {
        "paths.train": str(FOLDER / f"{data}.spacy"),
        "paths.dev": str(FOLDER / "dev.spacy"),
        "training.max_epochs": 2,
        "training.eval_frequency": 300,
        "training.batcher.size": 32,
        "training.optimizer.learn_rate.rate": rate,
    }
    config = configs.load("plain", overrides)
    if start:
        config["components"]["aspect_sentiment"] = {"source": str(start)}
    output.mkdir(parents=True, exist_ok=True)
    train(init_nlp(config), output)


@app.command()
def teacher() -> None:
    """Train on the written corpus and a little public text."""
    _fit("teacher", TEACHER, rate=2.5e-4)


@app.command()
def distil() -> None:
    """Write the student's training data."""
    public = relabelled(spacy.load(TEACHER / "model-last", config=INT8), _read("public"))
    write_texts(_read("written") + public, FOLDER / "student.spacy")


@app.command()
def student() -> None:
    """Train the teacher on, with all the text."""
    _fit("student", STUDENT, rate=1.5e-4, start=TEACHER / "model-last")


@app.command()
def check(own_sets: Annotated[list[Path] | None, typer.Argument()] = None) -> None:
    """Fail if a scoring sentence, or one from the given labelled files, is in the training data."""
    banned = scoring_keys(own_sets or ())
    texts = _read("teacher") + _read("student")
    if leaks := sorted({text.text for text in texts if keys_of(text) & banned}):
        raise SystemExit("\n".join(["Scoring sentences are in the training data:", *leaks]))
    print(f"None of {len(banned)} scoring texts is among the {len(texts)} training texts.")


@app.command()
def export() -> None:
    """Calibrate the student on the dev data and write it into the package."""
    nlp = spacy.load(STUDENT / "model-last", config=INT8)
    dev = [text for name in DEV_SETS for text in dev_texts(name) if text.labels]
    print(f"Offset of neutral: {offset_neutral(nlp, dev):.2f}")
    print(f"Temperature: {calibrate(nlp, dev):.2f}")
    save_bundle(aspect_pipe(nlp).model)


@app.command()
def score(own_sets: Annotated[list[Path] | None, typer.Argument()] = None) -> None:
    """Print the model card's tables, with a row for each of the given labelled files."""
    nlp = load_pipeline()
    print_scores(nlp, own_sets or [])
    print_robustness(nlp)
    print_thresholds(nlp)


app()
