"""`spacy-absa train` beside SetFitABSA, on the same few Lap14 sentences. Prints a table."""

import json
import random
import subprocess
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import spacy
import typer
from spacy.training import Example

from scripts.corpora import PUBLIC
from scripts.fetch import fetch
from scripts.measures import headlines
from scripts.results import remembered, saved
from spacy_absa.analysis.fingerprint import DEFAULT, model_digest
from spacy_absa.pipeline.loading import load_pipeline
from spacy_absa.pipeline.scorer import score_polarity, score_spans
from spacy_absa.training.corpus.docbin import to_doc
from spacy_absa.training.corpus.read import read_corpus
from spacy_absa.training.corpus.records import Label, LabelledText
from spacy_absa.training.evaluation import score_texts

from .few_shot_runs import print_results, run_train

SIZES = (50, 200)
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
COLUMNS = {
    "polarity_acc": "accuracy",
    "end_to_end_f": "end-to-end F1",
    "restaurants_acc": "Rest14 accuracy",
    "seconds": "training, s",
}


@cache
def texts_of(corpus: str, test: bool) -> list[LabelledText]:
    return [text.aspects_only() for text in read_corpus(fetch(PUBLIC[corpus][test])).texts]


def sample_rows(size: int, seed: int) -> list[dict[str, Any]]:
    """SetFit's table, which both systems read. It has no place for a text without aspects."""
    unique = {text.text: text for text in texts_of("lap14", test=False) if text.labels}
    return [
        {
            "text": text.text,
            "span": (words := text.text[label.start : label.end]),
            "label": label.polarity,
            "ordinal": sum(text.text.startswith(words, at) for at in range(label.start)),
        }
        for text in random.Random(seed).sample(list(unique.values()), size)
        for label in text.labels
    ]


def run_ours(size: int, seed: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        if size:
            data, model = Path(folder) / "labels.jsonl", Path(folder) / "model"
            data.write_text("".join(json.dumps(row) + "\n" for row in sample_rows(size, seed)))
            timing = {"seconds": run_train(data, model, "--seed", str(seed))}
            nlp = load_pipeline(model)
        else:
            timing, nlp = {}, load_pipeline()
    restaurants = score_texts(nlp, texts_of("rest14", test=True))["polarity_acc"]
    scores = headlines(score_texts(nlp, texts_of("lap14", test=True)))
    return scores | timing | {"restaurants_acc": restaurants}


def run_setfit(
    python: Path, size: int, settings: dict[str, Any], test: list[LabelledText]
) -> dict[str, float]:
    job = settings | {
        "train": sample_rows(size, settings["seed"]),
        "test": [{"text": t.text, "aspects": [(a.start, a.end) for a in t.labels]} for t in test],
    }
    with TemporaryDirectory() as folder:
        job_file, answers_file = Path(folder) / "job.json", Path(folder) / "answers.json"
        job_file.write_text(json.dumps(job))
        script = Path(__file__).with_name("few_shot_setfit.py")
        # -I keeps our package off its path. Standard output is for the table alone.
        subprocess.run([python, "-I", script, job_file, answers_file], check=True, stdout=2)
        answers = json.loads(answers_file.read_text())
    return headlines(score_answers(answers, test)) | {"seconds": answers["seconds"]}


def score_answers(answers: dict[str, Any], test: list[LabelledText]) -> dict[str, Any]:
    """Another system's answers, through the scorer that our pipe uses."""
    nlp = spacy.blank("en")
    judged = [
        (label.polarity, polarity, 1.0)
        for text, given in zip(test, answers["given"], strict=True)
        for label, polarity in zip(text.labels, given, strict=True)
    ]
    examples = [
        Example(to_doc(nlp, LabelledText(text.text, [Label(*a) for a in found])), to_doc(nlp, text))
        for text, found in zip(test, answers["found"], strict=True)
    ]
    return score_polarity(judged) | score_spans(examples)


def main(
    setfit_python: Annotated[
        Path | None, typer.Option(help="SetFit's Python. Without it, its saved results are shown.")
    ] = None,
    setfit_steps: Annotated[int, typer.Option(help="For each of its two encoders.")] = 100,
    spacy_model: Annotated[str, typer.Option(help="Gives SetFit its nouns.")] = "en_core_web_lg",
    seeds: int = 3,
    sizes: Annotated[
        list[int] | None, typer.Option("--size", help="By default, 50 and 200.")
    ] = None,
) -> None:
    bundle = {"bundle": model_digest(DEFAULT)[:16]}
    rows = {("0", "spacy-absa"): [remembered("few-shot/0", bundle, partial(run_ours, 0, 0))]}
    # Seeds outermost, so that a stopped benchmark has whole tables to show with fewer seeds.
    for seed in range(seeds):
        for size in sizes or SIZES:
            name = f"few-shot/{size}_seed{seed}"
            ours = remembered(name, bundle, partial(run_ours, size, seed))
            rows.setdefault((str(size), "spacy-absa"), []).append(ours)
            settings = {
                "encoder": ENCODER,
                "spacy_model": spacy_model,
                "steps": setfit_steps,
                "seed": seed,
            }
            theirs = saved(name := f"{name}_setfit{setfit_steps}", settings)
            if setfit_python:
                run = partial(run_setfit, setfit_python, size, settings, texts_of("lap14", True))
                theirs = remembered(name, settings, run)
            if theirs:
                rows.setdefault((str(size), "SetFitABSA"), []).append(theirs)
    print_results(("sentences", "system"), COLUMNS, rows)


if __name__ == "__main__":
    typer.run(main)
