"""Runs under the papers' protocol: the grid, its tables, and a model of your own beside them."""

from dataclasses import replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides
from spacy.util import import_file

from ..runs import Run
from ..tables import percent, print_table
from .grid import CORPORA, System, accuracy_on_test, all_runs, measure
from .tables import PAGE, beside_ours, filled
from .trials import FOLDS, held_out_accuracy

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def run(pattern: str = typer.Argument("*", help="Of run names, such as 'aoa_*'.")) -> None:
    """Train what results/ lacks."""
    chosen = [run for run in all_runs() if fnmatch(run.name, pattern)]
    if not chosen:
        raise SystemExit(f"No run is named {pattern!r}. A name looks like {next(all_runs()).name}.")
    _train(chosen)


@app.command()
def compare(model: str, corpus: str, seeds: int = 1, code: Path | None = None) -> None:
    """Train a model in configs/ as the grid would, and print its score beside ours."""
    corpus = _in_tables(corpus)
    if code is not None:
        import_file("python_code", code)
    system = System(model, (corpus,), seeds)
    _train(system.runs(corpus))
    heads, *rows = beside_ours(system, corpus)
    print_table(heads, rows)


@app.command()
def trial(
    model: str,
    corpus: str,
    settings: Annotated[
        list[str] | None, typer.Argument(help="Such as training.max_epochs=20.")
    ] = None,
    folds: Annotated[int, typer.Option(min=1, max=FOLDS)] = 1,
) -> None:
    """Try settings on held-out quarters of the training set. The test set has no part in it."""
    corpus = _in_tables(corpus)
    changes = parse_config_overrides([f"--{setting}" for setting in settings or ()], env_var=None)
    runs = System(model, (corpus,), folds).runs(corpus)
    scores = [held_out_accuracy(replace(run, overrides=run.overrides | changes)) for run in runs]
    print(f"Held-out accuracy: {percent(*scores)}")


def _in_tables(corpus: str) -> str:
    if (corpus := corpus.removesuffix("-paper")) not in CORPORA:
        raise SystemExit(f"The tables have no corpus {corpus!r}, only {', '.join(CORPORA)}.")
    return corpus


def _train(runs: list[Run]) -> None:
    for each in runs:
        if not each.saved():
            print(f"Training {each.name}", flush=True)
            result = each.result(partial(measure, each), each_epoch=accuracy_on_test)
            if "dev" in result:
                print(f"{each.name}: dev accuracy {result['dev']['polarity_acc']:.1%}", flush=True)


@app.command()
def tables() -> None:
    """Rewrite the tables in docs/papers.md."""
    PAGE.write_text(filled(PAGE.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    # On Windows, a pattern would otherwise be taken for the names of files.
    app(windows_expand_args=False)
