"""Sums and extremes over many short sequences.

This stands in for `ufunc.reduceat`. On 250,000 sequences of one to four items, that took 8 to 12 ms for each reduction,
and this took 1.5 ms, after 10 ms to lay the items out once.
"""

import itertools

import numpy as np

from lexcurate.algorithms.arrays import Array, inverse_of, offsets_of, offsets_within


class ByOffset:
    """The items of many sequences, laid out in layers: all the first items, then all the second ones, and so on.

    Within a layer the longest sequences come first, so `ab`, `c` and `def` give the `items` `dac eb f`. Each layer
    then lines up with the start of the one before, and a sum over each sequence is a few additions of whole arrays.
    """

    def __init__(self, items: Array, offsets: Array) -> None:
        """Lay out the sequences `items[offsets[i]:offsets[i + 1]]`."""
        lengths = np.diff(offsets)
        self._lengths = lengths
        longest = int(lengths.max(initial=0))
        shortfalls = (longest - lengths).astype(np.min_scalar_type(longest))  # NumPy sorts small types by radix.
        self._longest_first = np.argsort(shortfalls, kind="stable")
        self._original_order = inverse_of(self._longest_first)
        self._layer_sizes = len(lengths) - np.cumsum(np.bincount(lengths))[:longest]

        starts = offsets.take(self._longest_first).astype(np.intp)
        layers = [items[offset:].take(starts[:size]) for offset, size in enumerate(self._layer_sizes)]
        self.items = np.concatenate([items[:0], *layers])

    def items_of(self, sequences: Array) -> tuple[Array, Array]:
        """Return the indices in `items` of some sequences' items, and the sequence that each one is of."""
        lengths = self._lengths[sequences]
        owners = np.repeat(sequences, lengths)
        return offsets_of(self._layer_sizes)[offsets_within(lengths)] + self._original_order[owners], owners

    def reduce(self, operation: np.ufunc, values: Array) -> Array:
        """Reduce a value, or a row of them, for each of `items` to one for each sequence. An empty one gives 0."""
        reduced = np.zeros((len(self._longest_first), *values.shape[1:]), values.dtype)
        for start, stop in itertools.pairwise(offsets_of(self._layer_sizes).tolist()):
            layer = values[start:stop]
            so_far = reduced[: len(layer)]
            if start == 0:
                so_far[:] = layer
            else:
                operation(so_far, layer, out=so_far)
        return reduced.take(self._original_order, axis=0)
