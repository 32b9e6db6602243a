"""How much memory this process holds."""

import mmap
import sys
from pathlib import Path

if sys.platform == "darwin":
    import resource


def resident_bytes() -> int:
    """Return what this process holds. On macOS it is the most that the process has held, and on Windows zero."""
    if sys.platform == "linux":
        resident_pages = int(Path("/proc/self/statm").read_text().split()[1])
        return resident_pages * mmap.PAGESIZE
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0
