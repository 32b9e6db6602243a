"""The memory budget, and the allocators that it depends on."""

import ctypes
import os
import re
import sys

from lexcurate.core.errors import LexcurateError

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def size_in_bytes(size: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?(?:([KMGT])I?)?B?", size.strip().upper())):
        raise LexcurateError(f"memory must be a size such as 500M or 4G, not {size!r}.")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def use_one_heap() -> None:
    """glibc gives each thread a heap and keeps what it frees, which adds a third to the peak. Call it before any start.

    NumPy allocates under the interpreter's lock, so sharing one costs no time.
    """
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def reuse_large_blocks() -> None:
    """glibc, and the jemalloc in Polars, hand them straight back. Faulting them in again takes a tenth of a run."""
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, 32 << 20)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 64 << 20)
    os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,oversize_threshold:0,dirty_decay_ms:2000")


def give_back() -> None:
    """Return what is free in the heap to the system, so that the next stage starts from little."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
