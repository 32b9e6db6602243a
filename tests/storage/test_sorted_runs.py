"""Merging sorted runs is a stable sort of all their rows."""

import numpy as np
import pytest

from lexcurate.storage import sorted_runs
from lexcurate.storage.sorted_runs import SortedRun, merged


@pytest.mark.parametrize("top", [1, 7, 2**64 - 1])
def test_the_chunks_are_the_rows_in_order(tmp_path, monkeypatch, top):
    monkeypatch.setattr(sorted_runs, "_ROWS_PER_CHUNK", 1000)
    monkeypatch.setattr(sorted_runs, "_LEAST_ROWS_FROM_A_RUN", 1)
    values = np.random.default_rng(0).integers(0, top, 6000, np.uint64)
    runs = [
        SortedRun.write(tmp_path, str(number), {"value": values[indices], "index": indices}, "value")
        for number, indices in enumerate(np.split(np.arange(6000), [2500, 2500, 2501]))
    ]
    chunks = list(merged(runs))
    assert len(chunks) > 3
    assert np.concatenate([chunk["index"] for chunk in chunks]).tolist() == np.argsort(values, kind="stable").tolist()
