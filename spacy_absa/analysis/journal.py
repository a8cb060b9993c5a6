"""The results of a run so far, kept so that any stop can be resumed."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from ..files.replacing import PRIVATE, replacing
from ..files.targets import journal_paths


class Journal:
    """JSON Lines beside the file that they will become, which only their owner can read."""

    def __init__(self, target: Path) -> None:
        self.path, self._settings, _ = journal_paths(target)
        # Lines, of which a row of the input has one for each column that is read.
        self.done = self._size = 0
        for line in takewhile(_is_whole, self.lines()):
            self.done += 1
            self._size += len(line)

    def lines(self) -> Iterator[bytes]:
        with suppress(FileNotFoundError), self.path.open("rb") as file:
            yield from file

    def start(self, settings: Mapping[str, object]) -> None:
        """`settings` maps what must not change, as an error would call it, to its value."""
        # Removed first, so that old lines never lie beside new settings.
        self.remove()
        self.path.touch(PRIVATE)
        self._settings.touch(PRIVATE)
        with replacing(self._settings) as draft:
            draft.write_text(json.dumps(settings), "utf-8")

    def obstacle(self, settings: Mapping[str, object]) -> str | None:
        """Why a run with these `settings` cannot go on from here."""
        try:
            saved = json.loads(self._settings.read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            return f"{self._settings} is missing or damaged"
        return next((f"{k} has changed" for k, v in settings.items() if saved.get(k) != v), None)

    def resume(self) -> None:
        os.truncate(self.path, self._size)

    def append(self, lines: list[bytes]) -> None:
        with self.path.open("ab") as file:
            file.write(b"".join(lines))
        self.done += len(lines)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self._settings.unlink(missing_ok=True)
        self.done = self._size = 0


@contextmanager
def open_journal(target: Path) -> Iterator[Journal]:
    """The journal of the run that writes `target`. No other run can open it meanwhile."""
    from filelock import FileLock, Timeout

    lock = FileLock(path := journal_paths(target)[2], blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(f"Another run is writing {target}.") from None
    try:
        journal = Journal(target)
        try:
            yield journal
        finally:
            if not journal.done:
                journal.remove()
    finally:
        # Windows removes it on release instead.
        with suppress(OSError):
            path.unlink()
        lock.release()


def _is_whole(line: bytes) -> bool:
    try:
        return line.endswith(b"\n") and "row" in json.loads(line)
    except (ValueError, TypeError):
        return False
