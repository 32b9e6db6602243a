"""The choice of where a partitioned stage runs: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from lexcurate.core.errors import LexcurateError
from lexcurate.runtime.threads import Item, Result, in_parallel


class Executor(Protocol):
    """A parallel `map`. The two that exist are `threads.in_parallel` and `dask_executor.DaskExecutor`."""

    def __call__(
        self, work: Callable[[Item], Result], items: Iterable[Item], finished: Callable[[float], None] = ...
    ) -> list[Result]:
        """Return the result of `work` on each item, in order. `finished` is told the share that is done.

        The work, the items and the results must pickle and be small: anything large is a file on the shared storage.
        A lost worker's item is done again, so `work` must not mind what an earlier try left behind.
        """


@contextmanager
def executor_at(scheduler: str | None, shared: Path) -> Iterator[Executor]:
    """Give an executor on the Dask scheduler at an address, or on local threads if there is no address.

    `shared` is a file or folder that the workers must be able to see.
    """
    if scheduler is None:
        yield in_parallel
        return

    try:
        # Imported here because Dask is optional, and would slow the start of every command.
        from lexcurate.runtime.dask_executor import connect
    except ImportError:
        raise LexcurateError("--scheduler needs Dask. Install lexcurate with its extra: `.[cluster]`.") from None
    with connect(scheduler, shared) as executor:
        yield executor
