"""A view: the rows of one list that the table shows, in order. A row's index in a view is its *position*."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, Rows, find
from lexcurate.algorithms.order import Listing, index_among
from lexcurate.ranking.selection import Selection
from lexcurate.ranking.store.reader import Store
from lexcurate.review.queues.registry import queue_order
from lexcurate.review.table.filters import filtered_aliases, filtered_rows
from lexcurate.review.table.search_language import parse
from lexcurate.review.table.sort_orders import RowOrdering, sort_rows, sort_with_aliases

SORTS = ("rank", "entry", "fit", "leverage", "count")
"""The columns that a view can be sorted by. Rank and entry ascend, and the others descend, unless it is reversed."""


@dataclass(frozen=True)
class ViewSpec:
    """What the user has asked to see."""

    list: str
    queue: str | None = None
    search: str = ""
    """The search, in the language of `review.table.search_language`."""
    sort: str = "rank"
    """One of `SORTS`. In a queue, "rank" stands for the queue's own order."""
    reverse: bool = False

    @property
    def is_the_ranking(self) -> bool:
        """Whether this is the whole list by rank, which takes no work to build."""
        return not self.queue and not self.search.strip() and self.sort == "rank"

    @property
    def follows_decisions(self) -> bool:
        """Whether a decision or a new budget may change the view, so that it must then be built again."""
        return bool(self.queue) or self.sort != "entry" or bool(parse(self.search).conditions)


@dataclass(frozen=True)
class View:
    """A sequence of rows. Reading a page of it, or finding a row in it, costs no more for its being long."""

    order: RowOrdering
    only: Array | None = None
    """The positions in `order` that are shown, ascending. None stands for all of them."""
    reverse: bool = False
    facts: dict[str, Array] = field(default_factory=dict)
    """For a queue that needs facts to give its reasons: `row`, ascending, and a column for each fact."""

    def __len__(self) -> int:
        return self.order.total if self.only is None else len(self.only)

    def rows_between(self, start: int, stop: int) -> Rows:
        """Return the rows from position `start` up to `stop`. Either may lie outside the view."""
        return self.rows_at(np.arange(max(start, 0), min(stop, len(self))))

    def rows_at(self, positions: Array) -> Rows:
        if self.reverse:
            positions = len(self) - 1 - positions
        if self.only is not None:
            positions = self.only[positions]
        return self.order.row_at(positions)

    def positions_of(self, rows: Rows) -> Array:
        """Return the position of each row, or -1 for a row that is not in the view."""
        positions = self.order.position_of(rows)
        positions = np.where(positions < self.order.total, positions, -1)  # An order of a list lacks its aliases.
        if self.only is not None:
            positions = index_among(self.only, positions)
        if self.reverse:
            positions = np.where(positions >= 0, len(self) - 1 - positions, -1)
        return positions

    def facts_of(self, rows: Rows) -> pl.DataFrame:
        """Return `row` and the queue's facts, for rows that are in the view."""
        if not self.facts:
            return pl.DataFrame({"row": rows})
        indices = find(self.facts["row"], rows)
        facts = {name: values[indices] for name, values in self.facts.items()}
        return pl.DataFrame(facts | {"row": rows})


def build_view(selection: Selection, spec: ViewSpec) -> View:
    """Return the view that `spec` asks for.

    Unless that is the ranking itself, this may pass over the whole list, so call it away from the event loop.
    """
    ranked = selection.ranked(spec.list)
    passing = filtered_rows(selection, ranked, spec.search) if spec.search.strip() else None
    if not spec.queue:
        order, only = sort_rows(ranked, spec.sort, passing)
        return View(order, only, spec.reverse)

    queue = queue_order(selection, spec.queue, spec.list).drop("priority")
    rows = queue["row"].to_numpy()
    is_alias = rows >= ranked.total
    if passing is not None:
        passing_aliases = filtered_aliases(selection, ranked, spec.search, rows[is_alias])
        queue = queue.filter(np.isin(rows, passing) | np.isin(rows, passing_aliases))
        del passing  # A search may pass tens of millions of rows.

    rows = queue["row"].to_numpy()
    if spec.sort == "rank":
        return View(Listing.of(rows), None, spec.reverse, _facts_by_row(queue))
    if is_alias.any():
        return View(sort_with_aliases(selection, ranked, spec.sort, rows), None, spec.reverse, _facts_by_row(queue))
    order, only = sort_rows(ranked, spec.sort, np.sort(rows))
    return View(order, only, spec.reverse, _facts_by_row(queue))


def find_row(store: Store, key: int, text: str) -> int | None:
    """Return the row of the entry with this key and text, or else that of the key's best spelling, or else None.

    Rows are renumbered when the inputs change, and this finds an entry again in the new store.
    """
    _, rows = store.rows_with(np.array([key], np.uint64))
    if not len(rows):
        return None

    spellings = store.take(rows, ["entry"])["entry"].to_list()
    index = spellings.index(text) if text in spellings else 0
    return int(rows[index])


def _facts_by_row(queue: pl.DataFrame) -> dict[str, Array]:
    """Return `View.facts`. They are NumPy arrays, which the worker hands to the app without a copy."""
    if queue.columns == ["row"]:
        return {}
    return {column.name: column.to_numpy() for column in queue.sort("row")}
