"""Turns a file's bytes into text, whatever saved it."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO, TextIO, cast

import chardet

# What is left of bytes that could not be decoded, or of half an emoji.
SURROGATE = re.compile("[\ud800-\udfff]")

_GZIP = b"\x1f\x8b"
_WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_LEGACY = ["cp1252", "cp1250", "cp1251", "mac-roman", "cp932", "gb18030"]
# English with a few accents fits every code page about equally, and most such files are Western.
_MIN_CONFIDENCE = 0.05


def read_text(path: Path, encoding: str | None = None) -> str:
    """The whole of a text file, gzipped or not, with no byte-order mark and "\\n" line ends."""
    encoding = encoding or detect_encoding(path)
    with open_text(path, encoding) as stream:
        text = stream.read().replace("\r\n", "\n").replace("\r", "\n")
    if damaged := SURROGATE.search(text):
        line = text.count("\n", 0, damaged.start()) + 1
        raise ValueError(f"{path}, line {line}: not valid {encoding}. Save the file as UTF-8.")
    return text


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as stream:
        if not stream.peek(2).startswith(_GZIP):
            yield stream
            return
        try:
            with gzip.open(stream) as unpacked:
                yield cast(IO[bytes], unpacked)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"The gzip file is damaged or cut short: {error}") from None


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Line ends are kept, and bytes that cannot be decoded come out as `SURROGATE`s."""
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise ValueError(f"There is no encoding called {encoding!r}.") from None
    with (
        open_bytes(path) as raw,
        io.TextIOWrapper(raw, encoding, "surrogateescape", newline="") as stream,
    ):
        try:
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream
        except UnicodeError as error:
            raise ValueError(f"The file is not valid {encoding}: {error}") from None


def detect_encoding(path: Path) -> str:
    with open_bytes(path) as stream:
        head = stream.read(4096)
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in head:
        wide = chardet.detect(head)["encoding"]
        if wide and wide.lower() in _WIDE:
            return wide.lower()
    # The first accent may be far down the file, so ASCII lines are no evidence.
    with open_text(path, "utf-8") as text:
        lines = list(islice(filterfalse(str.isascii, text), 200))
    damaged = [line for line in lines if SURROGATE.search(line)]
    if 2 * len(damaged) <= len(lines) or head.startswith(codecs.BOM_UTF8):
        return "utf-8"
    evidence = "".join(damaged).encode("utf-8", "surrogateescape")
    guess = chardet.detect(evidence, include_encodings=_LEGACY)
    if guess["encoding"] and guess["confidence"] >= _MIN_CONFIDENCE:
        return guess["encoding"].lower()
    return "windows-1252"
