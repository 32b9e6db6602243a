"""Affinity: how much the features of a row are those of a group's members, as judged by all the other rows.

Every row casts a vote on each of its features. A feature's *rate* is the share of its votes that come from members of
the group. Each feature has an odds ratio between its rate and the overall rate, and a row's affinity is the logarithm
of a power mean of its features' ratios.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, logit, offsets_of, ranges, reduce_segments

_RATE_MARGIN = 1e-5
"""Rates are kept this far from 0 and 1, so that their log odds are finite."""
_POWER = 0.5
"""Under the geometric mean, at 0, a few odd uses would drown the typical ones. At 1, one lucky use would drown all."""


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

    def cells(self, rows: Array) -> tuple[Array, Array]:
        """Return the indices of the rows' cells, and how many cells each row has."""
        starts = self.offsets[rows]
        sizes = self.offsets[rows + 1] - starts
        return ranges(starts, sizes), sizes


class _GroupCells(NamedTuple):
    """The cells of those of a group's rows that lie in one block, row after row."""

    block: Votes
    indices: Array
    """Where the cells are in the block."""
    row_sizes: Array
    features: Array
    votes: Array
    support: Array
    """Each cell's vote, times its row's membership."""


class Affinity:
    """The vote totals of one matrix (rows × `width` features), ready to be asked about many groups.

    `load(i)` gives the rows from `edges[i]` to `edges[i + 1]`. Only one such block is held at a time.
    """

    def __init__(self, load: Callable[[int], Votes], edges: Array, width: int) -> None:
        self._load = load
        self._edges = edges
        self._block_count = len(edges) - 1
        self._votes_by_feature = np.zeros(width, np.float32)
        self._support_by_feature = np.zeros(width, np.float32)  # Reused for each group.

        for number in range(self._block_count):
            block = load(number)
            np.add.at(self._votes_by_feature, block.features, block.votes)
        self._total_votes = max(float(self._votes_by_feature.sum()), 1e-9)

    def of(self, rows: Array, membership: Array) -> Array:
        """Return the affinity of each of a group's sorted rows, given their membership from 0 to 1.

        Each row's own vote is left out, or it would confirm whatever was believed of the row. A row with no features,
        or only features that no other row has, gets 0.
        """
        first_pass: Iterable[_GroupCells] = self._cells_by_block(rows, membership)
        if self._block_count == 1:
            # A lone block can be held from one pass to the next, which saves gathering its cells twice.
            first_pass = list(first_pass)
            second_pass: Iterable[_GroupCells] = first_pass
        else:
            second_pass = self._cells_by_block(rows, membership)

        total_support = 0.0
        for cells in first_pass:
            np.add.at(self._support_by_feature, cells.features, cells.support)
            total_support += float(cells.support.sum())
        overall_rate = np.float32(total_support / self._total_votes + 1e-6)
        overall_odds = logit(np.asarray(overall_rate), _RATE_MARGIN)

        affinities: list[Array] = [np.empty(0, np.float32)]
        for cells in second_pass:
            # Each rate is smoothed by one more vote, cast at the overall rate.
            rates = self._support_by_feature[cells.features] - cells.support + overall_rate
            rates /= self._votes_by_feature[cells.features] - cells.votes + 1
            log_ratios = logit(rates, _RATE_MARGIN) - overall_odds
            shares = cells.block.shares[cells.indices]
            gains = reduce_segments(np.add, shares * np.expm1(_POWER * log_ratios), offsets_of(cells.row_sizes))
            affinities.append(np.log1p(np.maximum(gains, _RATE_MARGIN - 1)) / _POWER)

        # A small matrix uses few of its features, and clearing them all would take longer than everything above.
        used_features = first_pass[0].features if isinstance(first_pass, list) and first_pass else slice(None)
        self._support_by_feature[used_features] = 0
        return np.concatenate(affinities)

    def _cells_by_block(self, rows: Array, membership: Array) -> Iterator[_GroupCells]:
        cuts = np.searchsorted(rows, self._edges)
        for number, (start, stop) in enumerate(itertools.pairwise(cuts)):
            if stop == start:
                continue
            block = self._load(number)
            indices, row_sizes = block.cells(rows[start:stop] - self._edges[number])
            features = block.features[indices].astype(np.intp)
            votes = block.votes[indices]
            cell_membership = np.repeat(membership[start:stop].astype(np.float32), row_sizes)
            yield _GroupCells(block, indices, row_sizes, features, votes, votes * cell_membership)
