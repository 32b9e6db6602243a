"""How much the features of a row are those of a group's members, judged by all the other rows."""

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, logit, offsets_of, places_within, reduce_segments


class Affinity:
    """Prepared for one matrix of counts (rows × features), to be asked about many groups."""

    def __init__(self, counts: sp.csr_array) -> None:
        self._share = (counts.data / np.repeat(counts.sum(axis=1), np.diff(counts.indptr))).astype(np.float32)
        # However often a row has a feature, it casts at most one vote on what the feature means.
        votes = np.minimum(counts.data, np.sqrt(self._share)).astype(np.float32)
        self._votes = sp.csr_array((votes, counts.indices, counts.indptr), shape=counts.shape)
        self._turnout = self._votes.sum(axis=0)

    def of(self, rows: Array, membership: Array) -> Array:
        """For `rows`, the mean log odds ratio of their features, given every row's membership from 0 to 1.

        Each row's own vote is left out, or it would confirm whatever was believed of it. A row with no features, or
        only features that no other row has, gets 0.
        """
        support = self._votes.T @ membership.astype(np.float32)
        base = np.float32(support.sum() / max(self._turnout.sum(), 1e-9) + 1e-6)
        starts, sizes = self._votes.indptr[rows], np.diff(self._votes.indptr)[rows]
        cells = np.repeat(starts, sizes) + places_within(sizes)
        feature, own = self._votes.indices[cells], self._votes.data[cells]
        for_others = support[feature] - own * np.repeat(membership[rows].astype(np.float32), sizes)
        rates = (for_others + base) / (self._turnout[feature] - own + 1)
        lifts = logit(rates, 1e-5) - logit(np.asarray(base), 1e-5)
        return reduce_segments(np.add, self._share[cells] * lifts, offsets_of(sizes))
