"""Files mapped into memory, with no file left open.

A process may be allowed only 256 open files, and Linux allows it 65,530 maps. A workspace has dozens of arrays for each
list, so a map must not hold a descriptor, and a small file is read and not mapped.
"""

import ctypes
import functools
import mmap
import os
import sys
import threading
import weakref
from collections.abc import Callable
from pathlib import Path

import numpy as np

_LARGEST_READ = 32 << 10
"""A file of up to this many bytes is quicker to read than to map."""
_MAP_FIXED = 0x10
"""From the headers of Linux, macOS and the BSDs. Python's `mmap` module leaves it out."""

_long_lived_maps: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_long_lived_maps_lock = threading.Lock()


def file_content(path: Path | str) -> mmap.mmap | bytes:
    """Return the bytes of a file, read-only. A page of a map counts as the process's memory until the map is let go."""
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        size = os.fstat(file.fileno()).st_size
        if size <= _LARGEST_READ:
            return file.readall()
        return _map(file.fileno(), size)


def mapped_file(path: Path | str) -> mmap.mmap | bytes:
    """Return the `file_content` of a file that will be held for long, and whose pages `release_pages` can hand back."""
    content = file_content(path)
    if isinstance(content, mmap.mmap):
        with _long_lived_maps_lock:
            _long_lived_maps.add(content)
    return content


def release_pages() -> None:
    """Stop the long-lived maps from counting as this process's memory. They stay valid, and cached by the system."""
    if not hasattr(mmap, "MADV_DONTNEED"):
        return
    with _long_lived_maps_lock:
        maps = list(_long_lived_maps)
    for mapped in maps:
        mapped.madvise(mmap.MADV_DONTNEED)


def _map(descriptor: int, size: int) -> mmap.mmap:
    if sys.platform == "win32":
        return mmap.mmap(descriptor, size, access=mmap.ACCESS_READ)  # This holds a handle, and those are plentiful.
    if sys.version_info >= (3, 13):
        return mmap.mmap(descriptor, size, access=mmap.ACCESS_READ, trackfd=False)

    # Before 3.13, Python's map of a file keeps a copy of the descriptor. So Python is asked for a map of no file, which
    # it will own and unmap, and the system then puts the file at the same addresses.
    mapped = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE, prot=mmap.PROT_READ)
    address = _address_of(mapped)
    if _system_mmap()(address, size, mmap.PROT_READ, mmap.MAP_SHARED | _MAP_FIXED, descriptor, 0) != address:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return mapped


def _address_of(mapped: mmap.mmap) -> int:
    address: int = np.frombuffer(mapped, np.uint8).__array_interface__["data"][0]
    return address


@functools.cache
def _system_mmap() -> Callable[[int, int, int, int, int, int], int]:
    function = ctypes.CDLL(None, use_errno=True).mmap
    function.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long]
    function.restype = ctypes.c_void_p
    return function
