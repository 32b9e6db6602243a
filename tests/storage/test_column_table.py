"""A table of mapped columns gives back what was written."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from lexcurate.storage.column_table import ColumnTable, write_columns
from lexcurate.storage.maps import release_pages


@pytest.mark.parametrize("indices", [[], [0, 99], [3, 3, 1], range(100)])
def test_texts_come_back_as_they_were_written_in_batches(tmp_path, indices):
    texts = [None if number % 3 == 1 else f"東京\n{number}" for number in range(100)]
    table = pl.DataFrame({"text": texts, "nothing": pl.Series([None] * 100, dtype=pl.String), "row": range(100)})
    write_columns(tmp_path / "table", [table[:40], table[:0], table[40:]], table.schema)

    stored = ColumnTable(tmp_path / "table")
    assert len(stored) == 100
    release_pages()
    indices = np.array(indices, np.int64)
    assert_frame_equal(stored.take(indices, table.columns), table[indices])


@pytest.mark.parametrize(
    "column",
    [
        pl.Series(["a", "b", None, "東京"]),
        pl.Series([0, 2**63, None, 7], dtype=pl.UInt64),
        pl.Series([0.0, float("nan"), None, 0.1], dtype=pl.Float32),
        pl.Series([False, True, None, True]),
    ],
    ids=lambda column: str(column.dtype),
)
def test_a_column_comes_back_with_its_type_and_its_nulls(tmp_path, column):
    table = pl.DataFrame({"extra": column})
    write_columns(tmp_path / "table", [table[:2], table[2:]], table.schema)
    indices = np.array([3, 2, 1, 0])
    assert_frame_equal(ColumnTable(tmp_path / "table").take(indices, table.columns), table[indices])


def test_a_column_that_cannot_be_held_is_named(tmp_path):
    table = pl.DataFrame({"tags": [["a"]]})
    with pytest.raises(TypeError, match="'tags'"):
        write_columns(tmp_path / "table", [table], table.schema)
