"""The corpus reader that the training configs name."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ..ml.training_blocks import read_docbin
from .sentences import split
from .stored import UNKNOWN_KEY, UNKNOWN_STATEMENTS_KEY, copy_details

_known: WeakKeyDictionary[Language, dict[tuple, list[Example]]] = WeakKeyDictionary()


@registry.readers("spacy_absa.Corpus.v1")
def make_corpus(
    path: str | None, annotate: list[str] | None = None, max_length: int = 0
) -> Callable[[Language], Iterable[Example]]:
    """Read a DocBin. The pipes in `annotate`, such as a frozen parser, run on it once.

    A Doc of `max_length` tokens or more is cut into its sentences, which keep their labels.
    """
    return partial(_examples, (path, tuple(annotate or ()), max_length))


def _examples(settings: tuple, nlp: Language) -> list[Example]:
    """spaCy asks for a corpus several times as it starts, and again for each evaluation."""
    known = _known.setdefault(nlp, {})
    if settings not in known:
        known[settings] = _read(nlp, *settings)
    return list(known[settings])


def _read(
    nlp: Language, path: str | None, annotate: Iterable[str], max_length: int
) -> list[Example]:
    references = [
        part
        for doc in read_docbin(path).get_docs(nlp.vocab)
        for part in (_sentences(doc) if 0 < max_length <= len(doc) else [doc])
        if len(part)
    ]
    docs = [nlp.make_doc(reference.text) for reference in references]
    for name in annotate:
        pipe: Any = nlp.get_pipe(name)
        docs = list(pipe.pipe(docs))
    return [Example(doc, reference) for doc, reference in zip(docs, references, strict=True)]


def _sentences(doc: Doc) -> list[Doc]:
    """Each as a Doc with its span groups, which `as_doc` drops. No cut falls inside a label."""
    labelled = doc.spans.keys() - {UNKNOWN_KEY, UNKNOWN_STATEMENTS_KEY}
    ranges = split(doc, [(span.start, span.end) for key in labelled for span in doc.spans[key]])
    starts = [start for start, _ in ranges]
    parts = [doc[start:end].as_doc() for start, end in ranges]
    for key, group in doc.spans.items():
        for part in parts:
            part.spans[key] = []
        for span in group:
            for i in range(bisect_right(starts, span.start) - 1, bisect_left(starts, span.end)):
                start, end = max(span.start - starts[i], 0), span.end - starts[i]
                names = {"label": span.label, "kb_id": span.kb_id, "span_id": span.id}
                own = Span(parts[i], start, min(end, len(parts[i])), **names)
                parts[i].spans[key].append(own)
                copy_details(span, own)
    return parts
