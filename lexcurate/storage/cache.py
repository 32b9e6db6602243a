"""Results of costly stages, kept on disk under a digest of whatever they depend on."""

import contextlib
import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from lexcurate.core.errors import LexcurateError
from lexcurate.core.files import scratch_name, sha256, write_atomically
from lexcurate.core.version import code_digest
from lexcurate.storage.files import read_json

_VERSIONS_KEPT = 3
_GRACE_SECONDS = 60
_ABANDONED_SECONDS = 24 * 3600
_SETTLED_NANOSECONDS = 2_000_000_000


class Cache:
    """Each result is a folder, `stage/subject/digest`, which gets its name only once it is complete."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def result(self, stage: str, subject: str, inputs: Any, build: Callable[[Path], object]) -> Path:
        """The folder that `build` filled for these inputs, now or earlier."""
        folder = self.place(stage, subject, inputs)
        if folder.is_dir():
            with contextlib.suppress(OSError):
                os.utime(folder)
        else:
            self._build(folder, build)
            _remove_old(folder.parent)
        return folder

    def place(self, stage: str, subject: str, inputs: Any) -> Path:
        return self.folder / stage / digest(subject) / digest([code_digest(), subject, inputs])

    def forget_all_but(self, stage: str, subjects: Iterable[str]) -> None:
        """Remove the results for inputs that are gone, once no other run has wanted them for a day."""
        wanted = set(map(digest, subjects))
        with contextlib.suppress(OSError):
            for subject in [path for path in (self.folder / stage).iterdir() if path.name not in wanted]:
                last_used = max(path.stat().st_mtime for path in [subject, *subject.iterdir()])
                if time.time() - last_used > _ABANDONED_SECONDS:
                    _remove(subject)

    def fingerprint(self, path: Path) -> str:
        """The SHA-256 of a file, remembered for as long as the file is untouched."""
        status = path.stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        note = self.folder / "fingerprints" / digest(str(path))
        with contextlib.suppress(OSError, ValueError):
            known_stamp, known = read_json(note)
            if known_stamp == stamp:
                return str(known)
        found = sha256(path)
        # A file written just now could change again within the same tick of its clock.
        if time.time_ns() - status.st_mtime_ns > _SETTLED_NANOSECONDS:
            self.prepare()
            write_atomically(note, json.dumps([stamp, found]))
        return found

    def prepare(self) -> None:
        if (self.folder / ".gitignore").exists():
            return
        try:
            write_atomically(self.folder / ".gitignore", "*\n")
        except OSError as error:
            problem = f"Cannot write to {self.folder.parent} ({error.strerror})."
            raise LexcurateError(f"{problem} Pass --state with a folder that can be written to.") from None

    def _build(self, folder: Path, build: Callable[[Path], object]) -> None:
        self.prepare()
        scratch = folder.with_name(scratch_name())
        scratch.mkdir(parents=True)
        try:
            build(scratch)
            try:
                scratch.rename(folder)
            except OSError:
                if not folder.is_dir():  # Otherwise another process finished the same work first.
                    raise
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _remove_old(subject: Path) -> None:
    """Keep the last few results, and any that another process may be using or building."""
    with contextlib.suppress(OSError):
        ages = sorted((time.time() - path.stat().st_mtime, path) for path in subject.iterdir())
        finished = [(age, path) for age, path in ages if not path.name.startswith(".")]
        stale = [path for age, path in finished[_VERSIONS_KEPT:] if age > _GRACE_SECONDS]
        for path in stale + [path for age, path in ages if path.name.startswith(".") and age > _ABANDONED_SECONDS]:
            _remove(path)


def _remove(folder: Path) -> None:
    """Renamed first, so that a kill cannot leave half a result under its real name."""
    shutil.rmtree(folder.rename(folder.with_name(scratch_name())), ignore_errors=True)


def digest(value: Any) -> str:
    """A short name for any JSON value. A result's folder counts as its name, so a workspace can be moved."""
    text = json.dumps(value, sort_keys=True, default=lambda folder: folder.name)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
