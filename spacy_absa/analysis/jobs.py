"""Runs a function over batches, in this process or in several, and keeps their order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait

from .answers import Side
from .judge import Judge
from .schema import Findings
from .source import Review

Judged = list[tuple[Review, Findings]]

BATCH_REVIEWS = 64
BATCH_CHARACTERS = 50_000
_THREAD_SETTINGS = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "RAYON_NUM_THREADS",
)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def usable_jobs(jobs: int, gpu_id: int, say: Callable[[str], None]) -> int:
    if jobs < 1:
        raise ValueError("`jobs` must be 1 or more.")
    if jobs > 1 and gpu_id >= 0:
        raise ValueError("`jobs` is for the CPU. Leave it out with `gpu_id`.")
    if jobs > (cores := usable_cores()):
        say(f"Using `jobs={cores}`, the number of cores.")
    return min(jobs, cores)


def threads_per_job(jobs: int) -> int:
    """An equal share of the cores, and no more than the user's own OMP_NUM_THREADS."""
    share = usable_cores() // jobs
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(share, int(asked)) if asked.isdecimal() else share)


def judge(reviews: Iterable[Review], extract: Judge, jobs: int) -> Generator[Judged, None, None]:
    if jobs == 1:
        for batch in _batches(reviews):
            yield _paired(batch, extract(*_asked(batch)))
        return
    # A fork would inherit the parent's threads' locks, and the lock on the unfinished results.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, context, _prepare_worker, (threads_per_job(jobs),))
    pending: deque[tuple[list[Review], Future[list[Findings]]]] = deque()

    def oldest() -> Judged:
        batch, future = pending.popleft()
        return _paired(batch, future.result())

    try:
        for batch in _batches(reviews):
            pending.append((batch, pool.submit(extract, *_asked(batch))))
            # `pool.map` would read the whole input first.
            if len(pending) > 2 * jobs:
                yield oldest()
        while pending:
            yield oldest()
    except BrokenProcessPool:
        raise OSError(
            "A job ended early, perhaps for lack of memory: try fewer `jobs`. In a script, start "
            "the work under `if __name__ == '__main__':`."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _asked(batch: Sequence[Review]) -> tuple[list[str], list[Side | None]]:
    return [review.text for review in batch], [review.side for review in batch]


def _paired(batch: Sequence[Review], findings: Sequence[Findings]) -> Judged:
    return list(zip(batch, findings, strict=True))


def _batches(reviews: Iterable[Review]) -> Iterator[list[Review]]:
    batch: list[Review] = []
    size = 0
    for review in reviews:
        batch.append(review)
        size += len(review.text)
        if len(batch) == BATCH_REVIEWS or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _prepare_worker(threads: int) -> None:
    # Libraries read these when they are imported, which the first batch does.
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, str(threads)))
    # Ctrl-C ends a worker at once and without a traceback; the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(1)
