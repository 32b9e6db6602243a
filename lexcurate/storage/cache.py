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

from lexcurate.core.errors import NO_ROOM, LexcurateError
from lexcurate.core.files import filling, read_checked, scratch_name, sha256, write_atomically, write_checked
from lexcurate.core.version import code_digest
from lexcurate.storage.seal import is_intact, seal

_VERSIONS_KEPT = 3
"""How many results are kept for one subject, so that going back to earlier inputs or settings is quick."""
_GRACE_SECONDS = 60
"""A result that was used this recently is never removed, because another process may be reading it."""
_ABANDONED_SECONDS = 24 * 3600
"""After this long untouched, a half-built result is taken to be dead, and so are those of an input that has gone."""
_SETTLED_NANOSECONDS = 2_000_000_000
"""A file that is younger than this could change again within the same tick of its file system's clock."""
_LARGEST_HASHED_AFRESH = 64 << 10
"""Hashing a file of up to this many bytes costs no more than remembering its hash."""
_IGNORE_ALL = b"*\n"


class Cache:
    """A store of results. Each is a folder, `stage/subject/digest`, which gets its name only once it is complete.

    The stage is a kind of work, such as "lists". The subject is what it was done to, such as one list. The digest
    covers the inputs and lexcurate's own code. Several processes may use one cache at once, without locks.
    A result whose files have since been changed or lost is built again.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def result(self, stage: str, subject: str, inputs: Any, build: Callable[[Path], object]) -> Path:
        """Return the folder of a result. If it is not cached, `build` is first called to fill an empty folder.

        `inputs` is whatever the result depends on: any JSON value, which may hold the folders of other results.
        """
        folder = self._result_folder(stage, subject, inputs)
        if is_intact(folder):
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
        if status.st_size <= _LARGEST_HASHED_AFRESH:
            return sha256(path)
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        memo_path = self.folder / "fingerprints" / digest(str(path))
        known_stamp, known_fingerprint = read_checked(memo_path) or (None, None)
        if known_stamp == stamp:
            return str(known_fingerprint)

        fingerprint = sha256(path)
        if time.time_ns() - status.st_mtime_ns > _SETTLED_NANOSECONDS:
            self._make_folder(memo_path.parent)
            with contextlib.suppress(OSError):  # The note only saves time.
                write_checked(memo_path, [stamp, fingerprint])
        return fingerprint

    def prepare(self) -> None:
        """Create the cache's folder if it is missing, and keep it out of git."""
        gitignore = self.folder / ".gitignore"
        with contextlib.suppress(OSError):
            if gitignore.read_bytes() == _IGNORE_ALL:
                return
        try:
            write_atomically(gitignore, _IGNORE_ALL.decode())
        except OSError as error:
            if error.errno in NO_ROOM:
                raise
            problem = f"Cannot write to {self.folder.parent} ({error.strerror})."
            raise LexcurateError(f"{problem} Pass --state with a folder that can be written to.") from None

    def _make_folder(self, folder: Path) -> None:
        """Create a folder in the cache, in the place of any file that is in its way."""
        self.prepare()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            for path in (folder, *folder.parents):
                if path.is_relative_to(self.folder) and path.is_file():
                    path.unlink(missing_ok=True)
            folder.mkdir(parents=True, exist_ok=True)

    def _result_folder(self, stage: str, subject: str, inputs: Any) -> Path:
        return self.folder / stage / digest(subject) / digest([code_digest(), subject, inputs])

    def _build(self, folder: Path, build: Callable[[Path], object]) -> None:
        """Build a result under a hidden name, and then give it its own."""
        scratch = folder.with_name(scratch_name())
        self._make_folder(scratch)
        try:
            with filling(scratch, shown_as=folder):
                build(scratch)
                seal(scratch, folder.name)
            _put_in_place(scratch, folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def digest(value: Any) -> str:
    """Return a short name for any JSON value. A path counts as its last part, so that a workspace can be moved."""
    text = json.dumps(value, sort_keys=True, default=lambda folder: folder.name)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _put_in_place(scratch: Path, folder: Path) -> None:
    """Give a result its name, unless another process has finished the same work first. A damaged one gives way."""
    with contextlib.suppress(OSError):
        scratch.rename(folder)
        return
    if is_intact(folder):
        return

    with contextlib.suppress(FileNotFoundError):  # Another process is replacing it too.
        _remove(folder)
    try:
        scratch.rename(folder)
    except OSError:
        if not is_intact(folder):
            raise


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
    if hidden.is_dir():
        shutil.rmtree(hidden, ignore_errors=True)
    else:
        hidden.unlink(missing_ok=True)
