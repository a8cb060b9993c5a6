"""The results of a run so far, kept so that any stop can be resumed."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..files.replacing import replacing
from ..files.targets import journal_paths


class Journal:
    """JSON Lines beside the file that they will become. Only whole lines count as done."""

    def __init__(self, target: Path, file: BinaryIO) -> None:
        self.path, self._settings = journal_paths(target)
        self._file = file
        # Lines, of which a row of the input has one for each column that is read.
        self.rows = self._size = last = 0
        file.seek(0)
        for line in file:
            if not (row := _row_of(line)) or row - last not in (0, 1):
                break
            last = row
            self.rows += 1
            self._size += len(line)

    def start(self, settings: Mapping[str, object]) -> None:
        # Emptied first, so that old lines never lie beside new settings.
        self._file.truncate(0)
        self.rows = self._size = 0
        with replacing(self._settings) as draft:
            draft.write_text(json.dumps(settings), "utf-8")

    def resume(self, settings: Mapping[str, object]) -> None:
        """`settings` maps what must not change, as an error would call it, to its value."""
        try:
            saved = json.loads(self._settings.read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            raise ValueError(
                f"Cannot resume: {self._settings} is missing or damaged. Run without `resume`."
            ) from None
        # An earlier version marked an option's name in another way.
        saved = {what.strip("-`"): value for what, value in saved.items()}
        for what, value in settings.items():
            if saved.get(what.strip("`")) != value:
                raise ValueError(
                    f"Cannot resume: {what} has changed. Run without `resume` to start again."
                )
        self._file.truncate(self._size)

    def append(self, lines: list[bytes]) -> None:
        # Unbuffered, so that nothing is left to fail again on closing when the disk is full.
        rest = memoryview(b"".join(lines))
        while rest:
            rest = rest[os.write(self._file.fileno(), rest) :]
        self.rows += len(lines)

    def finish(self, target: Path | None) -> None:
        """Become the finished file, or go away if the results are not wanted as JSON Lines."""
        os.fsync(self._file.fileno())
        if sys.platform == "win32":
            # Windows does not move an open file. Elsewhere, closing would lift the lock too soon.
            self._file.close()
        if target:
            self.path.replace(target)
        else:
            self.path.unlink()
        self._settings.unlink(missing_ok=True)


@contextmanager
def open_journal(target: Path) -> Iterator[Journal]:
    path, settings = journal_paths(target)
    with path.open("a+b") as file:
        _lock(file, target)
        try:
            yield Journal(target, file)
        finally:
            if path.exists() and not path.stat().st_size:
                file.close()
                path.unlink()
                settings.unlink(missing_ok=True)


def _row_of(line: bytes) -> int | None:
    try:
        return int(json.loads(line)["row"]) if line.endswith(b"\n") else None
    except (ValueError, KeyError, TypeError):
        return None


def _lock(file: BinaryIO, target: Path) -> None:
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise ValueError(f"Another run is writing {target}.") from None
    except OSError:
        # Some network drives have no locks, which is no reason to stop.
        pass
