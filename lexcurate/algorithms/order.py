"""Orderings of very many rows, which turn a row into its position and back without a pass over all of them."""

from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array, Rows, find, gather

_SEARCH_BELOW = 1 / 64
"""With fewer look-ups than this for each moved row, a binary search for each beats one pass over the moved rows."""


@dataclass(frozen=True)
class Order:
    """An ordering of `total` rows in which some are moved, and the others fill the gaps in their stored order.

    Only the moved rows are held. They are held twice, sorted by row and by position, so that a look-up in either
    direction is a binary search.
    """

    total: int
    rows: Rows
    """The moved rows, ascending."""
    positions: Array
    """The position of each of `rows`."""
    moved_positions: Array
    """The moved rows' positions, ascending."""
    rows_by_position: Rows
    """The row at each of `moved_positions`."""

    @classmethod
    def with_rows_at(cls, total: int, rows: Rows, positions: Array) -> "Order":
        """Return the order that has `rows` at the ascending `positions`."""
        rows = to_index_dtype(rows, total)
        positions = to_index_dtype(positions, total)
        by_row = np.argsort(rows)
        return cls(total, rows[by_row], positions[by_row], moved_positions=positions, rows_by_position=rows)

    @classmethod
    def by_moving(cls, total: int, rows: Rows, before: Rows) -> "Order":
        """Return the order that has each of `rows` just ahead of where the row `before` is stored.

        `before` must be sorted. Rows that go ahead of the same one keep the order in which they are given.
        """
        unmoved_ahead = before - _count_below(np.sort(to_index_dtype(rows, total)), before)
        return cls.with_rows_at(total, rows, np.arange(len(rows)) + unmoved_ahead)

    def position_of(self, rows: Rows) -> Array:
        return _translate(rows, self.rows, self.positions, self.moved_positions)

    def row_at(self, positions: Array) -> Rows:
        return _translate(positions, self.moved_positions, self.rows_by_position, self.rows)


@dataclass(frozen=True)
class Listing:
    """An ordering that is written out in full, and may leave rows out."""

    rows: Rows
    """The row at each position."""
    ascending: Rows | None
    """The same rows, sorted. None stands for 0, 1, 2..."""
    positions: Array
    """The position of each of `ascending`."""

    @classmethod
    def of(cls, rows: Rows) -> "Listing":
        """Return the listing of just these rows, in this order."""
        rows = to_index_dtype(rows, rows.max(initial=0))
        positions = to_index_dtype(np.argsort(rows), len(rows))
        return cls(rows, rows[positions], positions)

    @property
    def total(self) -> int:
        return len(self.rows)

    def position_of(self, rows: Rows) -> Array:
        """Return each row's position, or -1 for a row that is not listed."""
        indices = rows if self.ascending is None else index_among(self.ascending, rows)
        return gather(self.positions, indices, -1).astype(np.int64)

    def row_at(self, positions: Array) -> Rows:
        return self.rows[positions].astype(np.int64)


def to_index_dtype(numbers: Array, most: int) -> Array:
    """Return the numbers as int32 if that can hold `most`, and otherwise as int64."""
    return numbers.astype(np.int32 if most < 2**31 else np.int64, copy=False)


def index_among(ascending: Array, numbers: Array) -> Array:
    """Return the index of each number in a sorted array of any integer type, or -1."""
    return find(ascending, _to_dtype_of(ascending, numbers))


def _count_below(ascending: Array, numbers: Array) -> Array:
    return np.searchsorted(ascending, _to_dtype_of(ascending, numbers))


def _to_dtype_of(haystack: Array, needles: Array) -> Array:
    """Convert the needles, since NumPy would otherwise convert the whole haystack to their type."""
    return needles.astype(haystack.dtype, copy=False)


def _translate(numbers: Array, moved: Array, targets: Array, ascending_targets: Array) -> Array:
    """Turn rows into positions, or positions into rows.

    A number in the sorted array `moved` becomes its own target. The n-th of the other numbers becomes the n-th number
    that is not a target.
    """
    if not len(moved):
        return numbers.astype(np.int64)

    moved_below = _count_below(moved, numbers)
    nearest = np.minimum(moved_below, len(moved) - 1)
    translated = targets[nearest].astype(np.int64)

    is_unmoved = moved[nearest] != numbers
    translated[is_unmoved] = _nth_gap(ascending_targets, numbers[is_unmoved] - moved_below[is_unmoved])
    return translated


def _nth_gap(taken: Array, n: Array) -> Array:
    """Return the n-th whole number, from 0, that the ascending array `taken` lacks.

    There are `taken[i] - i` gaps below `taken[i]`, so the answer is n plus the number of i for which that is at most n.
    """
    if len(n) >= _SEARCH_BELOW * len(taken):
        return n + np.searchsorted(taken - np.arange(len(taken)), n, side="right")

    # The same binary search, a bit at a time, which computes `taken[i] - i` only where it looks.
    taken_below = np.zeros(len(n), np.int64)
    for bit in reversed(range(len(taken).bit_length())):
        probe = np.minimum(taken_below + (1 << bit), len(taken)) - 1
        taken_below = np.where(taken[probe] - probe <= n, probe + 1, taken_below)
    return n + taken_below
