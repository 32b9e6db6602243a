"""A lock between processes that a busy writer cannot keep to itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_POLL_SECONDS = 0.003
_FOR_EVER = -1


class FairLock:
    """A lock with a gate before it. The thread that holds the lock may take it again.

    A file lock is waited for by polling, so a writer that takes it again at once nearly always beats one that waits.
    Here the one that waits holds the gate meanwhile, and so has the next turn.
    """

    def __init__(self, path: Path) -> None:
        from filelock import FileLock  # Slow to import, and most commands only read.

        self._path = path
        self._lock = FileLock(path)
        self._gate = FileLock(path.with_suffix(".gate"))

    @contextmanager
    def held(self, timeout: float = _FOR_EVER) -> Iterator[None]:
        """Hold the lock in this block. Raise `TimeoutError` if the gate or the lock takes more seconds than given."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if self._lock.is_locked:  # By this thread. Whoever is at the gate is waiting for it.
            self._lock.acquire()
        else:
            with self._gate.acquire(timeout, poll_interval=_POLL_SECONDS):
                self._lock.acquire(timeout, poll_interval=_POLL_SECONDS)
        try:
            yield
        finally:
            self._lock.release()
