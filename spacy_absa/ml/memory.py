"""Gives freed memory back to the system, which glibc would keep."""

import ctypes
import platform
from itertools import count

TRIM_EVERY = 20
_steps = count(1)


def release_free_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def after_training_step() -> None:
    """Keep the memory of a long run flat.

    torch caches a kernel for each batch shape. These small blocks pin the holes between them in
    glibc's heap, which then grows by gigabytes unless its free pages are given back.
    """
    if next(_steps) % TRIM_EVERY == 0:
        release_free_memory()
