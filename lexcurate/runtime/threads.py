"""Run independent steps on all cores."""

import functools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_limits: list[int] = []
_streams: set[object] = set()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def max_threads() -> int:
    """How many steps may run at once: one for each core, unless `limit_threads` says fewer."""
    return min([cores(), *_limits])


@contextmanager
def limit_threads(count: int) -> Iterator[None]:
    """Limit the lanes of the whole process, as memory is the whole process's too."""
    _limits.append(count)
    try:
        yield
    finally:
        _limits.remove(count)


def once(make: Callable[[], Result]) -> Callable[[], Result]:
    """Make something when it is first wanted, and only once however many threads want it."""
    remembered, lock = functools.cache(make), threading.Lock()

    def get() -> Result:
        with lock:
            return remembered()

    return get


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], finished: Callable[[float], None] = lambda share: None
) -> list[Result]:
    """`work` on each item, in order. Threads are enough: NumPy, SciPy and Polars let go of the interpreter."""
    pool = ThreadPoolExecutor(max_threads())
    try:
        futures = [pool.submit(work, item) for item in items]
        results: list[Result] = []
        for future in futures:
            finished(len(results) / len(futures))
            results.append(future.result())
        return results
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def run_together(*steps: Callable[[], Result]) -> list[Result]:
    return in_parallel(lambda step: step(), steps)


def pipelined(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`work` on each item of a stream, in order, with only a few in hand at a time.

    Streams that run at once share the lanes, so memory grows with the lanes and not with their square.
    """
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(max_threads()) as pool:
        try:
            for item in items:
                _streams.add(pool)
                running.append(pool.submit(work, item))
                while len(running) > (max_threads() // len(_streams) if max_threads() > 1 else 0):
                    yield running.popleft().result()
        finally:
            _streams.discard(pool)
        while running:
            yield running.popleft().result()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The matrices are small and the steps already share the cores, so BLAS's own threads would only spin.

    It also keeps the rounding, and so the ranking, the same for any number of cores.
    """
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield
