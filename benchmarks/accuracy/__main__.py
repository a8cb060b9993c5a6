"""Prints tables of the model card: `python -m benchmarks.accuracy reviews semeval --model NAME`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from spacy.language import Language

from scripts.bundle.labelled import single_sentences
from scripts.bundle.scoring_sets import CATEGORISED, DEV_SETS, categorised, dev_texts
from spacy_absa.pipeline.loading import load_pipeline

from . import aspects, counting, languages, sentences


def _dev(nlp: Language) -> None:
    """The scores that choices are made on."""
    counting.print_whole_reviews(nlp, "dev")
    counting.print_headings(nlp, "dev")
    own = {"own": single_sentences(dev=True)}
    aspects.print_scores(nlp, {name: dev_texts(name, 500) for name in DEV_SETS} | own)
    sentences.print_sides(nlp, {name: categorised(name, dev=True) for name in CATEGORISED})


TABLES: dict[str, Callable[[Language], None]] = {
    "reviews": lambda nlp: counting.print_whole_reviews(nlp, "test"),
    "people": counting.print_peoples_labels,
    "headings": lambda nlp: counting.print_headings(nlp, "test"),
    "requests": counting.print_requests,
    "sentences": lambda nlp: sentences.print_sides(nlp, {n: categorised(n) for n in CATEGORISED}),
    "semeval": lambda nlp: aspects.print_scores(nlp, aspects.test_sets(brief=True)),
    "aspects": lambda nlp: aspects.print_scores(nlp, aspects.test_sets(brief=False)),
    "implied": aspects.print_implied,
    "evidence": aspects.print_evidence,
    "arts": aspects.print_robustness,
    "thresholds": aspects.print_thresholds,
    "languages": lambda nlp: aspects.print_scores(nlp, languages.test_sets()),
    "dev": _dev,
    "dev-reviews": lambda nlp: counting.print_whole_reviews(nlp, "dev"),
}


def main(
    tables: Annotated[list[str], typer.Argument(help=f"Any of: {', '.join(TABLES)}.")],
    model: str = "default",
    passages: Annotated[bool, typer.Option(help="Without, it reads each sentence alone.")] = True,
    checks: Annotated[Path | None, typer.Option(help="A TSV of `verdicts` and `text`.")] = None,
) -> None:
    if unknown := [name for name in tables if name not in TABLES]:
        raise typer.BadParameter(f"There is no table {unknown[0]!r}.")
    nlp = load_pipeline(model)
    if not passages:
        counting.read_sentences_alone(nlp)
    for name in tables:
        TABLES[name](nlp)
    if checks:
        sentences.print_checks(nlp, checks)


typer.run(main)
