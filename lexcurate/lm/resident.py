"""The memory that this process holds, as the system counts it."""

import ctypes
import mmap
import sys
from pathlib import Path


def resident_bytes() -> int:
    """On macOS, the most that it has held. On Windows, zero."""
    if sys.platform == "linux":
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0


def give_back() -> None:
    """glibc keeps what a thread has freed for that thread, so one step's peak would be added to the next one's."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
