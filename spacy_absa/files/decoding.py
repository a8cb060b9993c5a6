"""Turns a file's bytes into text, whatever saved it."""

import io
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from .packed import open_bytes

# What is left of bytes that could not be decoded, or of half an emoji.
SURROGATE = re.compile("[\ud800-\udfff]")
MAX_LINE = 10_000_000
MAX_WHOLE_FILE = 250_000_000
NOT_TEXT = "This is not text, a workbook or Parquet."

_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "cp1250", "cp1251", "mac-roman", "cp932", "gb18030"),
]


def read_text(path: Path, encoding: str | None = None) -> str:
    """The whole of a text file, packed or not, with no byte-order mark and "\\n" line ends."""
    encoding = encoding or detect_encoding(path)
    with open_text(path, encoding) as stream:
        # Counted first, so that a small archive cannot fill the memory.
        size = 0
        while chunk := stream.read(2**20):
            if (size := size + len(chunk)) > MAX_WHOLE_FILE:
                raise ValueError(f"{path}: over the limit of {MAX_WHOLE_FILE:,} characters.")
    with open_text(path, encoding) as stream:
        text = stream.read().replace("\r\n", "\n").replace("\r", "\n")
    if damaged := SURROGATE.search(text):
        line = text.count("\n", 0, damaged.start()) + 1
        raise ValueError(f"{path}, line {line}: not valid {encoding}. Save the file as UTF-8.")
    return text


def read_lines(path: Path, encoding: str) -> Generator[str, None, None]:
    """Lines with their ends. One that is over the limit is refused before it is read whole."""
    with open_text(path, encoding) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise too_long(number, "a line")
            yield line


def too_long(line: int, what: str) -> ValueError:
    return ValueError(f"line {line}: longer than the limit of {MAX_LINE:,} characters for {what}.")


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Line ends are kept, and bytes that cannot be decoded come out as `SURROGATE`s."""
    try:
        "".encode(encoding)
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
    import chardet

    data = _sample(path)
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise ValueError(NOT_TEXT)
    return found.lower()


def _sample(path: Path) -> bytes:
    """64 KB of the first 100 MB, less plain ASCII, since the first accent may be far down."""
    with open_bytes(path) as stream:
        blocks = islice(iter(partial(stream.read, 1024), b""), 100_000)
        return b"".join(islice((b for b in blocks if not b.isascii() or b"\0" in b), 64))
