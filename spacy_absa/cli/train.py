from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from tqdm import tqdm

from ..text.language import looks_foreign
from ..training.adapt.folder import ModelFolder
from ..training.adapt.plan import Plan, hold_out, make_plan
from ..training.corpus.records import LabelledText, Range
from .common import (
    AspectColumn,
    Encoding,
    Labels,
    PolarityColumn,
    Sheet,
    TextColumn,
    count_labels,
    read_labelled,
    say,
    warn_about_labels,
)
from .evaluate import format_scores

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.training import Example

    from ..training.adapt.loop import Checkpoint

_MAX_RATE = 0.01
_FEW_DEV_ASPECTS = 100
_RECORDED = ("polarity_acc", "polarity_macro_f", "extraction_f", "end_to_end_f")


def train(
    data: Annotated[Path, typer.Argument(help="A labelled file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the pipeline.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a model that is in the folder.")
    ] = False,
    base: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Start afresh from this Hugging Face encoder or folder."),
    ] = None,
    lang: Annotated[str, typer.Option(help="The language of the texts, with --base.")] = "en",
    partial: Annotated[
        bool | None,
        typer.Option(
            "--partial/--complete",
            help="Whether the file lists some or all of each text's aspects. By default, guessed.",
        ),
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Passes over the data. By default, set by its size.")
    ] = None,
    rate: Annotated[float | None, typer.Option(help="The encoder's peak learning rate.")] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="For the dev split and the training.")
    ] = 0,
    labels: Labels = None,
    text_column: TextColumn = None,
    aspect_column: AspectColumn = None,
    polarity_column: PolarityColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Adapt the bundled model to your own labels, or train a new one."""
    _check_options(base, lang, rate)
    folder = ModelFolder(output, overwrite)
    texts = read_labelled(
        data, labels, text_column, aspect_column, polarity_column, sheet, encoding
    )
    if partial is not None:
        texts = _marked(texts, complete=not partial)
    training, dev = hold_out(texts, seed)
    if base is not None and not any(text.complete for text in training):
        raise ValueError(
            "A new model learns what is no aspect only from texts that list all of theirs, and "
            "none here is known to. Add --complete if they do, or leave out --base."
        )
    warn_about_labels(texts)
    if base is None and 2 * sum(looks_foreign(text.text) for text in texts) > len(texts):
        say("Warning: most texts do not look English. For another language, see --base and --lang.")

    from spacy.util import fix_random_seed

    from ..pipeline.loading import aspect_pipe, load_pipeline
    from ..training.adapt.gaps import find_unlisted, to_example, with_opinions
    from ..training.adapt.start import fresh_pipeline, initialize
    from ..training.evaluation import score_texts

    fix_random_seed(seed)
    if base is None:
        nlp = load_pipeline()
        unlisted = find_unlisted(nlp, training)
        if partial is None and _guess_partial(training, unlisted):
            training, dev = _marked(training, complete=False), _marked(dev, complete=False)
        pairs = zip(with_opinions(nlp, training), unlisted, strict=True)
        examples = [to_example(nlp, text, own) for text, own in pairs]
        before = score_texts(nlp, dev)
        _print_scores("Before", before, dev)
    else:
        nlp = fresh_pipeline(base, lang)
        examples, before = [to_example(nlp, text) for text in training], None
    suited_rate = initialize(nlp, examples)
    plan = make_plan(len(examples), base is not None, epochs)
    say(
        f"Training on {len(examples)} texts for {plan.epochs} epochs. "
        f"The model's labels: {', '.join(aspect_pipe(nlp).labels)}."
    )
    kept = _fit(nlp, examples, dev, plan, rate or suited_rate, folder)
    _print_scores("After", kept.scores, dev)
    _explain_scores(before, kept.scores, dev)
    say(f"Wrote {output}, as it was at step {kept.step} of {plan.steps}.")


def _check_options(base: str | None, lang: str, rate: float | None) -> None:
    if base is None and lang != "en":
        raise ValueError(
            f"--lang {lang} needs --base, since the bundled model reads only English. Try --base "
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    if base is not None and Path(base).is_dir() and not Path(base, "config.json").is_file():
        raise ValueError(f"--base {base} has no config.json, so it is no Hugging Face encoder.")
    if rate is not None and not 0 < rate <= _MAX_RATE:
        raise ValueError(f"--rate must be above 0 and at most {_MAX_RATE}, not {rate}.")


def _marked(texts: list[LabelledText], complete: bool) -> list[LabelledText]:
    return [replace(text, complete=complete) for text in texts]


def _guess_partial(texts: list[LabelledText], unlisted: list[list[Range]]) -> bool:
    from ..training.adapt.gaps import looks_partial

    partial = looks_partial(texts, unlisted)
    found = f"Aspects that the bundled model finds and the file lacks: {sum(map(len, unlisted))}."
    if partial:
        say(f"{found} The file looks partial, so they are left alone. If not, add --complete.")
    elif any(own and text.complete for text, own in zip(texts, unlisted, strict=True)):
        say(f"{found} It will learn to leave them out. To keep them, add --partial.")
    return partial


def _fit(
    nlp: "Language",
    examples: list["Example"],
    dev: list[LabelledText],
    plan: Plan,
    rate: float,
    folder: ModelFolder,
) -> "Checkpoint":
    """Train, and return the checkpoint that is in the folder."""
    from ..training.adapt.loop import run_steps

    steps = run_steps(nlp, examples, dev, plan, rate)
    try:
        with tqdm(steps, total=plan.steps, unit="step", disable=None, leave=False) as progress:
            for checkpoint in filter(None, progress):
                if checkpoint.keep:
                    nlp.meta["performance"] = {key: checkpoint.scores[key] for key in _RECORDED}
                    folder.save(nlp)
                    kept = checkpoint
                with tqdm.external_write_mode():
                    say(_progress_line(checkpoint, plan))
    except KeyboardInterrupt:
        left = "holds the best checkpoint so far" if folder.saved else "is as it was"
        say(f"Stopped. {folder.path} {left}.")
        raise
    return kept


def _progress_line(checkpoint: "Checkpoint", plan: Plan) -> str:
    scores = checkpoint.scores
    return (
        f"Step {checkpoint.step} of {plan.steps}: accuracy {100 * scores['polarity_acc']:.1f}, "
        f"end-to-end F1 {100 * (scores['end_to_end_f'] or 0):.1f}. "
        f"{'Saved' if checkpoint.keep else 'Worse, so not saved'}."
    )


def _print_scores(title: str, scores: dict[str, Any], dev: list[LabelledText]) -> None:
    heading = f"{title}, on {len(dev)} held-out texts with {count_labels(dev).total()} aspects:"
    print(f"\n{heading}\n{format_scores(scores)}\n", flush=True)


def _explain_scores(
    before: dict[str, Any] | None, after: dict[str, Any], dev: list[LabelledText]
) -> None:
    from ..training.adapt.loop import dev_score, noise

    if count_labels(dev).total() < _FEW_DEV_ASPECTS:
        say(f"With so few held-out aspects, chance moves a score by {100 * noise(dev):.0f} points.")
    if not all(text.complete for text in dev):
        say("Unlisted finds in partial texts are not scored, so the F1 of finding may read high.")
    if before is None:
        return
    titles = {"polarity_acc": "accuracy", "end_to_end_f": "end-to-end F1"}
    fallen = [title for key, title in titles.items() if (after[key] or 0) < (before[key] or 0)]
    if dev_score(after, dev) < dev_score(before, dev):
        say(
            "Warning: on the held-out texts, the new model is worse than the bundled one. "
            "Check the labels, or add more, before you rely on it."
        )
    elif fallen:
        say(f"Note: {' and '.join(fallen)} fell on the held-out texts.")
