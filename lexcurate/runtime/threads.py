"""Threads for independent steps, and the limits on how many run at once.

Threads are enough to use every core, because NumPy, SciPy and Polars release the interpreter's lock.
"""

import functools
import itertools
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_thread_limits: list[int] = []
"""The limit of each `limit_threads` block that is open, in any thread."""
_active_streams: set[ThreadPoolExecutor] = set()
"""The pool of each `pipelined` stream that is still taking items."""
_blas_limit_lock = threading.RLock()
"""Held by the thread that has limited BLAS."""


def cores() -> int:
    """Return how many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def max_threads() -> int:
    """Return how many steps may run at once: one for each core, unless `limit_threads` says fewer."""
    return min([cores(), *_thread_limits])


@contextmanager
def limit_threads(count: int) -> Iterator[None]:
    """Lower `max_threads` within a block. The limit holds in every thread, because they all share one memory."""
    _thread_limits.append(count)
    try:
        yield
    finally:
        _thread_limits.remove(count)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], finished: Callable[[float], None] = lambda share: None
) -> list[Result]:
    """Return the result of `work` on each item, in order.

    `finished` is told the share that is done, from the caller's thread. An error cancels the items not yet started.
    """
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
    """Run some different steps in parallel, and return their results in order."""
    return in_parallel(lambda step: step(), steps)


def pipelined(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield the result of `work` on each item of a stream, in order, with only a few items in memory at a time.

    `ThreadPoolExecutor.map` would read the whole stream first.
    """
    stream = iter(items)
    first_items = deque(itertools.islice(stream, min(max_threads(), 2)))
    if len(first_items) < 2:
        # There is nothing to overlap, and on a new thread Polars would compile each of its patterns again.
        yield from map(work, itertools.chain(drain(first_items), stream))
        return

    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(max_threads()) as pool:
        try:
            for item in itertools.chain(drain(first_items), stream):
                _active_streams.add(pool)
                running.append(pool.submit(work, item))
                while len(running) > _items_ahead():
                    yield running.popleft().result()
        finally:
            _active_streams.discard(pool)
        while running:
            yield running.popleft().result()


def drain(items: deque[Item]) -> Iterator[Item]:
    """Yield each item and take it out of the queue, so that the queue does not keep it in memory."""
    while items:
        yield items.popleft()


def _items_ahead() -> int:
    """Return how many items a stream may leave running while it reads the next.

    Streams that run at once share the threads, so that memory grows with the threads and not with their square.
    """
    threads = max_threads()
    if threads == 1:
        return 0
    return threads // len(_active_streams)


def once(make: Callable[[], Result]) -> Callable[[], Result]:
    """Return a function that calls `make` the first time and then repeats its result.

    `functools.cache` alone would let two threads both make it.
    """
    cached = functools.cache(make)
    lock = threading.Lock()

    def get() -> Result:
        with lock:
            return cached()

    return get


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS to one thread within a block, and then put back the limits that it had.

    The matrices are small and the steps already share the cores, so BLAS's own threads would only spin. One thread also
    keeps the rounding, and so the ranking, the same for any number of cores.
    """
    from threadpoolctl import threadpool_limits  # Imported here to keep it out of the start-up time.

    # The limit is the whole process's. If another thread has set it, this one would take that limit for the program's
    # own, and might put it back last. So only the first thread sets the limit, and it ends with that thread's block.
    if not _blas_limit_lock.acquire(blocking=False):
        yield
        return
    try:
        with threadpool_limits(1, "blas"):
            yield
    finally:
        _blas_limit_lock.release()
