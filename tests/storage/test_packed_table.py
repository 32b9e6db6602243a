"""Arrays and tables that are packed in one file come back as they were."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lexcurate.storage.array_file import read_array_file, write_array_file
from lexcurate.storage.packed_table import PackedTable, pack_table, take_from_tables


def test_arrays_keep_their_types_and_shapes(tmp_path):
    arrays = {
        "odd size": np.array([True, False, True]),
        "empty": np.empty(0, np.uint64),
        "transposed": np.arange(6, dtype=np.float16).reshape(2, 3).T,
        "mapped": np.arange(50_000),
        "empty at the end": np.empty((0, 4), np.float32),
    }
    write_array_file(tmp_path, "arrays", arrays)
    read = read_array_file(tmp_path, "arrays")
    assert list(read) == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(read[name], array, strict=True)


@pytest.mark.parametrize(
    ("first", "second"), [([], []), ([0, 39], []), ([3, 3, 1], [59]), ([], [59, 11, 40]), (range(40), range(60))]
)
@pytest.mark.parametrize("in_python", [0, 1000])
def test_rows_are_taken_from_several_tables_in_any_order(first, second, in_python, monkeypatch):
    monkeypatch.setattr("lexcurate.storage.packed_table._MOST_DECODED_IN_PYTHON", in_python)
    table = pl.DataFrame(
        {
            "text": [None if number % 3 == 1 else f"東京\n{number}" for number in range(100)],
            "only in the second": [None if number < 50 else "xy" * number for number in range(100)],
            "number": [None if number == 99 else number for number in range(100)],
        }
    )
    first, second = np.array(first, np.int64), np.array(second, np.int64)
    picks = [(PackedTable(pack_table(table[:40])), first), (PackedTable(pack_table(table[40:])), second)]
    indices = np.concatenate([first, second + 40])
    order = np.random.default_rng(0).permutation(len(indices))
    assert_frame_equal(take_from_tables(picks, table.columns, order), table[indices[order]])
