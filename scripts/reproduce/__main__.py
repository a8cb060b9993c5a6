"""Runs under the papers' protocol: the grid, its tables, and a model of your own beside them."""

from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import typer
from spacy.util import import_file

from ..runs import Run
from ..tables import print_table
from .grid import CORPORA, System, accuracy_on_test, all_runs, measure
from .tables import PAGE, beside_ours, filled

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
    if (corpus := corpus.removesuffix("-paper")) not in CORPORA:
        raise SystemExit(f"The tables have no corpus {corpus!r}, only {', '.join(CORPORA)}.")
    if code is not None:
        import_file("python_code", code)
    system = System(model, (corpus,), seeds)
    _train(system.runs(corpus))
    heads, *rows = beside_ours(system, corpus)
    print_table(heads, rows)


def _train(runs: list[Run]) -> None:
    for each in runs:
        if not each.saved():
            print(f"Training {each.name}", flush=True)
            result = each.result(partial(measure, each), each_epoch=accuracy_on_test)
            print(f"{each.name}: dev accuracy {result['dev']['polarity_acc']:.1%}", flush=True)


@app.command()
def tables() -> None:
    """Rewrite the tables in docs/papers.md."""
    PAGE.write_text(filled(PAGE.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    # On Windows, a pattern would otherwise be taken for the names of files.
    app(windows_expand_args=False)
