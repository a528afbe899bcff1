"""Parallel work at two levels: whole jobs through joblib, and slices of one kernel on threads.

Kernels release the GIL and run on ordinary threads. numba's own thread pools are avoided, because
each is unsafe either after a fork or when called from several threads.
"""

import threading
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from itertools import islice
from typing import Any, TypeVar

import numba

from .blas import limited_blas
from .cluster import sent_once

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_STREAMED = 8

_thread_share: ContextVar[int | None] = ContextVar("thread_share", default=None)
_batch: ContextVar[str | None] = ContextVar("batch", default=None)
_abandoned_batches: set[str] = set()
_spare_threads: ContextVar[threading.Semaphore | None] = ContextVar("spare_threads", default=None)
_failures: ContextVar[tuple[threading.Event, ...]] = ContextVar("failures", default=())


def thread_count() -> int:
    """Threads that the calling job may use: its share of NUMBA_NUM_THREADS, by default all cores."""
    return _thread_share.get() or int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def inside_job() -> bool:
    """Whether the caller runs beside other jobs of `run_jobs`."""
    return _batch.get() is not None


def checkpoint() -> None:
    """End a job whose caller has gone. Ctrl-C reaches only the main thread, so long loops call this."""
    if _batch.get() in _abandoned_batches or any(failure.is_set() for failure in _failures.get()):
        raise CancelledError


def run_slices(function: Callable[[Item], Result], slices: Sequence[Item]) -> list[Result]:
    """Call a GIL-free function on each slice, on the job's threads, and return the results in order.

    The slices of a slice get whichever of those threads have nothing left to do.
    """
    results: dict[int, Result] = {}
    pending = iter(range(len(slices)))

    def drain() -> None:
        for index in pending:
            checkpoint()
            results[index] = function(slices[index])

    def drain_and_lend() -> None:
        try:
            drain()
        finally:
            spare.release()

    if len(slices) == 1:  # as most are in a small corpus
        drain()
        return [results[0]]
    spare, num_helpers = _spare_threads.get() or threading.Semaphore(thread_count() - 1), 0
    while num_helpers < len(slices) - 1 and spare.acquire(blocking=False):
        num_helpers += 1
    if not num_helpers:
        drain()
        return list(results.values())
    failure, context = threading.Event(), copy_context()
    context.run(_thread_share.set, max(1, thread_count() // (num_helpers + 1)))
    context.run(_spare_threads.set, spare)
    context.run(_failures.set, (*_failures.get(), failure))
    with ThreadPoolExecutor(num_helpers) as pool:
        try:
            helpers = [pool.submit(context.copy().run, drain_and_lend) for _ in range(num_helpers)]
            context.run(drain_and_lend)
            for helper in helpers:
                helper.result()
        except BaseException:
            failure.set()  # the helpers stop at their next slice, however deep it lies
            raise
    spare.acquire()
    return [results[index] for index in range(len(slices))]


def side_by_side(first: Callable[[], Item], second: Callable[[], Result]) -> tuple[Item, Result]:
    """Make two calls at once, so that what either must do on one thread leaves no other idle."""
    results: list[Any] = run_slices(lambda call: call(), [first, second])
    return results[0], results[1]


def stream_slices(function: Callable[[Item], Result], slices: Iterable[Item]) -> Iterator[Result]:
    """As `run_slices`, for more slices than fit in memory: a few are read, and their results are yielded."""
    pending = iter(slices)
    while few := list(islice(pending, min(thread_count(), _MOST_STREAMED))):
        yield from run_slices(function, few)


def run_jobs(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    holds_gil: bool = False,
    ordered: bool = True,
) -> Generator[Result, None, None]:
    """Yield `function(item)`, in order or as each finishes, sharing the cores among the jobs.

    Jobs run on threads, or in processes if they hold the GIL; `joblib.parallel_config` chooses
    another backend, such as Dask.
    """
    items = list(items)
    if len(items) <= 1:
        yield from map(function, items)
        return
    import joblib

    cores, batch = thread_count(), uuid.uuid4().hex
    prefer = "processes" if holds_gil else "threads"
    backend, configured = joblib.parallel.get_active_backend()
    on_cluster = backend.default_n_jobs == -1
    workers = configured or (-1 if on_cluster else min(cores, len(items)))
    share = max(1, cores // min(len(items), workers if workers > 0 else cores))
    return_as = "generator" if ordered else "generator_unordered"
    with sent_once(function) as sent:
        jobs = [joblib.delayed(_run_job)(sent, item, share, batch) for item in items]
        try:
            if backend.supports_return_generator:
                yield from joblib.Parallel(workers, prefer=prefer, return_as=return_as, batch_size=1)(jobs)
            else:  # such as "multiprocessing": a round at a time, so that an interruption loses little
                step = max(1, joblib.effective_n_jobs(workers))
                with joblib.Parallel(workers, batch_size=1) as parallel:
                    for start in range(0, len(jobs), step):
                        yield from parallel(jobs[start : start + step])
        except BaseException:
            _abandoned_batches.add(batch)
            raise


@limited_blas()
def _run_job(function: Callable[[Item], Result], item: Item, share: int, batch: str) -> Result:
    share_token, batch_token = _thread_share.set(share), _batch.set(batch)
    try:
        return function(item)
    finally:
        _thread_share.reset(share_token)
        _batch.reset(batch_token)
