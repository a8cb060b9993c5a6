"""Opens a file's bytes, through gzip or a zip archive with one table in it."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from .english import SIDE_MATTER
from .rows import listed

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
# A workbook is a zip archive too.
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml"}
_TABLE_SUFFIXES = {
    *(".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
}


class Unpacked(NamedTuple):
    stream: IO[bytes]
    # Of the innermost file, in lower case.
    suffix: str
    notes: list[str]


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with unpack(path) as unpacked:
        yield unpacked.stream


@contextmanager
def unpack(path: Path) -> Iterator[Unpacked]:
    with ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(path.open("rb"))
        name, kind = path.name, "gzip"
        notes: list[str] = []
        try:
            stream = stack.enter_context(_without_gzip(stream))
            if _starts_with(stream, ZIP):
                kind = "zip"
                archive = stack.enter_context(ZipFile(stream))
                if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                    member, notes = _only_table(archive)
                    name, stream = member.filename, stack.enter_context(archive.open(member))
                    stream = stack.enter_context(_without_gzip(stream))
                stream.seek(0)
            yield Unpacked(stream, _suffix(name), notes)
        except (EOFError, gzip.BadGzipFile, BadZipFile, zlib.error) as error:
            raise ValueError(f"The {kind} file is damaged or cut short: {error}") from None


def _without_gzip(stream: IO[bytes]) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(stream)) if _starts_with(stream, _GZIP) else stream


def _starts_with(stream: IO[bytes], magic: bytes) -> bool:
    start = stream.read(len(magic))
    stream.seek(0)
    return start == magic


def _suffix(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


def _only_table(archive: ZipFile) -> tuple[ZipInfo, list[str]]:
    # macOS adds a hidden twin of each file.
    names = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
    ]
    tables = [name for name in names if _suffix(name) in _TABLE_SUFFIXES] or names
    tables = [name for name in tables if not SIDE_MATTER.search(name)] or tables
    if len(tables) != 1:
        raise ValueError(
            f"The zip archive holds {listed(tables) or 'no files'}. "
            "Unpack it, and give the one file to read."
        )
    member = archive.getinfo(tables[0])
    if member.flag_bits & 1:
        raise ValueError("The zip archive has a password. Unpack it first.")
    # Python unpacks the other methods not at all, or with no bound on memory.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("The zip archive is packed by an unusual method. Unpack it first.")
    names.remove(member.filename)
    note = f"Reading {member.filename!r} in the archive, and not {listed(names)}."
    return member, [note] if names else []
