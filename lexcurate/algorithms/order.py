"""An ordering of very many rows, of which only a few are out of their stored place."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexcurate.algorithms.arrays import Array, find


@dataclass(frozen=True)
class Order:
    """`rows` (ascending) stand at `positions`. All other rows fill the gaps, in their stored order."""

    total: int
    rows: Array
    positions: Array

    @classmethod
    def by_moving(cls, total: int, rows: Array, before: Array) -> "Order":
        """Put each of `rows`, in the order given, just ahead of the stored row `before` (which must not fall)."""
        ascending = np.argsort(rows)
        unmoved_ahead = before - np.searchsorted(rows[ascending], before)
        return cls(total, rows[ascending], (np.arange(len(rows)) + unmoved_ahead)[ascending])

    def position_of(self, rows: Array) -> Array:
        moved = find(self.rows, rows)
        positions = _nth_gap(self._by_position[0], rows - np.searchsorted(self.rows, rows))
        positions[moved >= 0] = self.positions[moved[moved >= 0]]
        return positions

    def row_at(self, positions: Array) -> Array:
        taken, rows_there = self._by_position
        moved = find(taken, positions)
        rows = _nth_gap(self.rows, positions - np.searchsorted(taken, positions))
        rows[moved >= 0] = rows_there[moved[moved >= 0]]
        return rows

    @cached_property
    def _by_position(self) -> tuple[Array, Array]:
        ascending = np.argsort(self.positions)
        return self.positions[ascending], self.rows[ascending]


def _nth_gap(taken: Array, n: Array) -> Array:
    """The n-th whole number, from 0, that the ascending array `taken` lacks."""
    return n + np.searchsorted(taken - np.arange(len(taken)), n, side="right")
