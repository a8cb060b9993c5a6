"""Cuts a Doc into the sentences that an encoder reads, without annotating it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from ..ml.batch import Range, Sentence
from ..text.sentences import sentence_starts

# No word piece is shorter than a byte, so this fits a window of 512 pieces.
MAX_BYTES = 500

_NEAR = 60  # tokens
_EDGE = re.compile(r"[\s.,;:!…。！，]+")
# Where to cut a run-on, best first: after these marks, or else before these words.
_CLAUSE_END = re.compile(r"[;,…]|\.\.+|\s*\n\s*")
_CLAUSE_STARTS = ({"but", "and", "so", "however", "also"}, {"the", "i", "we", "my", "our"})


def split(doc: Doc, keep_whole: Sequence[Range] = ()) -> list[Range]:
    """Token ranges that tile the Doc. None ends inside a range of `keep_whole`."""
    if not len(doc):
        return []
    words = [token.text for token in doc]
    blocked = {i for start, end in keep_whole for i in range(start + 1, end)}
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start for sentence in doc.sents]
    else:
        starts = [0, *sentence_starts(words)]
    cuts = [i for i in starts if i not in blocked] + [len(doc)]
    spaces = doc.to_array("SPACY").tolist()
    sizes = [byte_size(word) + space for word, space in zip(words, spaces, strict=True)]
    return [
        window
        for start, end in pairwise(cuts)
        for window in _windows(words, sizes, blocked, start, end)
    ]


def sentence_spans(docs: list[Doc]) -> list[list[Span]]:
    return [[doc[start:end] for start, end in split(doc)] for doc in docs]


def to_sentences(
    doc: Doc, aspects: Iterable[Range] | None, asked: str | None = None
) -> list[Sentence]:
    """Split a Doc and share out the given aspects, which are token ranges of the Doc."""
    # Last first, so that each sentence pops its own.
    waiting = None if aspects is None else sorted(set(aspects), reverse=True)
    text = doc.text
    offsets = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).cumsum(1)
    sentences = []
    for start, end in split(doc, waiting or ()):
        own: list[Range] = []
        while waiting and waiting[-1][0] < end:
            first, last = waiting.pop()
            own.append((first - start, last - start))
        sentence_text = text[offsets[start, 0] : offsets[end - 1, 1]]
        given = None if waiting is None else own
        sentence = Sentence(doc, start, end, sentence_text, offsets[start:end], given)
        sentence.follows, sentence.asked = start > 0, asked
        sentences.append(sentence)
    return sentences


def sentence_around(span: Span) -> Span:
    """The sentence of a span, fit to quote. Only the tokens near it are read."""
    doc = span.doc
    first, last = max(span.start - _NEAR, 0), min(span.end + _NEAR, len(doc))
    cuts = [first + i for i in sentence_starts([token.text for token in doc[first:last]])]
    start = max((cut for cut in cuts if cut <= span.start), default=first)
    end = min((cut for cut in cuts if cut >= span.end), default=last)
    return doc[slice(*quotable(doc, (start, end), (span.start, span.end)))]


def quotable(doc: Doc, tokens: Range, keep: Range) -> Range:
    """A range of tokens without the white space and the stops at its edges, but with `keep`."""
    start, end = tokens
    while start < keep[0] and _EDGE.fullmatch(doc[start].text):
        start += 1
    while end > keep[1] and _EDGE.fullmatch(doc[end - 1].text):
        end -= 1
    return start, end


def byte_size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def _windows(
    words: list[str], sizes: list[int], blocked: set[int], start: int, end: int
) -> Iterator[Range]:
    if sum(sizes[start:end]) <= MAX_BYTES:
        yield start, end
        return
    while start < end:
        stop, size = start + 1, sizes[start]
        while stop < end and size + sizes[stop] <= MAX_BYTES:
            size += sizes[stop]
            stop += 1
        if stop < end:
            stop = _best_cut(words, blocked, start, stop)
        yield start, stop
        start = stop


def _best_cut(words: list[str], blocked: set[int], start: int, stop: int) -> int:
    free = [i for i in range(stop, start, -1) if i not in blocked]
    if not free:
        raise ValueError(
            f"Cannot judge the aspect that starts at {words[start][:40]!r}: with the aspects "
            f"that overlap it, it is longer than {MAX_BYTES} bytes."
        )
    late = [i for i in free if i - start >= (stop - start) / 3]
    choices = [i for i in late if _CLAUSE_END.fullmatch(words[i - 1])]
    for openers in _CLAUSE_STARTS:
        choices += [i for i in late if words[i].lower() in openers]
    return (choices or free)[0]
