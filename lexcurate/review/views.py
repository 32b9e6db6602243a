"""Which rows of a list the table shows, and in what order."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find
from lexcurate.algorithms.order import Order
from lexcurate.ranking.ranked import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store import UNSEEN_FIT, Store
from lexcurate.review.filters import filtered_rows
from lexcurate.review.queues import queue_rows

SORTS = ("rank", "entry", "fit", "leverage", "count")
"""Rank and entry rise, and the others fall, unless reversed."""


@dataclass(frozen=True)
class ViewSpec:
    list: str
    queue: str | None = None
    search: str = ""
    """In the language of `review.filters`."""
    sort: str = "rank"
    """In a queue, "rank" stands for the queue's own order."""
    reverse: bool = False


@dataclass(frozen=True)
class View:
    """A whole list is an `Order`, which costs no more for being long. Anything less is an array of rows."""

    rows: Order | Array
    reverse: bool = False

    def __len__(self) -> int:
        return self.rows.total if isinstance(self.rows, Order) else len(self.rows)

    def rows_between(self, start: int, stop: int) -> Array:
        return self.rows_at(np.arange(max(start, 0), min(stop, len(self))))

    def rows_at(self, positions: Array) -> Array:
        positions = len(self) - 1 - positions if self.reverse else positions
        return self.rows.row_at(positions) if isinstance(self.rows, Order) else self.rows[positions].astype(np.int64)

    def positions_of(self, rows: Array) -> Array:
        """-1 for a row that the view lacks."""
        if isinstance(self.rows, Order):
            positions = self.rows.position_of(rows)
        else:
            present = np.flatnonzero(np.isin(self.rows, rows))
            present = present[np.argsort(self.rows[present])]
            positions = np.append(present, -1)[find(self.rows[present].astype(np.int64), rows)]
        return np.where(positions >= 0, len(self) - 1 - positions, -1) if self.reverse else positions


def build_view(selection: Selection, spec: ViewSpec) -> View:
    """A search, or sorting by entry, reads the list's text: call this off the main thread."""
    ranked = selection.ranked(spec.list)
    rows = queue_rows(selection, spec.queue, spec.list)["row"].to_numpy() if spec.queue else None
    if spec.search.strip():
        found = filtered_rows(selection, ranked, spec.search)
        rows = found if rows is None else rows[np.isin(rows, found)]
    if spec.sort == "entry":
        return View(_alphabetical(ranked.store, rows), spec.reverse)
    if spec.queue and spec.sort == "rank" and rows is not None:
        return View(rows, spec.reverse)
    order = _order(ranked, spec.sort)
    return View(order if rows is None else rows[np.argsort(order.position_of(rows))], spec.reverse)


def find_row(store: Store, key: int, text: str) -> int | None:
    """Where an entry is now that the inputs have changed; failing that, the best spelling with its key."""
    rows = store.rows_with(np.array([key], np.uint64))[1]
    if not len(rows):
        return None
    spellings = store.take(rows)["entry"].to_list()
    return int(rows[spellings.index(text) if text in spellings else 0])


def _alphabetical(store: Store, rows: Array | None) -> Array:
    table = (
        store.scan()
        if rows is None
        else store.scan().filter(pl.col("row").is_in(pl.Series(rows, dtype=pl.UInt32).implode()))
    )
    return table.sort(pl.col("entry").str.to_lowercase(), "row").select("row").collect()["row"].to_numpy()


def _order(ranked: RankedList, sort: str) -> Order:
    if sort == "rank":
        return ranked.order
    if sort == "fit":
        return _by_fit(ranked)
    head = ranked.store.head.filter(pl.col(sort) > 0).sort(sort, "row", descending=[True, False])
    return Order.by_moving(ranked.total, head["row"].to_numpy(), np.zeros(len(head), np.int64))


def _by_fit(ranked: RankedList) -> Order:
    """The stored entries are already by falling fit, but for the other spellings at the end, and baselines."""
    store = ranked.store
    if not store.is_by_score:
        return _sorted_in_full(ranked)
    rows = np.union1d(store.head_rows, ranked.verdicts["row"].to_numpy())
    rows = np.union1d(rows, np.arange(store.contenders, store.total))
    fit = ranked.fit_of(rows)
    falling = np.argsort(-fit, kind="stable")
    lowest, highest = UNSEEN_FIT
    share = np.clip((fit[falling].astype(np.float64) - lowest) / (highest - lowest), 1e-15, 1 - 1e-15)
    return Order.by_moving(store.total, rows[falling], store.rows_scoring_above(np.log(share / (1 - share))))


def _sorted_in_full(ranked: RankedList) -> Order:
    rows = np.argsort(-ranked.fit_of(np.arange(ranked.total)), kind="stable")
    return Order.by_moving(ranked.total, rows, np.zeros(len(rows), np.int64))
