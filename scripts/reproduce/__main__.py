"""The papers' tables: their grid of runs, and a model of your own beside them."""

from dataclasses import replace
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from spacy import require_gpu
from spacy.cli._util import parse_config_overrides
from spacy.util import import_file

from ..runs import Run
from ..tables import percent, print_table
from .grid import CORPORA, GRID, STAND_INS, System, accuracy_on_test, all_runs, measure
from .protocol import PapersRun
from .tables import PAGES, beside_ours, filled
from .trials import FOLDS, held_out_accuracy

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
Pattern = Annotated[str, typer.Argument(help="Of run names, such as 'aoa_*'.")]
Papers = Annotated[bool, typer.Option(help="Train under the papers' protocol.")]


@app.callback()
def choose_device(
    gpu_id: Annotated[int, typer.Option(help="The GPU to train on; -1 for the CPU.")] = -1,
) -> None:
    if gpu_id >= 0:
        try:
            require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise SystemExit(f"--gpu-id {gpu_id}: {error}") from None


@app.command()
def run(pattern: Pattern = "*") -> None:
    """Train what results/ lacks, in order of worth."""
    _train(_named(pattern))


@app.command()
def missing(pattern: Pattern = "*") -> None:
    """List what `run` would train, in its order."""
    for each in _named(pattern):
        if not each.saved():
            print(each.name)


def _named(pattern: str) -> list[Run]:
    chosen = [run for run in all_runs(GRID + STAND_INS) if fnmatch(run.name, pattern)]
    if not chosen:
        raise SystemExit(f"No run is named {pattern!r}. A name looks like {next(all_runs()).name}.")
    return chosen


@app.command()
def compare(
    model: str, corpus: str, seeds: int = 1, code: Path | None = None, papers: Papers = False
) -> None:
    """Train a model in configs/ as the grid would, and print its score beside ours."""
    corpus = _in_tables(corpus)
    if code is not None:
        import_file("python_code", code)
    system = _system(model, corpus, seeds, papers)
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
    papers: Papers = False,
) -> None:
    """Try settings on held-out quarters of the training set. The test set has no part in it."""
    corpus = _in_tables(corpus)
    changes = parse_config_overrides([f"--{setting}" for setting in settings or ()], env_var=None)
    runs = _system(model, corpus, folds, papers).runs(corpus)
    scores = [held_out_accuracy(replace(run, overrides=run.overrides | changes)) for run in runs]
    print(f"Held-out accuracy: {percent(*scores)}")


def _system(model: str, corpus: str, seeds: int, papers: bool) -> System:
    system = System(model, (corpus,), seeds)
    return system.papers() if papers else system


def _in_tables(corpus: str) -> str:
    if (corpus := corpus.removesuffix("-paper")) not in CORPORA:
        raise SystemExit(f"The tables have no corpus {corpus!r}, only {', '.join(CORPORA)}.")
    return corpus


def _train(runs: list[Run]) -> None:
    for each in runs:
        if each.saved():
            continue
        print(f"Training {each.name}", flush=True)
        if isinstance(each, PapersRun):
            best = each.best_on_test()["test"]["polarity_acc"]
            print(f"{each.name}: best test accuracy {best:.1%}", flush=True)
        else:
            result = each.result(partial(measure, each), accuracy_on_test if each.whole else None)
            if "dev" in result:
                print(f"{each.name}: dev accuracy {result['dev']['polarity_acc']:.1%}", flush=True)


@app.command()
def tables() -> None:
    """Rewrite the tables in docs/papers.md and docs/models.md."""
    for page in PAGES:
        page.write_text(filled(page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    # On Windows, a pattern would otherwise be taken for the names of files.
    app(windows_expand_args=False)
