"""Writes a file so that a failure leaves the old one, and a private one stays private."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .targets import draft_path

PRIVATE = 0o600


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write, which takes the place of `target` only once it is whole.

    An existing file keeps its permissions, and a link keeps pointing at it.
    """
    target = target.resolve()
    draft = draft_path(target)
    before = target.stat() if target.exists() else None
    draft.unlink(missing_ok=True)
    draft.touch(PRIVATE if before else 0o666, exist_ok=False)
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if before:
            _copy_permissions(before, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(before: os.stat_result, draft: Path) -> None:
    mode = stat.S_IMODE(before.st_mode)
    if draft.stat().st_gid != before.st_gid:
        try:
            os.chown(draft, -1, before.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG  # they were granted to another group
    draft.chmod(mode)
