"""The order of a list's rows under each of the table's sorts.

Most of a long list is unseen, with no count or leverage. So those sorts move only the head, and leave the other rows in
their stored order.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Rows
from lexcurate.algorithms.order import Listing, Order, to_index_dtype
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.row_status import head_values, row_status
from lexcurate.review.scan import batch_slices
from lexcurate.review.table.alphabetical import sort_in_memory, sort_on_disk
from lexcurate.review.table.by_fit import FitOrder, order_by_fit

_MAX_SORTED_IN_MEMORY = 100_000
"""To sort more rows than this by their text or fit, the whole list is sorted on disk, once."""

RowOrdering = Order | Listing | FitOrder


class SortedRows(NamedTuple):
    """The `order` and `only` of a `View`."""

    order: RowOrdering
    only: Array | None = None


def sort_rows(ranked: RankedList, sort: str, rows: Rows | None) -> SortedRows:
    """Sort some rows of a list, which must be ascending, or all of them if `rows` is None."""
    count = ranked.total if rows is None else len(rows)
    if sort == "entry" and count <= _MAX_SORTED_IN_MEMORY:
        rows = np.arange(ranked.total) if rows is None else rows
        return SortedRows(sort_in_memory(ranked.store, rows))

    order = _order_of_whole_list(ranked, sort)
    if rows is None:
        return SortedRows(order)

    batches = batch_slices("Sorting", len(rows))
    positions = np.concatenate([to_index_dtype(order.position_of(rows[batch]), ranked.total) for batch in batches])
    positions.sort()
    return SortedRows(order, positions)


def sort_with_aliases(selection: Selection, ranked: RankedList, sort: str, rows: Rows) -> Listing:
    """Sort the rows of a queue that has aliases, which no order of the whole list holds."""
    rows = np.sort(rows)
    if sort == "entry":
        return sort_in_memory(ranked.store, rows)
    if sort == "leverage":
        values = np.nan_to_num(head_values(ranked.store, "leverage", rows))
    else:
        values = row_status(selection, ranked, rows)[sort].to_numpy()
    return Listing.of(rows[_argsort_descending(values)])


def _order_of_whole_list(ranked: RankedList, sort: str) -> RowOrdering:
    if sort == "rank":
        return ranked.order
    if sort == "entry":
        return sort_on_disk(ranked)
    if sort == "fit":
        return order_by_fit(ranked) if ranked.total > _MAX_SORTED_IN_MEMORY else _listing_by_fit(ranked)
    return _order_by_head_values(ranked.store, ranked.head_count if sort == "count" else ranked.store.head[sort])


def _order_by_head_values(store: Store, values: Array) -> Order:
    """Put the entries with a positive value first, by descending value."""
    head_indices = np.flatnonzero(values > 0)
    head_indices = head_indices[_argsort_descending(values[head_indices])]
    return Order.with_rows_at(store.total, store.head_rows[head_indices], np.arange(len(head_indices)))


def _listing_by_fit(ranked: RankedList) -> Listing:
    return Listing.of(_argsort_descending(ranked.fit_of(np.arange(ranked.total))))


def _argsort_descending(values: Array) -> Array:
    """Return what `np.argsort(-values, kind="stable")` does.

    On a million floats Polars took 0.15 s of CPU time to NumPy's 0.18 s, and it spreads that over the cores.
    """
    order = pl.arg_sort_by("value", descending=True, maintain_order=True)
    return pl.DataFrame({"value": values}).select(order).to_series().to_numpy()
