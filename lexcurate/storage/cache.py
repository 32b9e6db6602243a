"""The results of costly stages, kept on disk under a digest of whatever they depend on."""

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
"""How many results are kept for one subject, so that going back to earlier inputs or settings is quick."""
_GRACE_SECONDS = 60
"""A result that was used this recently is never removed, because another process may be reading it."""
_ABANDONED_SECONDS = 24 * 3600
"""After this long untouched, a half-built result is taken to be dead, and so are those of an input that has gone."""
_SETTLED_NANOSECONDS = 2_000_000_000
"""A file that is younger than this could change again within the same tick of its file system's clock."""


class Cache:
    """A store of results. Each is a folder, `stage/subject/digest`, which gets its name only once it is complete.

    The stage is a kind of work, such as "lists". The subject is what it was done to, such as one list. The digest
    covers the inputs and lexcurate's own code. Several processes may use one cache at once, without locks.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def result(self, stage: str, subject: str, inputs: Any, build: Callable[[Path], object]) -> Path:
        """Return the folder of a result. If it is not cached, `build` is first called to fill an empty folder.

        `inputs` is whatever the result depends on: any JSON value, which may hold the folders of other results.
        """
        folder = self._result_folder(stage, subject, inputs)
        if folder.is_dir():
            # A folder's time says when it was last used.
            with contextlib.suppress(OSError):
                os.utime(folder)
        else:
            self._build(folder, build)
            _remove_old_versions(folder.parent)
        return folder

    def forget_all_but(self, stage: str, subjects: Iterable[str]) -> None:
        """Remove a stage's results for any other subjects, once no run has wanted them for a day."""
        wanted = {digest(subject) for subject in subjects}
        with contextlib.suppress(OSError):
            unwanted = [folder for folder in (self.folder / stage).iterdir() if folder.name not in wanted]
            for subject_folder in unwanted:
                idle_seconds = min(_age(path) for path in [subject_folder, *subject_folder.iterdir()])
                if idle_seconds > _ABANDONED_SECONDS:
                    _remove(subject_folder)

    def fingerprint(self, path: Path) -> str:
        """Return the SHA-256 of a file, which is remembered for as long as the file is untouched."""
        status = path.stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        memo_path = self.folder / "fingerprints" / digest(str(path))
        with contextlib.suppress(OSError, ValueError):
            known_stamp, known_fingerprint = read_json(memo_path)
            if known_stamp == stamp:
                return str(known_fingerprint)

        fingerprint = sha256(path)
        if time.time_ns() - status.st_mtime_ns > _SETTLED_NANOSECONDS:
            self.prepare()
            write_atomically(memo_path, json.dumps([stamp, fingerprint]))
        return fingerprint

    def prepare(self) -> None:
        """Create the cache's folder if it is missing, and keep it out of git."""
        gitignore = self.folder / ".gitignore"
        if gitignore.exists():
            return
        try:
            write_atomically(gitignore, "*\n")
        except OSError as error:
            problem = f"Cannot write to {self.folder.parent} ({error.strerror})."
            raise LexcurateError(f"{problem} Pass --state with a folder that can be written to.") from None

    def _result_folder(self, stage: str, subject: str, inputs: Any) -> Path:
        return self.folder / stage / digest(subject) / digest([code_digest(), subject, inputs])

    def _build(self, folder: Path, build: Callable[[Path], object]) -> None:
        """Build a result under a hidden name, and then give it its own."""
        self.prepare()
        scratch = folder.with_name(scratch_name())
        scratch.mkdir(parents=True)
        try:
            build(scratch)
            try:
                scratch.rename(folder)
            except OSError:
                # If the folder is there, another process finished the same work first.
                if not folder.is_dir():
                    raise
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def digest(value: Any) -> str:
    """Return a short name for any JSON value. A path counts as its last part, so that a workspace can be moved."""
    text = json.dumps(value, sort_keys=True, default=lambda folder: folder.name)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _remove_old_versions(subject_folder: Path) -> None:
    """Keep a subject's last few results, and any that another process may be using or building."""
    with contextlib.suppress(OSError):
        ages = {folder: _age(folder) for folder in subject_folder.iterdir()}
        newest_first = sorted(ages, key=lambda folder: ages[folder])
        finished = [folder for folder in newest_first if not folder.name.startswith(".")]
        unfinished = [folder for folder in newest_first if folder.name.startswith(".")]

        superseded = [folder for folder in finished[_VERSIONS_KEPT:] if ages[folder] > _GRACE_SECONDS]
        abandoned = [folder for folder in unfinished if ages[folder] > _ABANDONED_SECONDS]
        for folder in superseded + abandoned:
            _remove(folder)


def _age(path: Path) -> float:
    """Return the seconds since a path was last touched."""
    return time.time() - path.stat().st_mtime


def _remove(folder: Path) -> None:
    """Delete a folder, renaming it first so that a kill cannot leave half a result under its real name."""
    hidden = folder.rename(folder.with_name(scratch_name()))
    shutil.rmtree(hidden, ignore_errors=True)
