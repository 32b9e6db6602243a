"""Files that stay mapped into memory for long, and whose pages can be handed back."""

import mmap
import threading
import weakref
from pathlib import Path

from lexcurate.algorithms.arrays import Array
from lexcurate.ranking.tables import read_array

_open: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_listing = threading.Lock()


def mapped_file(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return _noted(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def mapped_array(folder: Path, name: str) -> Array:
    array = read_array(folder, name)
    assert isinstance(array.base, mmap.mmap)
    _noted(array.base)
    return array


def release_pages() -> None:
    """A page counts as the process's memory from its first use on. The arrays stay valid, and cached by the system."""
    if hasattr(mmap, "MADV_DONTNEED"):
        with _listing:
            files = list(_open)
        for file in files:
            file.madvise(mmap.MADV_DONTNEED)


def _noted(file: mmap.mmap) -> mmap.mmap:
    with _listing:
        _open.add(file)
    return file
