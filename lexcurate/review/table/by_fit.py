"""All of a long list's rows by falling fit.

The rows are sorted once by the fit that the store has for them, and that order is kept in the cache. After a decision,
only the rows whose fit may differ from the stored one are moved.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Rows, distinct, sigmoid
from lexcurate.algorithms.order import Order, to_index_dtype
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.store.reader import Store
from lexcurate.ranking.store.sort_key import score_levels
from lexcurate.review.scan import batch_slices, report_progress
from lexcurate.storage.cache import Cache
from lexcurate.storage.external_sort import sorted_parts
from lexcurate.storage.files import ArrayWriter, read_array, write_arrays

_ROW_BITS = np.uint64(40)


@dataclass(frozen=True)
class FitOrder:
    """An ordering of a list's rows. It names the sorted rows by their folder, so handing it to the app copies none."""

    folder: Path
    moves: Order
    """An order of the positions that the rows have in `folder`."""

    @property
    def total(self) -> int:
        return self.moves.total

    def position_of(self, rows: Rows) -> Array:
        """Return each row's position, or -1 for that of an alias."""
        is_entry = rows < self.total
        positions = np.full(len(rows), -1, np.int64)
        positions[is_entry] = self.moves.position_of(read_array(self.folder, "positions")[rows[is_entry]])
        return positions

    def row_at(self, positions: Array) -> Rows:
        return read_array(self.folder, "rows")[self.moves.row_at(positions)].astype(np.int64)


def order_by_fit(ranked: RankedList) -> FitOrder:
    store = ranked.store
    folder = Cache(ranked.cache).result("by-fit", ranked.name, [store.folder], partial(_write_order, store))

    moved = distinct(np.concatenate([store.head_rows, ranked.verdicts["row"].to_numpy(), ranked.outlier_rows]))
    negated_fit = -ranked.fit_of(moved)
    best_first = np.argsort(negated_fit, kind="stable")
    destinations = np.searchsorted(read_array(folder, "negated_fit"), negated_fit[best_first])
    sources = read_array(folder, "positions")[moved[best_first]]
    return FitOrder(folder, Order.by_moving(store.total, sources, destinations))


def _write_order(store: Store, folder: Path) -> None:
    """Write the arrays `rows`, by falling stored fit; `negated_fit`, in that order; and `positions`, the inverse."""
    positions = to_index_dtype(np.empty(store.total, np.int32), store.total)
    written = 0
    with ArrayWriter(folder, rows=positions.dtype, negated_fit=np.float32) as writer:
        for part in sorted_parts(_sort_keys(store), "sort_key", folder, lambda part: part):
            report_progress("Sorting", written / store.total)
            rows = part["row"].to_numpy()
            writer.append(rows=rows, negated_fit=-sigmoid(store.unseen_odds(rows)))
            positions[rows] = np.arange(written, written + len(rows))
            written += len(rows)
    write_arrays(folder, positions=positions)


def _sort_keys(store: Store) -> Iterator[pl.DataFrame]:
    for batch in batch_slices("Reading the list", store.total):
        rows = np.arange(batch.start, batch.stop)
        levels = score_levels(store.unseen_odds(rows))
        yield pl.DataFrame({"row": rows, "sort_key": (levels << _ROW_BITS) | rows.astype(np.uint64)})
