import json
from collections import Counter
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..training.corpus.records import LabelledText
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
)

if TYPE_CHECKING:
    from ..training.evaluation import Mistake

_HEADLINES = {
    "polarity_acc": "Accuracy on given aspects",
    "polarity_macro_f": "Macro-F1 on given aspects",
    "extraction_f": "Extraction F1",
    "end_to_end_f": "End-to-end F1",
    "triplet_f": "Triplet F1",
}


def evaluate(
    model: Annotated[str, typer.Argument(help="A pipeline, or 'default' for the bundled model.")],
    data: Annotated[Path, typer.Argument(help="A labelled file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the scores to a JSON file.")
    ] = None,
    errors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the errors to a .csv, .tsv, .xlsx or .parquet."),
    ] = None,
    labels: Labels = None,
    text_column: TextColumn = None,
    aspect_column: AspectColumn = None,
    polarity_column: PolarityColumn = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
) -> None:
    """Score polarity on given aspects, extraction, and both end to end."""
    texts = read_labelled(
        data, labels, text_column, aspect_column, polarity_column, sheet, encoding
    )
    _check_outputs(data, texts, output, errors)

    from ..pipeline.loading import aspect_pipe, load_pipeline
    from ..training.evaluation import find_mistakes, predict_examples

    nlp = load_pipeline(model)
    pipe = aspect_pipe(nlp)
    _warn_about_unknown(count_labels(texts), pipe.labels)
    examples = predict_examples(nlp, texts)
    scores = pipe.score(examples)
    if as_json:
        print(json.dumps(scores, indent=2))
    else:
        print("\n\n".join(filter(None, [format_scores(scores), format_confusion(scores)])))
    if output:
        output.write_text(json.dumps(scores, indent=2) + "\n")
    if errors:
        _write_mistakes(find_mistakes(nlp, texts, examples), errors)


def format_scores(scores: dict[str, Any]) -> str:
    lines = [
        f"{title:<28}{100 * scores[key]:5.1f}"
        for key, title in _HEADLINES.items()
        if scores.get(key) is not None
    ]
    if by_label := scores.get("polarity_per_type"):
        rows = [[name, *(f"{100 * prf[k]:.1f}" for k in "prf")] for name, prf in by_label.items()]
        lines += ["", _grid([["", "precision", "recall", "F1"], *rows])]
    return "\n".join(lines) or "Nothing to score: no aspect is labelled, and none was found."


def format_confusion(scores: dict[str, Any]) -> str:
    """The verdicts on given aspects: a row for each label, and a column for each prediction."""
    if not (confusion := scores.get("polarity_confusion")):
        return ""
    rows = [[gold, *(str(row[name]) for name in confusion)] for gold, row in confusion.items()]
    return _grid([["labelled \\ predicted", *confusion], *rows])


def _grid(rows: list[list[str]]) -> str:
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    width = max(8, *others) + 2
    return "\n".join(
        name.ljust(first) + "".join(cell.rjust(width) for cell in cells) for name, *cells in rows
    )


def _warn_about_unknown(counts: Counter[str], known: tuple[str, ...]) -> None:
    if unknown := [label for label in counts if label not in known]:
        say(
            f"Warning: the model has no label {' or '.join(map(repr, unknown))}, only "
            f"{', '.join(known)}. Such aspects ({sum(counts[label] for label in unknown)}) count "
            "as wrong. --labels OLD=NEW renames a label."
        )


def _check_outputs(
    data: Path, texts: list[LabelledText], output: Path | None, errors: Path | None
) -> None:
    """Refuse before the model runs."""
    from ..files.targets import check_apart, check_output
    from ..files.writers import TABLE_WRITERS, check_fits_cell

    paths = [path for path in (output, errors) if path]
    check_apart([data], paths)
    if errors and errors.suffix.lower() not in TABLE_WRITERS:
        raise ValueError(f"--errors: {errors} must end in one of {', '.join(TABLE_WRITERS)}.")
    if errors and errors.suffix.lower() == ".xlsx":
        for text in texts:
            check_fits_cell(text.text, f"{data}, {text.place}")
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
    if errors:
        check_output(errors)


def _write_mistakes(mistakes: "list[Mistake]", path: Path) -> None:
    from ..files.writers import TABLE_WRITERS, OutputTable
    from ..training.evaluation import MISTAKE_COLUMNS

    table = OutputTable(MISTAKE_COLUMNS, [list(astuple(mistake)) for mistake in mistakes])
    TABLE_WRITERS[path.suffix.lower()](table, path)
    say(f"Wrote {len(mistakes)} errors to {path}.")
