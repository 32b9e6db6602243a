"""The executor that runs on dask.distributed, and explains its failures."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import distributed
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError

from lexcurate.core.errors import LexcurateError
from lexcurate.core.version import code_digest
from lexcurate.runtime.allocator import owns_process
from lexcurate.runtime.threads import Item, Result, limit_threads, one_blas_thread

CONNECT_SECONDS = 3
"""How long to wait for the scheduler to answer."""
WORKERLESS_SECONDS = 20
"""How long to wait for a worker to start or come back."""
_SCHEDULER_GONE = "went away. Start it, and run the command again"


class DaskExecutor:
    """An `Executor` that sends each item to a Dask cluster as one task."""

    def __init__(self, client: Any, address: str, shared: Path) -> None:
        self._client = client
        self._address = address
        self._shared = shared

    def __call__(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        finished: Callable[[float], None] = lambda share: None,
    ) -> list[Result]:
        # Each item is bound in a partial, or Dask would search it for tasks of its own.
        tasks = [partial(_run_on_worker, work, item, self._shared, code_digest()) for item in items]
        futures: list[Any] = []
        try:
            for task in tasks:
                futures.append(self._client.submit(task, pure=False))
            return self._wait_for_all(futures, finished)
        except distributed.KilledWorker:
            raise self._error("lost a worker on the same task again and again. Give the workers more memory") from None
        except (CancelledError, ClosedClientError, CommClosedError):
            raise self._error(_SCHEDULER_GONE) from None
        except ModuleNotFoundError as error:
            raise self._error(f"has a worker without {error.name}. Install lexcurate on every worker") from None
        finally:
            # A traceback would keep the futures alive, and the workers busy with a run that has failed.
            for future in futures:
                future.release()

    def _wait_for_all(self, futures: list[Any], finished: Callable[[float], None]) -> list[Any]:
        results: list[Any] = []
        for future in futures:
            finished(len(results) / len(futures))
            results.append(self._wait_for(future))
        return results

    def _wait_for(self, future: Any) -> Any:
        """Return a task's result. Dask alone would wait for ever on a cluster that has no workers."""
        worker_last_seen = time.monotonic()
        while time.monotonic() - worker_last_seen < WORKERLESS_SECONDS:
            try:
                return future.result(timeout=1)
            except TimeoutError as error:
                raised_by_the_task = future.status == "error" and future.exception() is error
                if raised_by_the_task:
                    raise
            if self._has_workers():
                worker_last_seen = time.monotonic()
        raise self._error(f"has had no worker for {WORKERLESS_SECONDS} seconds. Start one with `dask worker`")

    def _has_workers(self) -> bool:
        if self._client.status != "running":
            raise self._error(_SCHEDULER_GONE)
        try:
            cores_by_worker = self._client.sync(self._client.scheduler.ncores, callback_timeout=WORKERLESS_SECONDS)
        except OSError:
            raise self._error(_SCHEDULER_GONE) from None
        return bool(cores_by_worker)

    def _error(self, problem: str) -> LexcurateError:
        return LexcurateError(f"The Dask scheduler at {self._address} {problem}.")


@contextmanager
def connect(address: str, shared: Path) -> Iterator[DaskExecutor]:
    """Give an executor on the scheduler at an address, and disconnect afterwards."""
    if owns_process():
        # Dask's tracebacks repeat the errors raised here. Importing Dask resets this level, so it is set afterwards.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)

    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError):
        problem = f"No Dask scheduler answers at {address}."
        advice = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        raise LexcurateError(f"{problem} {advice}") from None
    with client:
        yield DaskExecutor(client, address, shared.absolute())


def _run_on_worker(work: Callable[[Item], Result], item: Item, shared: Path, client_code_digest: str) -> Result:
    """Do one task, having checked that this worker has the client's code and can see its files."""
    worker = distributed.get_worker()
    if client_code_digest != code_digest():
        raise LexcurateError(f"The worker {worker.address} has another release of lexcurate. Install the same one.")
    if not shared.exists():
        raise LexcurateError(f"The worker {worker.address} cannot see {shared}. Mount it at that path everywhere.")

    # Dask fills the worker's threads with tasks, so each task keeps to one.
    with limit_threads(1), one_blas_thread():
        return work(item)
