"""Averages over similar texts, which turn a weak sign on each text into a steady one.

A text's *peers* are the others in its cluster. Any one clustering draws arbitrary borders, so the averages of several
are averaged. Each clustering is spherical k-means, refined by EM as a mixture of multinomials.
"""

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, unit_rows

_CLUSTERINGS = 8
_MOST_CLUSTERS = 40
_TEXTS_PER_CLUSTER = 150
"""Few texts get fewer clusters, so that a cluster's mean is still steady."""
_ROUNDS = 6
_WORDS_OF_PRIOR = 300
"""A cluster's words are smoothed as if it had this many more, drawn from all the texts."""
_TEXTS_OF_PRIOR = 5
"""A cluster's mean is smoothed as if it had this many more texts, with the mean of all."""

FEWEST_TEXTS = 2 * _TEXTS_PER_CLUSTER


class Peers:
    """Several clusterings of at least `FEWEST_TEXTS` texts, which must be in a random order.

    `vectors` is texts × words, with rows of length one, or of zeros.
    """

    def __init__(self, vectors: sp.csr_array) -> None:
        count = min(_MOST_CLUSTERS, vectors.shape[0] // _TEXTS_PER_CLUSTER)
        has_word = vectors.sign()
        self._clusterings = []
        for number in range(_CLUSTERINGS):
            first_centres = vectors[number * count : (number + 1) * count].toarray()
            clusters = _k_means(vectors, first_centres)
            self._clusterings.append(_refine(has_word, clusters, count))

    def mean(self, values: Array) -> Array:
        """Return the mean value of each text's peers. Its own is left out, so that it cannot vouch for itself."""
        means = []
        for clusters in self._clusterings:
            sums = np.bincount(clusters, values)[clusters] - values
            sizes = np.bincount(clusters)[clusters] - 1
            means.append((sums + _TEXTS_OF_PRIOR * values.mean()) / (sizes + _TEXTS_OF_PRIOR))
        return np.mean(means, axis=0)


def _k_means(vectors: sp.csr_array, centres: Array) -> Array:
    """Return each text's cluster, by cosine."""
    one_hot = np.eye(len(centres), dtype=np.float32)
    clusters = (vectors @ centres.T).argmax(axis=1)
    for _ in range(_ROUNDS - 1):
        centres = unit_rows((vectors.T @ one_hot[clusters]).T)
        clusters = (vectors @ centres.T).argmax(axis=1)
    return clusters


def _refine(has_word: sp.csr_array, clusters: Array, count: int) -> Array:
    """Return each text's cluster after EM, which heeds all of a text's words where the cosine heeds a few."""
    word_totals = has_word.sum(axis=0)
    prior = _WORDS_OF_PRIOR * word_totals[:, None] / word_totals.sum()
    memberships = np.eye(count, dtype=np.float32)[clusters]
    for _ in range(_ROUNDS):
        word_counts = has_word.T @ memberships + prior
        log_chances = np.log(word_counts / word_counts.sum(axis=0))
        scores = has_word @ log_chances + np.log1p(memberships.sum(axis=0))
        memberships = np.exp(scores - scores.max(axis=1, keepdims=True))
        memberships /= memberships.sum(axis=1, keepdims=True)
    return memberships.argmax(axis=1)
