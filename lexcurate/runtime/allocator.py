"""The memory budget, and the allocators that it depends on.

Settings for a process that is lexcurate's own. A program that imports the API keeps its own.
"""

import atexit
import ctypes
import gc
import os
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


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


def trim_heap() -> None:
    """Return what is free in the heap to the system, so that the next stage starts from little."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def tune_process() -> None:
    """Call it before any thread starts, and before NumPy and Polars load. Child processes inherit most of it."""
    use_one_heap()
    reuse_large_blocks()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads would spin while the imports wait for a core.
    gc.set_threshold(50_000)  # Imports make many objects and little garbage,
    atexit.register(gc.freeze)  # and they need no sweeping on the way out.
