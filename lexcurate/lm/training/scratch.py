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
from lexcurate.core.files import scratch_name, writing


@dataclass(frozen=True, slots=True)
class DiskArray:
    """A flat array in a file. Slicing it reads nothing, and `np.asarray` reads it."""

    path: Path
    dtype: np.dtype[Any]
    offset: int = 0
    """In bytes."""
    length: int = 0

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, part: slice) -> "DiskArray":
        start, stop, _ = part.indices(self.length)
        offset = self.offset + start * self.dtype.itemsize
        return DiskArray(self.path, self.dtype, offset, max(stop - start, 0))

    def __array__(self, dtype: object = None, copy: object = None) -> Array:
        array = np.empty(self.length, self.dtype)
        with self.path.open("rb") as file:
            file.seek(self.offset)
            bytes_read = file.readinto(array.data)
        if bytes_read < array.nbytes:
            raise error_at(self.path, None, "was cut short during training. Run the command again.")
        return array

    def append(self, items: Array) -> "DiskArray":
        """Write more items after this array, which must be the last in its file, and return the longer array."""
        with writing(self.path), self.path.open("ab") as file:
            file.write(items.data)
        return DiskArray(self.path, self.dtype, self.offset, self.length + len(items))


StoredArray = Array | DiskArray
"""An array that a `Scratch` keeps. `np.asarray` gives it back, wherever it is."""


@dataclass(frozen=True)
class Scratch:
    """A keeper of arrays until a later step needs them."""

    folder: Path | None
    """None keeps the arrays in memory, which saves a short text about a tenth of its time."""

    def put(self, *arrays: Array) -> list[StoredArray]:
        """Keep some flat arrays, and return what stands for each.

        Each call makes a new file, so a task that is run twice cannot spoil what its other run wrote.
        """
        if self.folder is None:
            return list(arrays)

        path = self.folder / secrets.token_hex(8)
        stored: list[StoredArray] = []
        with writing(path), path.open("xb") as file:
            for array in arrays:
                stored.append(DiskArray(path, array.dtype, file.tell(), len(array)))
                file.write(array.data)
        return stored


@contextmanager
def scratch_folder_beside(model_path: Path) -> Iterator[Path]:
    """Make a folder for one run, and remove it afterwards.

    The system's temporary folder would not do: it is often held in memory, and other machines cannot see it.
    """
    folder = model_path.absolute().with_name(scratch_name())
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        with suppress(OSError):  # Moved first, so that the tasks of an interrupted run cannot add to it.
            folder = folder.rename(folder.with_name(scratch_name()))
        shutil.rmtree(folder, ignore_errors=True)


def load_arrays(stored: Iterable[StoredArray]) -> list[Array]:
    return [np.asarray(array) for array in stored]


def discard(stored: StoredArray) -> None:
    """Free the disk of this array, and of those that were put with it."""
    if isinstance(stored, DiskArray):
        stored.path.unlink(missing_ok=True)
