"""The order of a list's rows under each of the table's sorts.

Most of a long list is unseen, with no count or leverage, and is stored by descending fit. So most sorts move only the
head, and leave the other rows in their stored order.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Rows, distinct
from lexcurate.algorithms.order import Listing, Order, to_index_dtype
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import UNSEEN_FIT, Store
from lexcurate.review.row_status import head_values, row_status
from lexcurate.review.scan import batch_slices
from lexcurate.review.table.alphabetical import sort_in_memory, sort_on_disk

_MAX_SORTED_IN_MEMORY = 100_000
"""To sort more rows than this by their text, the whole list is sorted on disk, once."""
_EPSILON = 1e-15
"""This keeps the score finite for a fit outside the range that unseen entries have."""


class SortedRows(NamedTuple):
    """The `order` and `only` of a `View`."""

    order: Order | Listing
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


def _order_of_whole_list(ranked: RankedList, sort: str) -> Order | Listing:
    if sort == "rank":
        return ranked.order
    if sort == "entry":
        return sort_on_disk(ranked)
    if sort == "fit":
        return _order_by_fit(ranked) if ranked.store.is_by_score else _listing_by_fit(ranked)
    return _order_by_head_values(ranked.store, ranked.head_count if sort == "count" else ranked.store.head[sort])


def _order_by_head_values(store: Store, values: Array) -> Order:
    """Put the entries with a positive value first, by descending value."""
    head_indices = np.flatnonzero(values > 0)
    head_indices = head_indices[_argsort_descending(values[head_indices])]
    return Order.with_rows_at(store.total, store.head_rows[head_indices], np.arange(len(head_indices)))


def _order_by_fit(ranked: RankedList) -> Order:
    """Order a store that is sorted by score, by moving just the rows that are not already by descending fit.

    Those are the head, the decided rows and the spare spellings. Each goes where an unseen entry of its fit would be.
    """
    store = ranked.store
    decided = ranked.verdicts["row"].to_numpy()
    moved = distinct(np.concatenate([store.head_rows, decided, np.arange(store.best_spellings, store.total)]))
    fit = ranked.fit_of(moved)
    best_first = _argsort_descending(fit)
    destinations = store.rows_scoring_above(_score_of_unseen(fit[best_first]))
    return Order.by_moving(store.total, moved[best_first], destinations)


def _score_of_unseen(fit: Array) -> Array:
    """Return the score that would give an unseen entry each fit. This is the inverse of the store's `unseen_fit`."""
    lowest, highest = UNSEEN_FIT
    share = (fit.astype(np.float64) - lowest) / (highest - lowest)
    share = np.clip(share, _EPSILON, 1 - _EPSILON)
    return np.log(share / (1 - share))


def _listing_by_fit(ranked: RankedList) -> Listing:
    """Sort every row by fit, for the baselines' store, which is shuffled."""
    fit = [ranked.fit_of(np.arange(batch.start, batch.stop)) for batch in batch_slices("Sorting", ranked.total)]
    return Listing.of(_argsort_descending(np.concatenate(fit)))


def _argsort_descending(values: Array) -> Array:
    """Return what `np.argsort(-values, kind="stable")` does.

    On a million floats Polars took 0.15 s of CPU time to NumPy's 0.18 s, and it spreads that over the cores.
    """
    order = pl.arg_sort_by("value", descending=True, maintain_order=True)
    return pl.DataFrame({"value": values}).select(order).to_series().to_numpy()
