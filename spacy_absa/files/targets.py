"""Checks, before a run, that its files can be written and that none is an input."""

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from .parquet import import_pyarrow
from .writers import TABLE_WRITERS

STANDARD_STREAM = Path("-")
_JSON_LINES = (".jsonl", ".ndjson", ".json", "")


def journal_paths(target: Path) -> list[Path]:
    """Where an unfinished run's lines go, the settings that they were made with, and its lock."""
    return [Path(f"{target}.partial{ending}") for ending in ("", ".settings", ".lock")]


def draft_path(target: Path) -> Path:
    return Path(f"{target}.draft")


def is_stream(output: Path) -> bool:
    """Standard output, a pipe or a device, which is written in place and cannot be resumed."""
    return output == STANDARD_STREAM or (output.exists() and not output.is_file())


def check_output(output: Path) -> None:
    suffix = output.suffix.lower()
    if output.is_dir():
        raise ValueError(f"Cannot write {output}: it is a folder.")
    if not output.parent.is_dir():
        raise ValueError(f"Cannot write {output}: there is no folder {output.parent}.")
    if suffix not in TABLE_WRITERS and suffix not in _JSON_LINES:
        endings = ", ".join(TABLE_WRITERS)
        raise ValueError(f"Cannot write {output}: its name must end in .jsonl or one of {endings}.")
    if suffix in TABLE_WRITERS and is_stream(output):
        raise ValueError(f"Cannot write {output}: a pipe takes only JSON Lines.")
    if suffix == ".parquet":
        import_pyarrow()


def check_apart(inputs: Iterable[Path], outputs: Iterable[Path]) -> None:
    """No output may be an input or another output, under any name or by redirection."""
    read = {_identity(path, sys.stdin) for path in inputs} - {None}
    seen: set[Path] = set()
    for output in outputs:
        target = output.resolve()
        if target in seen:
            raise ValueError(f"Two outputs cannot both be {output}.")
        seen.add(target)
        beside = [] if is_stream(output) else [draft_path(target), *journal_paths(target)]
        for path in (output, *beside):
            if _identity(path, sys.stdout) in read:
                name = "standard output" if path == STANDARD_STREAM else path
                raise ValueError(f"Writing {name} would overwrite the input.")


def _identity(path: Path, standard: IO[Any]) -> tuple[int, int] | None:
    try:
        status = os.fstat(standard.fileno()) if path == STANDARD_STREAM else path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
