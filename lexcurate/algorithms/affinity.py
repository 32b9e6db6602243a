"""Affinity: how much the features of a row are those of a group's members, as judged by all the other rows.

Every row casts a vote on each of its features. A feature's *rate* is the share of its votes that come from members of
the group. Each feature has an odds ratio between its rate and the overall rate, and a row's affinity is the logarithm
of a power mean of its features' ratios.

The power is a half. Under the geometric mean, a few odd uses would drown the typical ones. Under the arithmetic mean,
one lucky use would drown all.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, offsets_of, ranges, reduce_segments, run_starts, slices, stable_order

_RATE_MARGIN = 1e-5
"""Rates are kept this far from 0 and 1, so that their log odds are finite."""
_MOST_CELLS_HELD = 1_500_000
"""So many of a group's cells are held from one pass to the next. The others are gathered twice."""
_CELLS_AT_ONCE = 32_768
_CLEARED_IN_A_RUN = 10
"""Clearing one feature by its index costs about as much as clearing this many in a run."""


class Votes(NamedTuple):
    """A block of rows of a sparse matrix, with the vote of each cell. Row i has cells `offsets[i]:offsets[i + 1]`."""

    offsets: Array
    features: Array
    shares: Array
    """Each cell's share of its row's total count."""
    votes: Array

    @classmethod
    def of(cls, counts: sp.csr_array) -> "Votes":
        """Return the votes of a matrix of counts, rows × features."""
        row_sizes = np.diff(counts.indptr)
        shares = (counts.data / np.repeat(counts.sum(axis=1), row_sizes)).astype(np.float32)
        # However often a row has a feature, it casts at most one vote on what the feature means.
        votes = np.minimum(counts.data, np.sqrt(shares), dtype=np.float32)
        return cls(counts.indptr, counts.indices, shares, votes)

    def renumbered(self) -> tuple["Votes", int]:
        """Return the votes with only the features in use numbered, in their order, and how many those are."""
        order = stable_order(self.features)
        starts = run_starts(self.features[order])
        features = np.empty_like(self.features)
        features[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(order)))
        return self._replace(features=features), len(starts)


class _GroupCells(NamedTuple):
    """The cells of those of a group's rows that lie in one block, row after row."""

    offsets: Array
    features: Array
    shares: Array
    votes: Array
    support: Array
    """Each cell's vote, times its row's membership."""


class Affinity:
    """The vote totals of one matrix (rows × `width` features), ready to be asked about many groups.

    `load(i)` gives the rows from `edges[i]` to `edges[i + 1]`. Only one such block is held at a time.
    """

    def __init__(self, load: Callable[[int], Votes], edges: Array, width: int) -> None:
        self._load = functools.lru_cache(1)(load)
        self._edges = edges
        # A feature's two totals lie side by side, so that one read from memory fetches both.
        self._totals = np.zeros((width, 2), np.float32)
        self._votes_by_feature = self._totals[:, 0]
        self._support_by_feature = self._totals[:, 1]  # Reused for each group.

        total_votes = 0.0
        for number in range(len(edges) - 1):
            block = self._load(number)
            np.add.at(self._votes_by_feature, block.features, block.votes)
            total_votes += float(block.votes.sum())
        self._total_votes = max(total_votes, 1e-9)

    def of(self, rows: Array, membership: Array) -> Array:
        """Return the affinity of each of a group's sorted rows, given their membership from 0 to 1.

        Each row's own vote is left out, or it would confirm whatever was believed of the row. A row with no features,
        or only features that no other row has, gets 0.
        """
        gatherers = list(self._gatherers(rows, membership))
        held: dict[int, _GroupCells] = {}
        cell_count = 0
        total_support = 0.0
        for number, gather_cells in enumerate(gatherers):
            cells = gather_cells()
            np.add.at(self._support_by_feature, cells.features, cells.support)
            total_support += float(cells.support.sum())
            cell_count += len(cells.features)
            if cell_count <= _MOST_CELLS_HELD or number == len(gatherers) - 1:
                held[number] = cells

        overall_rate = total_support / self._total_votes + 1e-6
        affinities = [np.empty(0, np.float32)]
        for number, gather_cells in enumerate(gatherers):
            affinities.append(self._affinities(held.get(number) or gather_cells(), overall_rate))

        # A small group uses few of the features, and clearing them all would take longer than everything above.
        if cell_count < len(self._totals) // _CLEARED_IN_A_RUN and len(held) == len(gatherers):
            for cells in held.values():
                self._support_by_feature[cells.features] = 0
        else:
            self._support_by_feature[:] = 0
        return np.concatenate(affinities)

    def _affinities(self, cells: _GroupCells, overall_rate: float) -> Array:
        clipped_rate = min(max(overall_rate, _RATE_MARGIN), 1 - _RATE_MARGIN)
        overall_root = math.sqrt(clipped_rate / (1 - clipped_rate))

        gains = np.empty(len(cells.features), np.float32)
        for batch in slices(len(gains), _CELLS_AT_ONCE):
            votes, support = self._totals.take(cells.features[batch], axis=0).T
            # Each rate is smoothed by one more vote, cast at the overall rate.
            rates = (support - cells.support[batch] + overall_rate) / (votes - cells.votes[batch] + 1)
            rates = rates.clip(_RATE_MARGIN, 1 - _RATE_MARGIN)
            gains[batch] = cells.shares[batch] * (np.sqrt(rates / (1 - rates)) / overall_root - 1)
        return 2 * np.log1p(np.maximum(reduce_segments(np.add, gains, cells.offsets), _RATE_MARGIN - 1))

    def _gatherers(self, rows: Array, membership: Array) -> Iterator[Callable[[], _GroupCells]]:
        """Yield a function that gathers the cells, for each block that has some of the rows."""
        cuts = np.searchsorted(rows, self._edges.astype(rows.dtype))
        for number, (start, stop) in enumerate(itertools.pairwise(cuts)):
            if stop > start:
                yield functools.partial(self._gather, number, rows[start:stop], membership[start:stop])

    def _gather(self, number: int, rows: Array, membership: Array) -> _GroupCells:
        block = self._load(number)
        rows = rows - self._edges[number]
        starts = block.offsets[rows]
        sizes = block.offsets[rows + 1] - starts
        indices = ranges(starts, sizes)
        votes = block.votes.take(indices)
        support = votes * np.repeat(membership.astype(np.float32), sizes)
        return _GroupCells(offsets_of(sizes), block.features.take(indices), block.shares.take(indices), votes, support)
