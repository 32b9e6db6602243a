"""Settings for a process that is lexcurate's own. A program that imports the API keeps its own."""

import atexit
import gc
import os

from lexcurate.core.memory import reuse_large_blocks, use_one_heap


def tune_process() -> None:
    """Call it before any thread starts, and before NumPy and Polars load. Child processes inherit most of it."""
    use_one_heap()
    reuse_large_blocks()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads would spin while the imports wait for a core.
    gc.set_threshold(50_000)  # Imports make many objects and little garbage,
    atexit.register(gc.freeze)  # and they need no sweeping on the way out.
