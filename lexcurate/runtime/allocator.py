"""The memory allocators, and the other settings that apply to a whole process.

Only `tune_process` changes any of them, and only the command line and the app's worker call it. A program that imports
the API keeps its own settings.
"""

import atexit
import ctypes
import gc
import os
import sys

# The parameters of glibc's `mallopt`, from malloc.h.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8

_LARGEST_HEAP_BLOCK = 32 << 20
"""A larger allocation is mapped on its own, and goes back to the system when it is freed."""
_FREE_BYTES_KEPT = 64 << 20
"""How much may be free at the top of the heap before glibc returns it."""
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000

_is_tuned = False


def tune_process() -> None:
    """Set up a process that runs nothing but lexcurate. Child processes inherit most of the settings.

    Call this before any thread starts, and before NumPy and Polars load.
    """
    global _is_tuned
    _is_tuned = True

    _use_one_heap()
    _reuse_large_blocks()
    # OpenBLAS's threads would spin while the imports wait for a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and little garbage, and those objects need no sweeping on the way out.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def owns_process() -> bool:
    """Return whether `tune_process` has claimed this process, for a setting that cannot be made until later."""
    return _is_tuned


def trim_heap() -> None:
    """Return the heap's free memory to the system, so that the next stage starts from little. No setting changes."""
    _call_glibc("malloc_trim", 0)


def _use_one_heap() -> None:
    """Make all threads share one heap.

    By default glibc gives each thread its own and keeps what that thread frees, which adds a third to the peak. NumPy
    allocates under the interpreter's lock, so sharing costs no time.
    """
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def _reuse_large_blocks() -> None:
    """Make glibc, and the jemalloc inside Polars, keep large freed blocks for the next allocation.

    By default both hand them straight back to the system, and faulting them in again takes a tenth of a run.
    """
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, _LARGEST_HEAP_BLOCK)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, _FREE_BYTES_KEPT)
    os.environ.setdefault("_RJEM_MALLOC_CONF", "narenas:1,oversize_threshold:0,dirty_decay_ms:2000")


def _call_glibc(name: str, *arguments: int) -> None:
    """Call a function of the C library, on the systems that have it."""
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
