"""Time and peak memory from a file of reviews to a report, and of adding to large results."""

import json
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from .memory import measure, write_reviews

app = typer.Typer(add_completion=False)
Reviews = Annotated[Path, typer.Argument(help="A file of reviews.")]


@app.command()
def report(
    reviews: Reviews,
    beside: Annotated[Path | None, typer.Option(help="A checkout to compare with.")] = None,
) -> None:
    """One `analyze --report` with no other flag, start-up included."""
    with TemporaryDirectory() as folder:
        for checkout in filter(None, (beside, Path(__file__).parent.parent)):
            outputs = ["-o", f"{folder}/results.jsonl", "--report", f"{folder}/report.html"]
            _show(str(checkout), measure([reviews.absolute(), *outputs], checkout))


@app.command()
def append(reviews: Reviews, earlier: int = 100_000, new: int = 1000) -> None:
    """The same new reviews, alone and added to earlier results."""
    with TemporaryDirectory() as folder:
        export, alone, results = (Path(folder, n) for n in ("new.csv", "alone.jsonl", "all.jsonl"))
        write_reviews(reviews, new, export)
        command: list[str | Path] = [export, "--text-column", "text", "-o"]
        _show(f"{new:,} alone", measure([*command, alone]))
        # Copies with other endings stand in for the earlier reviews, which saves judging them.
        records = list(map(json.loads, alone.read_bytes().splitlines()))
        with results.open("w", encoding="utf-8") as file:
            for row, record in enumerate(islice(cycle(records), earlier), 1):
                print(
                    json.dumps(record | {"row": row, "text": f"{record['text']} {row}"}), file=file
                )
        _show(f"{new:,} added to {earlier:,}", measure([*command, results, "--append"]))


def _show(name: str, measured: tuple[float, float]) -> None:
    print(f"{name}: {measured[1]:,.1f} s, {measured[0]:,.0f} MB", flush=True)


if __name__ == "__main__":
    app()
