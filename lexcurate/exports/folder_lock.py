"""The lock on an export's folder, which holds between all the workspaces that write there."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

LOCK_NAME = ".lexcurate-lock"


@contextmanager
def folder_lock(out: Path) -> Iterator[None]:
    """Wait until no other export is writing to a folder, which need not exist, and keep others out in this block.

    The lock's file is beside the folder, as the folder itself is replaced. Where that is not allowed, it is inside.
    """
    out.parent.mkdir(parents=True, exist_ok=True)
    is_beside = os.access(out.parent, os.W_OK) or not out.is_dir()
    with _locked(out.parent / f".{out.name}{LOCK_NAME}" if is_beside else out / LOCK_NAME):
        yield


if sys.platform == "win32":

    @contextmanager
    def _locked(path: Path) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(path):
            yield

else:
    import fcntl

    @contextmanager
    def _locked(path: Path) -> Iterator[None]:
        """Hold a lock, and then remove its file. Some releases of `filelock` would leave that in the user's folder."""
        while True:
            with path.open("ab") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                if not _is_still_at(file.fileno(), path):
                    continue  # The last holder removed it while we waited, and a newcomer would not see this lock.
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return

    def _is_still_at(descriptor: int, path: Path) -> bool:
        with suppress(FileNotFoundError):
            return os.path.samestat(os.fstat(descriptor), path.stat())
        return False
