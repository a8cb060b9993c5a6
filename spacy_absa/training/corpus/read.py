"""Reads a labelled file of any supported form, and checks its labels."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .forms import ACOS, ASTE, DOCBIN, MEMD, SEMEVAL, STATEMENTS, TAGGED, THREE_LINE, open_form
from .options import ReadOptions
from .polarities import is_missing, name_polarities, parse_labels, standard
from .records import BAD_OFFSETS, NO_POLARITY, Corpus, Dropped, Label, LabelledText, Range

# As in the papers, a dropped aspect of a benchmark counts as no aspect.
_BENCHMARK_FORMS = (SEMEVAL, ASTE, ACOS, MEMD, THREE_LINE)

# These say for each text whether its verdicts with no aspect are marked.
_SAY_SO = (DOCBIN, STATEMENTS)


def read_corpus(path: Path, options: ReadOptions | None = None) -> Corpus:
    """The labelled texts of the file at `path`. `options` settle what the file leaves open."""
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
    # Whoever marks one verdict with no aspect has looked for them in every text.
    marks_unnamed = any(text.unnamed for text in texts) and corpus.form not in _SAY_SO
    for text in texts:
        if not text.text.strip():
            corpus.dropped.skip("empty text", text.place)
            continue
        checked = _checked(text, names, corpus.dropped)
        if corpus.form in _BENCHMARK_FORMS:
            checked.complete = text.complete
        if marks_unnamed and checked.unnamed is None:
            checked.unnamed = []
        corpus.texts.append(checked)
    if not corpus.texts:
        reasons = corpus.dropped.summary(brief=True)
        raise ValueError(" ".join([f"{path} holds no labelled text.", *reasons]))
    _settle_requests(corpus)
    return corpus


def _settle_requests(corpus: Corpus) -> None:
    """Whoever marks one request has looked at every complaint. A file with none says nothing."""
    marked = [label for text in corpus.texts for label in text.statements if label.request]
    known = any(label.polarity == "negative" for label in marked)
    if others := sum(label.polarity != "negative" for label in marked):
        corpus.notes.append(f"Only a negative verdict is a request, so {others} others are none.")

    def settled(labels: list[Label]) -> list[Label]:
        return [
            replace(a, request=bool(a.request) if known and a.polarity == "negative" else None)
            for a in labels
        ]

    for text in corpus.texts:
        text.labels, text.unnamed = settled(text.labels), text.unnamed and settled(text.unnamed)


def _polarity_names(texts: list[LabelledText], given: dict[str, str], form: str) -> dict[str, str]:
    spellings = {spelling for text in texts for spelling in text.polarities}
    if form == DOCBIN:
        # `spacy train` takes a DocBin's labels as they are, so its model has those.
        return {spelling: given.get(standard(spelling), spelling) for spelling in spellings}
    return name_polarities(spellings, given, signed=form in (THREE_LINE, TAGGED))


def _checked(labelled: LabelledText, names: dict[str, str], dropped: Dropped) -> LabelledText:
    """With the labels that lie in the text and have a polarity, and one for each aspect.

    The text stays complete only if no label was lost.
    """
    text = labelled.text

    def place(label: Label) -> str:
        return f"{label.place or labelled.place} ({text[label.start : label.end][:40]!r})"

    def sound(labels: list[Label]) -> Iterator[Label]:
        for label in labels:
            words = text[label.start : label.end]
            if label.start < 0 or label.end > len(text) or not words.strip():
                dropped.add(BAD_OFFSETS, label.place or labelled.place)
            elif is_missing(label.polarity):
                dropped.add(NO_POLARITY, place(label))
            elif not (polarity := names[label.polarity]):
                dropped.skip("left out by `labels`", place(label))
            else:
                start = label.end - len(words.lstrip())
                end = label.start + len(words.rstrip())
                yield replace(label, start=start, end=end, polarity=polarity)

    by_span: dict[Range, list[Label]] = defaultdict(list)
    for label in sound(labelled.labels):
        by_span[label.ranges[0]].append(label)
    labels, kept = [], 0
    for _, (first, *repeats) in sorted(by_span.items()):
        if all(repeat.polarity == first.polarity for repeat in repeats):
            labels.append(first)
            kept += 1 + len(repeats)
            for repeat in repeats:
                if repeat.topic == first.topic:
                    dropped.skip("repeats a label", place(repeat))
        else:
            for label in (first, *repeats):
                dropped.add("one aspect with two polarities", place(label))
    pairs = [*labelled.categories, *((a.topic, a.polarity) for a in labelled.statements)]
    categories = [
        (topic, names[polarity])
        for topic, polarity in pairs
        if topic and not is_missing(polarity) and names[polarity]
    ]
    return replace(
        labelled,
        labels=labels,
        complete=labelled.complete and kept == len(labelled.labels),
        unnamed=labelled.unnamed and list(dict.fromkeys(sound(labelled.unnamed))),
        categories=list(dict.fromkeys(categories)),
    )
