"""Rows in the order of their text, ignoring case. Equal texts are in the order of their rows."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Rows
from lexcurate.algorithms.order import Listing, to_index_dtype
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.store.reader import Store
from lexcurate.review.scan import report_progress, with_progress
from lexcurate.storage.cache import Cache
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import ArrayWriter, read_array, write_arrays

_LOWERCASE = pl.col("entry").str.to_lowercase()
_PREFIX_BYTES = 8
"""The size of a UInt64."""


def sort_in_memory(store: Store, rows: Rows) -> Listing:
    """Sort a few rows."""
    entries = pl.DataFrame({"entry": store.texts(rows), "row": rows})
    return Listing.of(entries.sort(_LOWERCASE, "row")["row"].to_numpy())


def sort_on_disk(ranked: RankedList) -> Listing:
    """Sort a whole list in bounded memory. The result stays in the cache for as long as the store is the same."""
    store = ranked.store
    build = partial(_write_order, store)
    folder = Cache(ranked.cache).result("alphabetical", ranked.name, [store.folder], build)
    return Listing(rows=read_array(folder, "rows"), ascending=None, positions=read_array(folder, "positions"))


def _write_order(store: Store, folder: Path) -> None:
    """Write the arrays `rows`, in alphabetical order, and `positions`, its inverse."""
    positions = to_index_dtype(np.empty(store.total, np.int32), store.total)
    written = 0
    with ArrayWriter(folder, rows=positions.dtype) as writer:
        for rows in sorted_parts(_read_texts(store), "prefix", folder, _rows_in_order):
            report_progress("Sorting", written / store.total)
            writer.append(rows=rows)
            positions[rows] = np.arange(written, written + len(rows))
            written += len(rows)
    write_arrays(folder, positions=positions)


def _read_texts(store: Store) -> Iterator[pl.DataFrame]:
    """Yield `row`, `lowercase` and `prefix`, a file of the store at a time.

    The prefix is the text's first bytes as a number. It sorts as the text does, and settles most comparisons.
    """
    padded = (pl.col("lowercase") + "\0" * _PREFIX_BYTES).cast(pl.Binary)
    prefix = padded.bin.head(_PREFIX_BYTES).bin.reinterpret(dtype=pl.UInt64, endianness="big")
    for part in with_progress("Reading the list", list(store.parts())):
        yield part.select("row", lowercase=_LOWERCASE).with_columns(prefix=prefix).collect(engine="streaming")


def _rows_in_order(texts: pl.DataFrame) -> Rows:
    return texts.sort("prefix", "lowercase", "row")["row"].to_numpy()
