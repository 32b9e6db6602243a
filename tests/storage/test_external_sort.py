"""The sort on disk keeps every row, in parts of a bounded size."""

from unittest import mock

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcurate.storage.external_sort import sorted_parts

keys = st.integers(0, 5) | st.integers(0, 2**64 - 1)


@settings(max_examples=40)
@given(st.lists(st.lists(keys, max_size=10), max_size=6), st.integers(3, 9))
def test_external_sort_keeps_every_row_and_equal_values_together(tmp_path_factory, batches, rows_per_part):
    tables = [pl.DataFrame({"key": np.array(batch, np.uint64)}) for batch in batches]
    with mock.patch("lexcurate.storage.external_sort.PART_BYTES", 8 * rows_per_part):
        parts = list(sorted_parts(tables, "key", tmp_path_factory.getbasetemp(), lambda part: part["key"].to_list()))
    assert [key for part in parts for key in part] == sorted(key for batch in batches for key in batch)
    assert sum(len(set(part)) for part in parts) == len({key for part in parts for key in part})


def test_external_sort_keeps_its_parts_small_when_the_first_rows_mislead(tmp_path, monkeypatch):
    monkeypatch.setattr("lexcurate.storage.external_sort.PART_BYTES", 8 * 1000)
    rising = (pl.DataFrame({"key": np.arange(start, start + 500)}) for start in range(0, 8000, 500))
    parts = list(sorted_parts(rising, "key", tmp_path, lambda part: part["key"]))
    assert pl.concat(parts).to_list() == list(range(8000))
    assert max(map(len, parts)) <= 1500
