"""Keep the rows that a reviewer is working through in their places, while the rest of the list is re-ranked."""

from collections.abc import Mapping

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.order import Order
from lexcurate.review.table.view import View


class HeldView:
    """A view in which each held row stands at a given position, and the others fill the gaps in the view's order.

    A held row stays even if the view has dropped it, as a queue drops what has been decided.
    """

    def __init__(self, view: View, held: Mapping[int, int]) -> None:
        self._view = view
        rows = np.array(sorted(held, key=held.__getitem__), np.int64)
        # A row's source is its position in the view. Dropped rows are given sources past the end.
        sources = view.positions_of(rows)
        self._dropped = rows[sources < 0]
        sources[sources < 0] = len(view) + np.arange(len(self._dropped))
        total = len(view) + len(self._dropped)
        last_possible = total - len(rows) + np.arange(len(rows))
        positions = np.minimum(np.array([held[row] for row in rows.tolist()], np.int64), last_possible)
        self.held = dict(zip(rows.tolist(), positions.tolist(), strict=True))
        """As asked for, unless the view has become too short."""
        self._order = Order.by_placing(total, sources, positions)

    def __len__(self) -> int:
        return self._order.total

    @property
    def is_in_order(self) -> bool:
        """Whether letting go of the held rows would change nothing."""
        return not len(self._dropped) and bool((self._order.rows == self._order.positions).all())

    def rows_between(self, start: int, stop: int) -> Array:
        sources = self._order.row_at(np.arange(max(start, 0), min(stop, len(self))))
        in_view = sources < len(self._view)
        rows = np.empty(len(sources), np.int64)
        rows[in_view] = self._view.rows_at(sources[in_view])
        rows[~in_view] = self._dropped[sources[~in_view] - len(self._view)]
        return rows

    def position_of(self, row: int) -> int | None:
        source = self._view.positions_of(np.array([row]))
        if source[0] < 0:
            source = len(self._view) + np.flatnonzero(self._dropped == row)
        return int(self._order.position_of(source)[0]) if len(source) else None

    def boundary(self, count: int, near: int) -> int:
        """The position closest to `near` that parts the view's first `count` rows from the rest, held rows aside."""
        before, after, held = count - 1, count, set(self._order.rows.tolist())
        while before in held:
            before -= 1
        while after in held:
            after += 1
        lowest = int(self._order.position_of(np.array([before]))[0]) + 1 if before >= 0 else 0
        highest = int(self._order.position_of(np.array([after]))[0]) if after < len(self) else len(self)
        return min(max(near, lowest), highest)
