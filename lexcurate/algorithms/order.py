"""Orderings of very many rows, which turn a row into its position and back without a pass over them."""

from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array, find, gather

_SEARCH_BELOW = 1 / 64
"""With fewer questions than this for each moved row, a binary search for each beats one pass over the moved rows."""


@dataclass(frozen=True)
class Order:
    """`rows` (ascending) stand at `positions`. All other rows fill the gaps, in their stored order.

    `taken` (ascending) and `rows_there` are the same pairs by position. A few questions read only a few of them.
    """

    total: int
    rows: Array
    positions: Array
    taken: Array
    rows_there: Array

    @classmethod
    def by_placing(cls, total: int, rows: Array, positions: Array) -> "Order":
        """Put `rows` at the ascending `positions`."""
        rows, positions = to_index_dtype(rows, total), to_index_dtype(positions, total)
        ascending = np.argsort(rows)
        return cls(total, rows[ascending], positions[ascending], positions, rows)

    @classmethod
    def by_moving(cls, total: int, rows: Array, before: Array) -> "Order":
        """Put each of `rows`, in the order given, just ahead of the stored row `before` (which must not fall)."""
        unmoved_ahead = before - _count_below(np.sort(to_index_dtype(rows, total)), before)
        return cls.by_placing(total, rows, np.arange(len(rows)) + unmoved_ahead)

    def position_of(self, rows: Array) -> Array:
        return _translated(rows, self.rows, self.positions, self.taken)

    def row_at(self, positions: Array) -> Array:
        return _translated(positions, self.taken, self.rows_there, self.rows)


@dataclass(frozen=True)
class Listing:
    """Just these `rows`, in this order. The `ascending` ones stand at `positions`; None stands for 0, 1, 2..."""

    rows: Array
    ascending: Array | None
    positions: Array

    @classmethod
    def of(cls, rows: Array) -> "Listing":
        rows = to_index_dtype(rows, rows.max(initial=0))
        positions = to_index_dtype(np.argsort(rows), len(rows))
        return cls(rows, rows[positions], positions)

    @property
    def total(self) -> int:
        return len(self.rows)

    def position_of(self, rows: Array) -> Array:
        """-1 for a row that it lacks."""
        places = rows if self.ascending is None else index_among(self.ascending, rows)
        return gather(self.positions, places, -1).astype(np.int64)

    def row_at(self, positions: Array) -> Array:
        return self.rows[positions].astype(np.int64)


def to_index_dtype(numbers: Array, most: int) -> Array:
    return numbers.astype(np.int32 if most < 2**31 else np.int64, copy=False)


def index_among(ascending: Array, numbers: Array) -> Array:
    return find(ascending, _like(ascending, numbers))


def _count_below(ascending: Array, numbers: Array) -> Array:
    return np.searchsorted(ascending, _like(ascending, numbers))


def _like(haystack: Array, needles: Array) -> Array:
    """Given needles of another type, NumPy would convert the whole haystack."""
    return needles.astype(haystack.dtype, copy=False)


def _translated(numbers: Array, moved: Array, targets: Array, ascending_targets: Array) -> Array:
    """A moved number's own target, and for the n-th of the others, the n-th number that is no target."""
    if not len(moved):
        return numbers.astype(np.int64)
    below = _count_below(moved, numbers)
    nearest = np.minimum(below, len(moved) - 1)
    translated, unmoved = targets[nearest].astype(np.int64), moved[nearest] != numbers
    translated[unmoved] = _nth_gap(ascending_targets, numbers[unmoved] - below[unmoved])
    return translated


def _nth_gap(taken: Array, n: Array) -> Array:
    """The n-th whole number, from 0, that the ascending array `taken` lacks."""
    if len(n) >= _SEARCH_BELOW * len(taken):
        return n + np.searchsorted(taken - np.arange(len(taken)), n, side="right")
    passed = np.zeros(len(n), np.int64)
    for bit in reversed(range(len(taken).bit_length())):
        last = np.minimum(passed + (1 << bit), len(taken)) - 1
        passed = np.where(taken[last] - last <= n, last + 1, passed)
    return n + passed
