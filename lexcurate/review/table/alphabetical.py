"""Rows in the order of their text, ignoring case."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.order import Listing, to_index_dtype
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.store.reader import Store
from lexcurate.review.scan import paced, report
from lexcurate.storage.cache import Cache
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import ArrayWriter, read_array, write_arrays

_LOWER = pl.col("entry").str.to_lowercase()


def few_alphabetically(store: Store, rows: Array) -> Listing:
    table = store.take(rows, ["entry"]).with_columns(row=rows)
    return Listing.of(table.sort(_LOWER, "row")["row"].to_numpy())


def all_alphabetically(ranked: RankedList) -> Listing:
    """Sorted on disk, and kept in the cache for as long as the list stays the same."""
    store = ranked.store
    folder = Cache(ranked.cache).result("alphabetical", ranked.name, [store.folder], lambda to: _build(to, store))
    return Listing(read_array(folder, "rows"), None, read_array(folder, "positions"))


def _build(folder: Path, store: Store) -> None:
    positions, done = to_index_dtype(np.empty(store.total, np.int32), store.total), 0
    with ArrayWriter(folder, rows=positions.dtype) as writer:
        for rows in sorted_parts(_texts(store), "start", folder, _rows_in_order):
            report("Sorting", done / store.total)
            writer.append(rows=rows)
            positions[rows] = np.arange(done, done + len(rows))
            done += len(rows)
    write_arrays(folder, positions=positions)


def _texts(store: Store) -> Iterator[pl.DataFrame]:
    """`start` is a text's first eight bytes, as a number, which settles most comparisons."""
    start = (pl.col("lower") + "\0" * 8).cast(pl.Binary).bin.head(8).bin.reinterpret(dtype=pl.UInt64, endianness="big")
    for part in paced("Reading the list", list(store.parts())):
        yield part.select("row", lower=_LOWER).with_columns(start=start).collect(engine="streaming")


def _rows_in_order(texts: pl.DataFrame) -> Array:
    return texts.sort("start", "lower", "row")["row"].to_numpy()
