"""A view that keeps the rows that a reviewer is working through where they are, while the list is re-ranked."""

from collections.abc import Mapping

import numpy as np

from lexcurate.algorithms.arrays import Rows
from lexcurate.algorithms.order import Order
from lexcurate.review.table.view import View


class HeldView:
    """A view in which each held row has a fixed position, and the other rows fill the gaps in the view's order.

    A held row stays even if the view has dropped it, as a queue drops what has been decided.

    A row's position in the underlying view is called its *source*. Dropped rows are given sources past that view's
    end, and an `Order` of the sources maps them to the positions shown.
    """

    def __init__(self, view: View, held: Mapping[int, int]) -> None:
        """Hold each row in `held` at the position given for it."""
        rows = np.array(sorted(held, key=lambda row: held[row]), np.int64)
        sources = view.positions_of(rows)
        is_dropped = sources < 0
        dropped_rows = rows[is_dropped]
        sources[is_dropped] = len(view) + np.arange(len(dropped_rows))
        total = len(view) + len(dropped_rows)

        wanted_positions = np.array([held[row] for row in rows.tolist()], np.int64)
        last_possible = total - len(rows) + np.arange(len(rows))
        positions = np.minimum(wanted_positions, last_possible)

        self._view = view
        self._dropped_rows = dropped_rows
        self._order = Order.with_rows_at(total, sources, positions)
        self.held = dict(zip(rows.tolist(), positions.tolist(), strict=True))
        """The position of each held row: the one asked for, unless the view has become too short for that."""

    def __len__(self) -> int:
        return self._order.total

    @property
    def is_in_order(self) -> bool:
        """Whether letting go of the held rows would change nothing."""
        held_sources = self._order.rows
        return not len(self._dropped_rows) and bool((held_sources == self._order.positions).all())

    def rows_between(self, start: int, stop: int) -> Rows:
        """Return the rows from position `start` up to `stop`. Either may lie outside the view."""
        sources = self._order.row_at(np.arange(max(start, 0), min(stop, len(self))))
        in_view = sources < len(self._view)
        rows = np.empty(len(sources), np.int64)
        rows[in_view] = self._view.rows_at(sources[in_view])
        rows[~in_view] = self._dropped_rows[sources[~in_view] - len(self._view)]
        return rows

    def position_of(self, row: int) -> int | None:
        """Return where a row is shown, or None if it is neither in the view nor held."""
        source = int(self._view.positions_of(np.array([row]))[0])
        if source >= 0:
            return self._position_of_source(source)

        among_dropped = np.flatnonzero(self._dropped_rows == row)
        if len(among_dropped):
            return self._position_of_source(len(self._view) + int(among_dropped[0]))
        return None

    def boundary(self, count: int, near: int) -> int:
        """Return a position that parts the underlying view's first `count` rows from the rest, held rows aside.

        The cut line is drawn there. Held rows may leave a choice of positions, and then the closest to `near` is taken.
        """
        held_sources = set(self._order.rows.tolist())
        last_above = count - 1
        while last_above in held_sources:
            last_above -= 1
        first_below = count
        while first_below in held_sources:
            first_below += 1

        earliest = self._position_of_source(last_above) + 1 if last_above >= 0 else 0
        latest = self._position_of_source(first_below) if first_below < len(self) else len(self)
        return min(max(near, earliest), latest)

    def _position_of_source(self, source: int) -> int:
        return int(self._order.position_of(np.array([source]))[0])
