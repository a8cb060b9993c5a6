"""Scores a pipeline on labelled texts. spaCy is imported late, so a bad file is refused at once."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..files.decoding import detect_encoding, read_text
from ..files.targets import check_apart, check_output
from ..files.writers import TABLE_WRITERS, check_fits_cell
from ..text.topics import parse_topics
from .corpus.options import ReadOptions
from .corpus.records import LabelledText
from .notes import Say, count_labels, count_topics, read_aloud, to_stderr

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.training import Example

    from ..pipeline.pipe import AspectSentiment


def evaluate(
    model: str | Path,
    data: Path,
    options: ReadOptions | None = None,
    *,
    topics: Path | None = None,
    code: Path | None = None,
    output: Path | None = None,
    errors: Path | None = None,
    say: Say = to_stderr,
) -> dict[str, Any]:
    """Score `model`, a pipeline or a bundled model's name, on the labelled file `data`.

    options: What the file leaves open, such as the names of its columns.
    topics: A file of topics to place the statements under.
    code: A Python file that registers the model's functions.
    output: A JSON file for the scores.
    errors: A table for the mistakes.
    say: Takes each message.
    """
    texts = read_aloud(data, options, say)
    listed = topics and parse_topics(read_text(topics, detect_encoding(topics)), str(topics))
    _check_outputs([data, *filter(None, [topics])], texts, output, errors)

    from spacy.util import import_file

    from ..pipeline.loading import aspect_pipe, load_pipeline
    from .mistakes import find_mistakes, write_mistakes

    if code is not None:
        if code.suffix != ".py" or not code.is_file():
            raise ValueError(f"`code`: there is no Python file {code}.")
        import_file("python_code", code)
    nlp = load_pipeline(model)
    pipe = aspect_pipe(nlp)
    pipe.topics = listed or pipe.topics
    _warn_about_unknown(texts, pipe, say)
    examples = predict_examples(nlp, texts)
    scores = _scores(pipe, examples)
    if output:
        output.write_text(json.dumps(scores, indent=2) + "\n")
    if errors:
        mistakes = find_mistakes(nlp, texts, examples)
        write_mistakes(mistakes, errors)
        say(f"Wrote {len(mistakes)} errors to {errors}.")
    return scores


def predict_examples(nlp: "Language", texts: Iterable[LabelledText]) -> list["Example"]:
    """Run the pipeline on the raw texts, and pair each result with its reference."""
    from spacy.training import Example

    from ..pipeline.stored import ASKED_KEY
    from .corpus.docbin import to_doc

    references = [to_doc(nlp, text) for text in texts]
    docs = [nlp.make_doc(reference.text) for reference in references]
    for doc, reference in zip(docs, references, strict=True):
        doc.user_data[ASKED_KEY] = reference.user_data.get(ASKED_KEY)
    return [Example(*pair) for pair in zip(nlp.pipe(docs), references, strict=True)]


def score_texts(nlp: "Language", texts: Iterable[LabelledText]) -> dict[str, Any]:
    from ..pipeline.loading import aspect_pipe

    return _scores(aspect_pipe(nlp), predict_examples(nlp, texts))


def _scores(pipe: "AspectSentiment", examples: list["Example"]) -> dict[str, Any]:
    """Without the copies under spaCy's own names."""
    return {key: each for key, each in pipe.score(examples).items() if not key.startswith("spans_")}


def _warn_about_unknown(texts: list[LabelledText], pipe: "AspectSentiment", say: Say) -> None:
    counts, topics = count_labels(texts), count_topics(texts)
    if unknown := [label for label in counts if label not in pipe.labels]:
        say(
            f"Warning: the model has no label {' or '.join(map(repr, unknown))}, only "
            f"{', '.join(pipe.labels)}. Such verdicts ({sum(counts[label] for label in unknown)}) "
            "count as wrong. `labels=OLD=NEW` renames a label."
        )
    unknown = [topic for topic, _ in topics.most_common() if topic not in pipe.topic_names]
    if unknown and len(unknown) == len(topics):
        say("The model has none of the file's topics, so they are not scored. `topics` lists them.")
    elif unknown:
        say(
            f"Warning: the model lacks {len(unknown)} of the file's topics, such as "
            f"{unknown[0]!r}. They count as missed."
        )


def _check_outputs(
    inputs: list[Path], texts: list[LabelledText], output: Path | None, errors: Path | None
) -> None:
    """Refuse before the model runs."""
    paths = [path for path in (output, errors) if path]
    check_apart(inputs, paths)
    if errors and errors.suffix.lower() not in TABLE_WRITERS:
        raise ValueError(f"`errors`: {errors} must end in one of {', '.join(TABLE_WRITERS)}.")
    if errors and errors.suffix.lower() == ".xlsx":
        for text in texts:
            check_fits_cell(text.text, f"{inputs[0]}, {text.place}")
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
    if errors:
        check_output(errors)
