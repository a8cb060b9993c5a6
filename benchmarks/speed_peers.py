"""The speed of the bundled model beside the usual approach and SetFitABSA. Prints tables.

Each system runs in a fresh process, one after another. Use an idle machine.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from scripts.corpora import PUBLIC
from scripts.fetch import fetch
from scripts.tables import print_table
from spacy_absa.training.corpus.read import read_corpus

from .speed import read_reviews
from .speed_systems import Job

BASELINE = "google-bert/bert-base-uncased"
SETFIT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SETFIT_SENTENCES = 100


def typical_reviews(texts: list[str], count: int) -> list[str]:
    """Those nearest to the median length."""
    middle = sorted(map(len, texts))[len(texts) // 2]
    return sorted(texts, key=lambda text: abs(len(text) - middle))[:count]


def one_text(texts: list[str], characters: int) -> str:
    joined = "\n\n".join(texts) + "\n\n"
    return (joined * (characters // len(joined) + 1))[:characters]


def setfit_settings(folder: Path, spacy_model: str) -> Job:
    """Its heads learn which nouns go on to the second encoder. Tuning would not change speed."""
    texts = {text.text: text for text in read_corpus(fetch(PUBLIC["rest14"][0])).texts}
    rows = [
        {
            "text": text.text,
            "span": (words := text.text[label.start : label.end]),
            "label": label.polarity,
            "ordinal": text.text.count(words, 0, label.start),
        }
        for text in random.Random(0).sample(list(texts.values()), SETFIT_SENTENCES)
        for label in text.labels
    ]
    return {
        "folder": str(folder / "setfit"),
        "encoder": SETFIT_ENCODER,
        "spacy_model": spacy_model,
        "steps": 1,
        "seed": 0,
        "train": rows,
    }


def launch(name: str, job: Job, folder: Path, python: Path | None = None) -> Job:
    print(f"Running {name}.", file=sys.stderr)
    job_file, result_file = folder / "job.json", folder / "result.json"
    job_file.write_text(json.dumps(job | {"launched": time.time()}))
    script = Path(__file__).with_name("speed_systems.py")
    # SetFit's spaCy would import our plugin if it found it on the path.
    env = os.environ | ({"PYTHONPATH": ""} if python else {})
    command = [python or Path(sys.executable), script, name, job_file, result_file]
    # Standard output is for the tables alone.
    subprocess.run(list(map(str, command)), check=True, stdout=2, env=env)
    return json.loads(result_file.read_text())


def print_systems(results: dict[str, Job], limit: float, reviews: int) -> None:
    baseline = results["baseline"]["runs"]["sample"]["seconds"]

    def rates(seconds: float) -> list[str]:
        return [f"{reviews / seconds:,.1f}", f"{baseline / seconds:.1f}"]

    rows = [
        [
            name,
            *rates((run := result["runs"]["sample"])["seconds"]),
            f"{1000 * result['latency']:,.0f}",
            f"{result['start_up']:.1f}",
            f"{run['megabytes']:,.0f}",
            f"{run['aspects']:,}",
        ]
        for name, result in results.items()
    ]
    heads = ["system", "reviews a second", "times the baseline", "one review, ms", "start-up, s"]
    print_table(
        [*heads, "peak memory, MB", "aspects"], [*rows, ["limit", *rates(limit), "", "", "", ""]]
    )


def print_scaling(ours: Job, lengths: list[int]) -> None:
    seconds = (ours["runs"][f"{size} characters"]["seconds"] for size in lengths)
    rows = ([f"{size:,}", f"{own:,.2f}"] for size, own in zip(lengths, seconds, strict=True))
    print_table(["characters in one text", "seconds"], rows)


def main(
    reviews: Annotated[Path, typer.Argument(help="A file of reviews.")],
    text_column: str | None = None,
    setfit_python: Annotated[
        Path | None, typer.Option(help="The Python of SetFit's environment. Without it, no SetFit.")
    ] = None,
    spacy_model: Annotated[str, typer.Option(help="Gives SetFit its nouns.")] = "en_core_web_lg",
    sample: Annotated[int, typer.Option(min=1, help="Reviews that every system gets.")] = 60,
    singles: Annotated[int, typer.Option(min=1, help="Typical reviews, timed one by one.")] = 15,
    longest: Annotated[int, typer.Option(min=100, help="Characters in one text.")] = 100_000,
) -> None:
    texts = read_reviews(reviews, text_column)
    lengths = [longest // 8, longest // 4, longest // 2, longest]
    shared = {"sample": texts[:sample]}
    own = {f"{size} characters": [one_text(texts, size)] for size in lengths}
    job: Job = {"runs": shared, "typical": typical_reviews(texts, singles), "baseline": BASELINE}

    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        job["found"] = launch("prepare", job, folder)
        ours = launch("ours", job | {"runs": shared | own}, folder)
        results = {"spacy_absa": ours, "baseline": launch("baseline", job, folder)}
        if setfit_python:
            job["setfit"] = setfit_settings(folder, spacy_model)
            launch("train-setfit", job, folder, setfit_python)
            results["SetFitABSA"] = launch("setfit", job, folder, setfit_python)

    # Only now: a child's peak memory starts from its parent's.
    from .speed_limit import limit_seconds

    limit = limit_seconds(ours["runs"]["sample"]["pieces"])
    print(
        f"Threads: {ours['threads']}. The file's {len(texts):,} reviews average "
        f"{mean(map(len, texts)):.0f} characters, and the sample's {len(shared['sample'])} average "
        f"{mean(map(len, shared['sample'])):.0f}. A typical review has {len(job['typical'][0])}.\n"
    )
    print_systems(results, limit, len(shared["sample"]))
    print_scaling(ours, lengths)


if __name__ == "__main__":
    typer.run(main)
