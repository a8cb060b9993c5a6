"""Opens a file's bytes, through gzip or a zip archive with one table in it."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from .rows import SIDE_MATTER, listed

ZIP = b"PK\x03\x04"
# A workbook is a zip archive too.
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml"}
_TABLE_NAME = re.compile(r"\.([ct]sv|jsonl?|ndjson|parquet|xls[xmb]?|ods)(\.gz)?$", re.IGNORECASE)


@contextmanager
def unpack(path: Path) -> Iterator[tuple[Any, str, list[str]]]:
    """The innermost file's bytes and its suffix, and a note on the files that are passed over."""
    with ExitStack() as stack:
        name, kind, notes = path.name, "gzip", list[str]()
        try:
            stream = _without_gzip(stack.enter_context(path.open("rb")))
            if stream.peek(4).startswith(ZIP):
                kind, archive = "zip", stack.enter_context(ZipFile(stream))
                if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                    name, notes = _only_table(archive)
                    stream = _without_gzip(stack.enter_context(archive.open(name)))
                stream.seek(0)
            yield stream, Path(name.lower().removesuffix(".gz")).suffix, notes
        except (EOFError, gzip.BadGzipFile, BadZipFile, zlib.error) as error:
            raise ValueError(f"The {kind} file is damaged or cut short: {error}") from None


def _without_gzip(stream: Any) -> Any:
    return gzip.open(stream) if stream.peek(2).startswith(b"\x1f\x8b") else stream


def _only_table(archive: ZipFile) -> tuple[str, list[str]]:
    # macOS adds a hidden twin of each file.
    names = [name for name in archive.namelist() if not re.search(r"(^|/)(\.[^/]*)?$", name)]
    tables = list(filter(_TABLE_NAME.search, names)) or names
    tables = [name for name in tables if not SIDE_MATTER.search(name)] or tables
    if len(tables) != 1:
        held = listed(tables) or "no files"
        raise ValueError(f"The zip archive holds {held}. Unpack it, and give the one file to read.")
    member = archive.getinfo(name := tables[0])
    # Python unpacks the other methods not at all, or with no bound on memory.
    if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("The zip archive has a password or an unusual method. Unpack it first.")
    rest = listed([other for other in names if other != name])
    return name, [f"Reading {name!r} in the archive, and not {rest}."] if rest else []
