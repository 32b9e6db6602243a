"""Arrays on disk."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from lexcurate.storage.files import read_array, write_arrays


def test_threads_can_open_arrays_while_the_collector_lets_them_take_turns(tmp_path):
    """Python 3.11's parser, which reads a header, fails if another thread uses it from another depth of calls."""
    sizes = range(70_001, 70_021)
    write_arrays(tmp_path, **{str(size): np.zeros(size, np.uint8) for size in sizes})

    def length(size, depth):
        return length(size, depth - 1) if depth else len(read_array(tmp_path, str(size)))

    def let_others_run(_phase, _info):
        time.sleep(1e-5)

    thresholds = gc.get_threshold()
    gc.set_threshold(1, 10**6, 10**6)
    gc.callbacks.append(let_others_run)
    try:
        with ThreadPoolExecutor(4) as pool:
            lengths = list(pool.map(length, sizes, range(len(sizes))))
    finally:
        gc.callbacks.remove(let_others_run)
        gc.set_threshold(*thresholds)
    assert lengths == list(sizes)
