"""`run` trains what results/ lacks, and `tables` rewrites the tables in docs/papers.md."""

from fnmatch import fnmatch
from functools import partial

import typer

from .grid import accuracy_on_test, all_runs, measure
from .tables import PAGE, filled

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def run(pattern: str = typer.Argument("*", help="Of run names, such as 'aoa_*'.")) -> None:
    chosen = [run for run in all_runs() if fnmatch(run.name, pattern)]
    if not chosen:
        raise SystemExit(f"No run is named {pattern!r}. A name looks like {next(all_runs()).name}.")
    for each in chosen:
        if not each.saved():
            print(f"Training {each.name}", flush=True)
            result = each.result(partial(measure, each), each_epoch=accuracy_on_test)
            print(f"{each.name}: dev accuracy {result['dev']['polarity_acc']:.1%}", flush=True)


@app.command()
def tables() -> None:
    PAGE.write_text(filled(PAGE.read_text("utf-8")), "utf-8")


app()
