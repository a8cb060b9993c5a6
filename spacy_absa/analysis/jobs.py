"""Judges batches of records in a thread or in several processes, and keeps their order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Any

from ..text.overall import overall_polarity
from .judge import Judge
from .schema import Record, is_flagged

BATCH_REVIEWS = 1000
# For each thread. Large batches are quicker, but Ctrl-C waits for one, so slower models get less.
_DEFAULT_MODELS_CHARACTERS, _CHARACTERS = 60_000, 15_000
# The progress is shown from the end of the first batch.
_FIRST_BATCH = 128
_THREAD_SETTINGS = ("OMP", "MKL", "OPENBLAS", "RAYON")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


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


def judge_batches(
    records: Iterable[Record], judge: Judge, jobs: int = 1
) -> Generator[list[Record], None, None]:
    """The `records` with their verdicts from `judge`, which runs in `jobs` processes.

    Even one job works ahead in a thread, so that reading and writing go on while the encoder runs.
    """
    characters = _DEFAULT_MODELS_CHARACTERS if judge.model == Judge.model else _CHARACTERS
    batches = _batches(records, characters * threads_per_job(jobs))
    # Loading the model here lets Ctrl-C stop a long download.
    for batch in islice(batches, int(jobs == 1)):
        yield _judged(batch, judge)
    pool = _pool(jobs)
    pending: deque[Future[list[Record]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(_judged, batch, judge))
            # `pool.map` would read the whole input first.
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise OSError(
            "A job ended early, perhaps for lack of memory: try fewer `jobs`. In a script, start "
            "the work under `if __name__ == '__main__':`."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _judged(batch: list[Record], judge: Judge) -> list[Record]:
    from ..ml.meanings import Meanings  # with numpy, which early errors need not wait for

    texts = ["" if is_flagged(record) else record["text"] for record in batch]
    found = judge(texts, [record.get("side") for record in batch])
    for record, verdicts in zip(batch, found, strict=True):
        statements: list[Any] = [verdict.to_dict(record["text"]) for verdict in verdicts]
        record["statements"], record["overall"] = statements, overall_polarity(statements)
        if verdicts and verdicts[0].meaning is not None:
            record["meanings"] = Meanings.of_verdicts(verdicts).codes()
    return batch


def _batches(records: Iterable[Record], characters: int) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size, most = 0, min(_FIRST_BATCH, BATCH_REVIEWS)
    for record in records:
        batch.append(record)
        size += len(record["text"])
        if len(batch) == most or size >= characters:
            yield batch
            batch, size, most = [], 0, BATCH_REVIEWS
    if batch:
        yield batch


def _pool(jobs: int) -> Executor:
    if jobs == 1:
        return ThreadPoolExecutor(1)
    # A fork would inherit the parent's threads' locks, and the lock on the unfinished results.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(jobs, context, _prepare_worker, (threads_per_job(jobs),))


def _prepare_worker(threads: int) -> None:
    # Libraries read these when they are imported, which the first batch does.
    os.environ.update({f"{library}_NUM_THREADS": str(threads) for library in _THREAD_SETTINGS})
    # Ctrl-C ends a worker at once and without a traceback; the parent reports it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)
