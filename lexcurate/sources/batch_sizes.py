"""How much a batch may hold. Every reader bounds both its rows and its bytes, so no shape of file fills the memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array

Row = TypeVar("Row")

CELL_BYTES = 16
"""What Polars holds for each text besides the text itself."""
MOST_ROWS = 1 << 17
MOST_BYTES = 4 << 20
"""Of text, and of `CELL_BYTES` for each cell. Only a single row may be larger."""


def in_batches(rows: Iterable[Row], most_rows: int, size_of: Callable[[Row], int]) -> Iterator[list[Row]]:
    """Yield the rows in lists that end at `most_rows`, or once their sizes reach `MOST_BYTES`."""
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += size_of(row)
        if size >= MOST_BYTES or len(batch) == most_rows:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


def slices_by_size(sizes: Array, most: int) -> Iterator[slice]:
    """Yield consecutive slices of some items, whose sizes add up to at most `most` unless the item is alone."""
    ends = np.cumsum(sizes, dtype=np.int64)
    start = 0
    while start < len(ends):
        size_before = ends[start - 1] if start else 0
        stop = max(int(np.searchsorted(ends, size_before + most, "right")), start + 1)
        yield slice(start, stop)
        start = stop


def row_bytes(table: pl.DataFrame) -> Array:
    """Return about how much memory each row takes. Of nested columns, only lists of text are looked into."""
    sizes = np.full(len(table), CELL_BYTES * table.width, np.int64)
    for column in table:
        if column.null_count() == len(column):
            continue
        if column.dtype == pl.String:
            sizes += column.str.len_bytes().fill_null(0).to_numpy()
        elif column.dtype == pl.List(pl.String):
            item_bytes = column.list.eval(pl.element().str.len_bytes().cast(pl.Int64) + CELL_BYTES)
            sizes += item_bytes.list.sum().fill_null(0).to_numpy()
    return sizes
