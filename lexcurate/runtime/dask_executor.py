"""The executor that runs on dask.distributed."""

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
from lexcurate.runtime.threads import Item, Result, limit_threads, one_blas_thread

CONNECT_SECONDS = 3
WORKERLESS_SECONDS = 20
"""How long to wait for a worker to start or come back."""
_GONE = "went away. Start it, and run the command again"


class Cluster:
    def __init__(self, client: Any, address: str, shared: Path) -> None:
        self._client, self._address, self._shared = client, address, shared

    def __call__(
        self,
        work: Callable[[Item], Result],
        items: Iterable[Item],
        finished: Callable[[float], None] = lambda share: None,
    ) -> list[Result]:
        # Bound in a partial, or Dask would search each item for tasks of its own.
        tasks = [partial(_on_a_worker, work, item, self._shared, code_digest()) for item in items]
        futures: list[Any] = []
        try:
            futures += (self._client.submit(task, pure=False) for task in tasks)
            return self._results(futures, finished)
        except distributed.KilledWorker:
            raise self._error("lost a worker on the same task again and again. Give the workers more memory") from None
        except (CancelledError, ClosedClientError, CommClosedError):
            raise self._error(_GONE) from None
        except ModuleNotFoundError as error:
            raise self._error(f"has a worker without {error.name}. Install lexcurate on every worker") from None
        finally:
            # A traceback would keep the futures alive, and the workers busy with a run that has failed.
            for future in futures:
                future.release()

    def _results(self, futures: list[Any], finished: Callable[[float], None]) -> list[Any]:
        results: list[Any] = []
        for future in futures:
            finished(len(results) / len(futures))
            results.append(self._result(future))
        return results

    def _result(self, future: Any) -> Any:
        last_worker = time.monotonic()
        while time.monotonic() - last_worker < WORKERLESS_SECONDS:
            try:
                return future.result(timeout=1)
            except TimeoutError as error:
                if future.status == "error" and future.exception() is error:
                    raise
            if self._has_workers():
                last_worker = time.monotonic()
        raise self._error(f"has had no worker for {WORKERLESS_SECONDS} seconds. Start one with `dask worker`")

    def _has_workers(self) -> bool:
        if self._client.status != "running":
            raise self._error(_GONE)
        try:
            return bool(self._client.sync(self._client.scheduler.ncores, callback_timeout=WORKERLESS_SECONDS))
        except OSError:
            raise self._error(_GONE) from None

    def _error(self, problem: str) -> LexcurateError:
        return LexcurateError(f"The Dask scheduler at {self._address} {problem}.")


@contextmanager
def connected(address: str, shared: Path) -> Iterator[Cluster]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # Its tracebacks repeat the errors raised here.
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError):
        problem = f"No Dask scheduler answers at {address}."
        raise LexcurateError(
            f"{problem} Give the address that `dask scheduler` prints, such as tcp://HOST:8786."
        ) from None
    with client:
        yield Cluster(client, address, shared.absolute())


def _on_a_worker(work: Callable[[Item], Result], item: Item, shared: Path, code: str) -> Result:
    worker = distributed.get_worker()
    if code != code_digest():
        raise LexcurateError(f"The worker {worker.address} has another release of lexcurate. Install the same one.")
    if not shared.exists():
        raise LexcurateError(f"The worker {worker.address} cannot see {shared}. Mount it at that path everywhere.")
    # Dask fills the worker's threads with tasks, so each task keeps to one.
    with limit_threads(1), one_blas_thread():
        return work(item)
