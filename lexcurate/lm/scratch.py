"""Where arrays wait between the steps of training: in memory, or in files that every worker can read.

Files are read and never mapped, because mapped pages would count as the process's memory.
"""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.core.errors import error_at
from lexcurate.core.files import scratch_name


@dataclass(frozen=True, slots=True)
class OnDisk:
    """A flat array in a file. Slicing it reads nothing, and `np.asarray` reads it."""

    path: Path
    dtype: np.dtype[Any]
    offset: int
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, part: slice) -> "OnDisk":
        start, stop, _ = part.indices(self.length)
        return OnDisk(self.path, self.dtype, self.offset + start * self.dtype.itemsize, max(stop - start, 0))

    def __array__(self, dtype: object = None, copy: object = None) -> Array:
        array = np.empty(self.length, self.dtype)
        with self.path.open("rb") as file:
            file.seek(self.offset)
            if file.readinto(array.data) < array.nbytes:
                raise error_at(self.path, None, "was cut short during training. Run the command again.")
        return array

    def extended(self, more: Array) -> "OnDisk":
        """This array must be the last in its file."""
        with self.path.open("ab") as file:
            file.write(more.data)
        return OnDisk(self.path, self.dtype, self.offset, self.length + len(more))


Stored = Array | OnDisk


@dataclass(frozen=True)
class Scratch:
    folder: Path | None
    """None keeps the arrays in memory, which is quicker for a short text."""

    def put(self, *arrays: Array) -> list[Stored]:
        """Each call makes a new file, so a task that is run twice cannot spoil what its other run wrote."""
        if self.folder is None:
            return list(arrays)
        path, stored = self.folder / secrets.token_hex(8), list[Stored]()
        with path.open("xb") as file:
            for array in arrays:
                stored.append(OnDisk(path, array.dtype, file.tell(), len(array)))
                file.write(array.data)
        return stored


@contextmanager
def scratch_beside(model: Path) -> Iterator[Path]:
    """A folder for one run. The system's temporary one is often held in memory, and other machines cannot see it."""
    folder = model.absolute().with_name(scratch_name())
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        with suppress(OSError):  # Moved first, so that the tasks of an interrupted run cannot add to it.
            folder = folder.rename(folder.with_name(scratch_name()))
        shutil.rmtree(folder, ignore_errors=True)


def discard(stored: Stored) -> None:
    """Free the disk of this array, and of those that were put with it."""
    if isinstance(stored, OnDisk):
        stored.path.unlink(missing_ok=True)


def loaded(stored: Iterable[Stored]) -> list[Array]:
    return [np.asarray(each) for each in stored]
