"""Arrays on disk."""

import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from lexcurate.storage.files import read_array, write_arrays


def test_no_two_threads_parse_a_header_at_once(tmp_path, monkeypatch):
    """The parser behind it is not safe for threads in Python 3.11."""
    sizes = range(70_001, 70_009)
    write_arrays(tmp_path, **{str(size): np.zeros(size, np.uint8) for size in sizes})
    parse = np.lib.format.read_array_header_1_0
    steps = []

    def parse_slowly(file):
        steps.append("start")
        time.sleep(0.01)
        steps.append("end")
        return parse(file)

    monkeypatch.setattr(np.lib.format, "read_array_header_1_0", parse_slowly)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda size: len(read_array(tmp_path, str(size))), sizes)) == list(sizes)
    assert steps == ["start", "end"] * len(sizes)
