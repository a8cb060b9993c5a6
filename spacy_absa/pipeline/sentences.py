"""Cuts a Doc into the sentences that an encoder reads, without annotating it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..ml.batch import Range, Sentence
from ..text.edits import Cleaned
from ..text.phrases import quotable
from ..text.sentences import sentence_starts
from .tokens import Starts, Tokens, own_starts

# No word piece is shorter than a byte, so this fits a window of 512 pieces.
MAX_BYTES = 500

_NEAR = 60  # tokens
# A text starts afresh after this many characters, so that a long one can be read in parts.
_LONGEST_STRETCH = 10_000
# Where to cut a run-on, best first: after these marks, or else before these words.
_CLAUSE_END = re.compile(r"[;,…]|\.\.+|\s*\n\s*")
_CLAUSE_STARTS = ({"but", "and", "so", "however", "also"}, {"the", "i", "we", "my", "our"})


def split(doc: Doc, keep_whole: Sequence[Range] = ()) -> list[Range]:
    """Token ranges that tile `doc`. None ends inside a range of `keep_whole`."""
    return sentence_cuts(Tokens.of(doc), own_starts(doc), keep_whole, bullets=False)


def sentence_spans(docs: list[Doc]) -> list[list[Span]]:
    return [[doc[start:end] for start, end in split(doc)] for doc in docs]


def to_sentences(doc: Doc, aspects: Iterable[Range] | None) -> list[Sentence]:
    """The sentences of `doc` as it stands, each with its share of `aspects`, in tokens."""
    tokens, given = Tokens.of(doc), None if aspects is None else list(aspects)
    cuts = sentence_cuts(tokens, own_starts(doc), given or (), bullets=True)
    return sentences_between(tokens, cuts, given, None, Cleaned.of(tokens.text))


def sentence_cuts(
    tokens: Tokens, starts: Starts, keep_whole: Sequence[Range], bullets: bool
) -> list[Range]:
    """Ranges that tile `tokens`: sentences, with those at `starts`, and none too long to read.

    None ends inside a range of `keep_whole`. With `bullets`, a sign that opens a line goes with it.
    """
    if not (words := tokens.words):
        return []
    blocked = {i for start, end in keep_whole for i in range(start + 1, end)}
    others = () if starts.complete else sentence_starts(words, bullets)
    cuts = sorted({0, *starts.tokens, *others, len(words)} - blocked)
    edges = [*tokens.offsets[:, 0].tolist(), len(tokens.text)]
    return [
        window
        for start, end in pairwise(cuts)
        for window in _windows(tokens, edges, blocked, start, end)
    ]


def sentences_between(
    tokens: Tokens,
    cuts: list[Range],
    aspects: list[Range] | None,
    asked: str | None,
    cleaned: Cleaned,
) -> list[Sentence]:
    """A Sentence for each range of `cuts`, less the white space at its edges.

    `aspects` are ranges of `tokens`, and `cleaned` leads from their text to the one given.
    """
    # Last first, so that each sentence pops its own.
    waiting = None if aspects is None else sorted(set(aspects), reverse=True)
    words, offsets = [word.lower() for word in tokens.words], tokens.offsets.tolist()
    origins = [(cleaned.starts[start], cleaned.ends[end - 1]) for start, end in offsets]
    sentences: list[Sentence] = []
    for start, end in cuts:
        own: list[Range] = []
        while waiting and waiting[-1][0] < end:
            own.append(waiting.pop())
        while start < (own[0][0] if own else end) and words[start].isspace():
            start += 1
        while end > max([start, *(last for _, last in own)]) and words[end - 1].isspace():
            end -= 1
        if start == end:
            continue
        stretch = offsets[start][0] // _LONGEST_STRETCH
        follows = bool(sentences) and offsets[sentences[-1].start][0] // _LONGEST_STRETCH == stretch
        sentences.append(
            Sentence(
                doc=tokens.doc,
                start=start,
                text=tokens.text[offsets[start][0] : offsets[end - 1][1]],
                words=words[start:end],
                offsets=tokens.offsets[start:end],
                origins=origins[start:end],
                aspects=None if waiting is None else [(a - start, b - start) for a, b in own],
                follows=follows,
                asked=asked,
            )
        )
    return sentences


def sentence_around(span: Span) -> Span:
    """The sentence of `span`, fit to quote. Only the tokens near it are read."""
    first = max(span.start - _NEAR, 0)
    words = [token.text for token in span.doc[first : span.end + _NEAR]]
    cuts, own = list(sentence_starts(words)), (span.start - first, span.end - first)
    start = max((cut for cut in cuts if cut <= own[0]), default=0)
    end = min((cut for cut in cuts if cut >= own[1]), default=len(words))
    start, end = quotable(words, (start, end), own)
    return span.doc[first + start : first + end]


def byte_size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def _windows(
    tokens: Tokens, edges: list[int], blocked: set[int], start: int, end: int
) -> Iterator[Range]:
    def size_of(first: int, last: int) -> int:
        return byte_size(tokens.text[edges[first] : edges[last]])

    if size_of(start, end) <= MAX_BYTES:
        yield start, end
        return
    while start < end:
        stop, size = start + 1, size_of(start, start + 1)
        while stop < end and (size := size + size_of(stop, stop + 1)) <= MAX_BYTES:
            stop += 1
        if stop < end:
            stop = _best_cut(tokens.words, blocked, start, stop)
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
