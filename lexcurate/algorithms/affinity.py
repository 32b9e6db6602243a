"""How much the features of a row are those of a group's members, judged by all the other rows."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, logit, offsets_of, ranges, reduce_segments


class Votes(NamedTuple):
    """Some rows of a matrix of counts. Row i has the cells from `offsets[i]` to `offsets[i + 1]`."""

    offsets: Array
    features: Array
    shares: Array
    votes: Array

    @classmethod
    def of(cls, counts: sp.csr_array) -> "Votes":
        shares = (counts.data / np.repeat(counts.sum(axis=1), np.diff(counts.indptr))).astype(np.float32)
        # However often a row has a feature, it casts at most one vote on what the feature means.
        return cls(counts.indptr, counts.indices, shares, np.minimum(counts.data, np.sqrt(shares), dtype=np.float32))

    def cells(self, rows: Array) -> tuple[Array, Array]:
        """The rows' cells, and how many each has."""
        starts = self.offsets[rows]
        sizes = self.offsets[rows + 1] - starts
        return ranges(starts, sizes), sizes


class Affinity:
    """Prepared for one matrix (rows × `width` features), to be asked about many groups.

    `load(i)` gives the rows from `edges[i]` to `edges[i + 1]`, and only one such block is held at a time.
    """

    def __init__(self, load: Callable[[int], Votes], edges: Array, width: int) -> None:
        self._load, self._edges = load, edges
        self._turnout, self._support = np.zeros((2, width), np.float32)
        for block in map(load, range(len(edges) - 1)):
            np.add.at(self._turnout, block.features, block.votes)
        self._all_votes = max(float(self._turnout.sum()), 1e-9)

    def of(self, rows: Array, membership: Array) -> Array:
        """For a group's sorted rows, the mean log odds ratio of their features, given their membership from 0 to 1.

        Each row's own vote is left out, or it would confirm whatever was believed of it. A row with no features, or
        only features that no other row has, gets 0.
        """
        self._support.fill(0)
        support = 0.0
        for block, cells, _, given in self._blocks(rows, membership):
            np.add.at(self._support, block.features[cells], given)
            support += float(given.sum())
        base = np.float32(support / self._all_votes + 1e-6)
        means = [np.empty(0, np.float32)]
        for block, cells, sizes, given in self._blocks(rows, membership):
            features = block.features[cells].astype(np.intp)
            rates = (self._support[features] - given + base) / (self._turnout[features] - block.votes[cells] + 1)
            lifts = logit(rates, 1e-5) - logit(np.asarray(base), 1e-5)
            means.append(reduce_segments(np.add, block.shares[cells] * lifts, offsets_of(sizes)))
        return np.concatenate(means)

    def _blocks(self, rows: Array, membership: Array) -> Iterator[tuple[Votes, Array, Array, Array]]:
        """Each block, with the group's cells in it, their number in each row, and the support that each gives."""
        for number, (start, stop) in enumerate(itertools.pairwise(np.searchsorted(rows, self._edges))):
            if stop > start:
                block = self._load(number)
                cells, sizes = block.cells(rows[start:stop] - self._edges[number])
                members = np.repeat(membership[start:stop].astype(np.float32), sizes)
                yield block, cells, sizes, block.votes[cells] * members
