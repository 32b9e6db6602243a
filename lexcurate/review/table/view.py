"""Which rows of a list the table shows, and in what order."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, distinct, find
from lexcurate.algorithms.order import Listing, Order, index_among, to_index_dtype
from lexcurate.ranking.order.ranked_list import RankedList
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import UNSEEN_FIT, Store
from lexcurate.review.queues.registry import queue_order
from lexcurate.review.scan import blocks
from lexcurate.review.table.alphabetical import all_alphabetically, few_alphabetically
from lexcurate.review.table.filters import filtered_rows, parse

SORTS = ("rank", "entry", "fit", "leverage", "count")
"""Rank and entry rise, and the others fall, unless reversed."""
_FEW = 100_000


@dataclass(frozen=True)
class ViewSpec:
    list: str
    queue: str | None = None
    search: str = ""
    """In the language of `review.table.filters`."""
    sort: str = "rank"
    """In a queue, "rank" stands for the queue's own order."""
    reverse: bool = False

    @property
    def is_the_ranking(self) -> bool:
        """Such a view takes no work to build."""
        return not self.queue and not self.search.strip() and self.sort == "rank"

    @property
    def follows_decisions(self) -> bool:
        return bool(self.queue) or self.sort != "entry" or bool(parse(self.search).on_standing)


@dataclass(frozen=True)
class View:
    """Reading a page of it, or finding a row in it, costs no more for its being long."""

    order: Order | Listing
    only: Array | None = None
    """The positions in `order` that it shows, ascending; by default all."""
    reverse: bool = False
    facts: dict[str, Array] = field(default_factory=dict)
    """`row`, ascending, and what the queue found out about each, if it needs that to give its reasons."""

    def __len__(self) -> int:
        return self.order.total if self.only is None else len(self.only)

    def rows_between(self, start: int, stop: int) -> Array:
        return self.rows_at(np.arange(max(start, 0), min(stop, len(self))))

    def rows_at(self, positions: Array) -> Array:
        positions = len(self) - 1 - positions if self.reverse else positions
        return self.order.row_at(positions if self.only is None else self.only[positions])

    def positions_of(self, rows: Array) -> Array:
        """-1 for a row that the view lacks."""
        positions = self.order.position_of(rows)
        positions = positions if self.only is None else index_among(self.only, positions)
        return np.where(positions >= 0, len(self) - 1 - positions, -1) if self.reverse else positions

    def facts_of(self, rows: Array) -> pl.DataFrame:
        """Of rows that the view has."""
        places = find(self.facts.get("row", rows[:0]), rows)
        return pl.DataFrame({name: values[places] for name, values in self.facts.items()} | {"row": rows})


def build_view(selection: Selection, spec: ViewSpec) -> View:
    """Unless it is the ranking itself, this may pass over the whole list: call it away from the event loop."""
    ranked = selection.ranked(spec.list)
    rows = filtered_rows(selection, ranked, spec.search) if spec.search.strip() else None
    if not spec.queue:
        return View(*_sorted(ranked, spec.sort, rows), spec.reverse)
    queue = queue_order(selection, spec.queue, spec.list).drop("priority")
    queue = queue if rows is None else queue.filter(np.isin(queue["row"].to_numpy(), rows))
    rows, facts = queue["row"].to_numpy(), queue.sort("row") if queue.width > 1 else pl.DataFrame()
    order, only = (Listing.of(rows), None) if spec.sort == "rank" else _sorted(ranked, spec.sort, np.sort(rows))
    return View(order, only, spec.reverse, {column.name: column.to_numpy() for column in facts})


def find_row(store: Store, key: int, text: str) -> int | None:
    """Where an entry is now that the inputs have changed; failing that, the best spelling with its key."""
    rows = store.rows_with(np.array([key], np.uint64))[1]
    if not len(rows):
        return None
    spellings = store.take(rows, ["entry"])["entry"].to_list()
    return int(rows[spellings.index(text) if text in spellings else 0])


def _sorted(ranked: RankedList, sort: str, rows: Array | None) -> tuple[Order | Listing, Array | None]:
    """A view's `order` and `only`, for some ascending rows or for all."""
    if sort == "entry" and (ranked.total if rows is None else len(rows)) <= _FEW:
        return few_alphabetically(ranked.store, np.arange(ranked.total) if rows is None else rows), None
    order = _order(ranked, sort)
    if rows is None:
        return order, None
    only = np.concatenate(
        [to_index_dtype(order.position_of(rows[at]), ranked.total) for at in blocks("Sorting", len(rows))]
    )
    only.sort()
    return order, only


def _order(ranked: RankedList, sort: str) -> Order | Listing:
    if sort == "rank":
        return ranked.order
    if sort == "entry":
        return all_alphabetically(ranked)
    if sort == "fit":
        return _by_fit(ranked) if ranked.store.is_by_score else _by_fit_in_full(ranked)
    values = ranked.store.head[sort]
    places = np.flatnonzero(values > 0)
    rows = ranked.store.head_rows[places[_falling(values[places])]]
    return Order.by_placing(ranked.total, rows, np.arange(len(rows)))


def _by_fit(ranked: RankedList) -> Order:
    """The stored entries are already by falling fit, but for the other spellings at the end."""
    store = ranked.store
    rows = distinct(np.r_[store.head_rows, ranked.verdicts["row"].to_numpy(), store.best_spellings : store.total])
    fit = ranked.fit_of(rows)
    falling = _falling(fit)
    lowest, highest = UNSEEN_FIT
    share = np.clip((fit[falling].astype(np.float64) - lowest) / (highest - lowest), 1e-15, 1 - 1e-15)
    return Order.by_moving(store.total, rows[falling], store.rows_scoring_above(np.log(share / (1 - share))))


def _by_fit_in_full(ranked: RankedList) -> Listing:
    fit = [ranked.fit_of(np.arange(at.start, at.stop)) for at in blocks("Sorting", ranked.total)]
    return Listing.of(_falling(np.concatenate(fit)))


def _falling(values: Array) -> Array:
    """A stable sort's order. That of Polars is several times as fast as NumPy's."""
    return (
        pl.DataFrame({"value": values})
        .select(pl.arg_sort_by("value", descending=True, maintain_order=True))
        .to_series()
        .to_numpy()
    )
