"""Turns a file's bytes into text, whatever saved it."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from .packed import unpack
from .rows import named_errors

# What is left of bytes that could not be decoded, or of half an emoji.
SURROGATE = re.compile("[\ud800-\udfff]")
MAX_LINE = 10_000_000
MAX_WHOLE_FILE = 250_000_000
TOO_LONG = f"longer than the limit of {MAX_LINE:,} characters"
NOT_TEXT = "This is not text, a workbook or Parquet."

_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1250", "cp1251", "mac-roman", "cp932", "gb18030"),
]


def read_text(path: Path, encoding: str | None = None) -> str:
    """The whole of a text file, with "\\n" line ends. Without `encoding`, it is detected."""
    with named_errors(str(path)):
        encoding = encoding or detect_encoding(path)
        text = read_whole(path, encoding).replace("\r\n", "\n").replace("\r", "\n")
        if damaged := SURROGATE.search(text):
            line = text.count("\n", 0, damaged.start()) + 1
            raise ValueError(f"line {line}: not valid {encoding}. Save the file as UTF-8.")
    return text


def read_whole(path: Path, encoding: str) -> str:
    with open_text(path, encoding) as stream:
        text = stream.read(MAX_WHOLE_FILE + 1)
    if len(text) > MAX_WHOLE_FILE:
        raise ValueError(f"over the limit of {MAX_WHOLE_FILE:,} characters for a file read whole.")
    return text


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their ends. One that is over the limit is refused before it is read whole."""
    with open_text(path, encoding) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise ValueError(f"line {number}: {TOO_LONG} for a line.")
            yield line


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Line ends are kept, and bytes that cannot be decoded come out as `SURROGATE`s."""
    with unpack(path) as (raw, _, _):
        try:
            stream = io.TextIOWrapper(raw, encoding, "surrogateescape", newline="")
        except LookupError:
            raise ValueError(f"There is no encoding called {encoding!r}.") from None
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        yield stream


def detect_encoding(path: Path) -> str:
    """From 64 KB of the first 100 MB, less plain ASCII, since the first accent may be far down."""
    import chardet

    with unpack(path) as (raw, _, _):
        blocks = islice(iter(partial(raw.read, 1024), b""), 100_000)
        data = b"".join(islice((b for b in blocks if not b.isascii() or b"\0" in b), 64))
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise ValueError(NOT_TEXT)
    return found.lower()
