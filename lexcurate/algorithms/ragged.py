"""Sums and extremes over many short sequences, several times quicker than `reduceat`."""

import itertools

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of


class ByOffset:
    """The sequences' items laid out anew: all the first items, then all the second ones, the longest sequences first.

    A sum over each sequence is then a few additions of whole arrays.
    """

    def __init__(self, items: Array, offsets: Array) -> None:
        lengths = np.diff(offsets)
        longest = int(lengths.max(initial=0))
        self._order = np.argsort((longest - lengths).astype(np.min_scalar_type(longest)), kind="stable")
        self._reaching = len(lengths) - np.cumsum(np.bincount(lengths))[:longest]
        self._back = np.empty_like(self._order)
        self._back[self._order] = np.arange(len(lengths))
        starts = offsets[self._order]
        self.items = np.concatenate([items[:0], *(items[place:][starts[:n]] for place, n in enumerate(self._reaching))])

    def repeat(self, values: Array) -> Array:
        """Each sequence's value, for each of its `items`."""
        ordered = values[self._order]
        return np.concatenate([values[:0], *(ordered[:count] for count in self._reaching)])

    def reduce(self, operation: np.ufunc, values: Array) -> Array:
        """From a value for each of `items`, one for each sequence, and 0 for an empty one."""
        reduced = np.zeros(len(self._order), values.dtype)
        for start, stop in itertools.pairwise(offsets_of(self._reaching).tolist()):
            so_far = reduced[: stop - start]
            so_far[:] = operation(so_far, values[start:stop]) if start else values[:stop]
        return reduced[self._back]
