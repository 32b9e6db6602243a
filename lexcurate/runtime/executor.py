"""The seam between the partitioned stages and where they run: this machine's threads, or a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from lexcurate.core.errors import LexcurateError
from lexcurate.runtime.threads import Item, Result, in_parallel


class Executor(Protocol):
    def __call__(
        self, work: Callable[[Item], Result], items: Iterable[Item], finished: Callable[[float], None] = ...
    ) -> list[Result]:
        """`work` on each item, in order.

        Both must pickle, and be small: large inputs and results are files on the shared storage. A lost worker's
        item is done again, so `work` must not mind what an earlier try left behind.
        """


@contextmanager
def executor_at(scheduler: str | None, shared: Path) -> Iterator[Executor]:
    """`shared` is a file or folder that the workers must be able to see."""
    if scheduler is None:
        yield in_parallel
        return
    try:
        from lexcurate.runtime.dask_executor import connected
    except ImportError:
        raise LexcurateError("--scheduler needs Dask. Install lexcurate with its extra: `.[cluster]`.") from None
    with connected(scheduler, shared) as cluster:
        yield cluster
