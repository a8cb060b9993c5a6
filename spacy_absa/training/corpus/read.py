"""Reads a labelled file of any supported form, and checks its labels."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from .forms import ASTE, DOCBIN, SEMEVAL, TAGGED, THREE_LINE, open_form
from .options import ReadOptions
from .polarities import is_missing, name_polarities, parse_labels, standard
from .records import BAD_OFFSETS, NO_POLARITY, Corpus, Dropped, Label, LabelledText, Range

# As in the papers, a dropped aspect of a benchmark counts as no aspect.
_BENCHMARK_FORMS = (SEMEVAL, ASTE, THREE_LINE)


def read_corpus(path: Path, options: ReadOptions | None = None) -> Corpus:
    options = options or ReadOptions()
    given = parse_labels(options.labels)
    if not path.is_file():
        raise ValueError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    corpus = Corpus([])
    try:
        corpus.form, reader = open_form(path, options, corpus)
        texts = list(reader)
        names = _polarity_names(texts, given, corpus.form)
    except ValueError as error:
        message = str(error)
        joint = ", " if message.startswith(("line ", "row ", "record ", "task ")) else ": "
        named = message.startswith(str(path))
        raise ValueError(message if named else f"{path}{joint}{message}") from None
    for text in texts:
        if not text.text.strip():
            corpus.dropped.skip("empty text", text.place)
            continue
        labels, lost = _checked(text, names, corpus.dropped)
        # Otherwise the model would learn that the dropped words are no aspect.
        complete = text.complete and (not lost or corpus.form in _BENCHMARK_FORMS)
        corpus.texts.append(replace(text, labels=labels, complete=complete))
    if not corpus.texts:
        reasons = corpus.dropped.summary(brief=True)
        raise ValueError(" ".join([f"{path} holds no labelled text.", *reasons]))
    return corpus


def _polarity_names(texts: list[LabelledText], given: dict[str, str], form: str) -> dict[str, str]:
    spellings = {label.polarity for text in texts for label in text.labels}
    if form == DOCBIN:
        # `spacy train` takes a DocBin's labels as they are, so its model has those.
        return {spelling: given.get(standard(spelling), spelling) for spelling in spellings}
    return name_polarities(spellings, given, signed=form in (THREE_LINE, TAGGED))


def _checked(
    labelled: LabelledText, names: dict[str, str], dropped: Dropped
) -> tuple[list[Label], bool]:
    """One label for each span that lies in the text and has one polarity, and if any was lost."""
    text = labelled.text

    def place(label: Label) -> str:
        return f"{label.place or labelled.place} ({text[label.start : label.end][:40]!r})"

    by_span: dict[Range, list[Label]] = defaultdict(list)
    for label in labelled.labels:
        words = text[label.start : label.end]
        if label.start < 0 or label.end > len(text) or not words.strip():
            dropped.add(BAD_OFFSETS, label.place or labelled.place)
        elif is_missing(label.polarity):
            dropped.add(NO_POLARITY, place(label))
        elif not (polarity := names[label.polarity]):
            dropped.skip("left out by --labels", place(label))
        else:
            start = label.end - len(words.lstrip())
            end = label.start + len(words.rstrip())
            by_span[start, end].append(replace(label, start=start, end=end, polarity=polarity))
    labels, kept = [], 0
    for _, (first, *repeats) in sorted(by_span.items()):
        if all(repeat.polarity == first.polarity for repeat in repeats):
            labels.append(first)
            kept += 1 + len(repeats)
            for repeat in repeats:
                dropped.skip("repeats a label", place(repeat))
        else:
            for label in (first, *repeats):
                dropped.add("one aspect with two polarities", place(label))
    return labels, kept < len(labelled.labels)
