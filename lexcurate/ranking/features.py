"""Sparse matrices of keys × features: the paper's, for CCA, and the views of context that fit uses."""

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, find, run_starts
from lexcurate.algorithms.hashing import salted
from lexcurate.ranking.evidence import Evidence
from lexcurate.ranking.links import Links
from lexcurate.ranking.mentions import EDGE, WINDOW, Mentions
from lexcurate.ranking.words import WordCounts

_COLUMN_BITS = 22
_RARE_SHARE = 1e-4
_RARE = 1
_LEFT, _RIGHT = 0, WINDOW


def paper_features(evidence: Evidence, keys: Array) -> sp.csr_array:
    """Five words on each side, by place and weighted by 1/distance², then clicked sites and graph types."""
    mentions = evidence.mentions
    rows = find(keys, mentions.keys)[mentions.owners]
    wanted = rows >= 0
    places = np.arange(2 * WINDOW, dtype=np.uint64)
    features = (mentions.neighbours[wanted].astype(np.uint64) << np.uint64(4)) | places
    weights = scaled_weights(mentions)[wanted, None] / (places % WINDOW + 1).astype(np.float32) ** 2
    context = _counted(rows[wanted], features, weights, len(keys))
    return sp.hstack([context, link_features(evidence.sites, keys), link_features(evidence.types, keys)], "csr")


def link_features(links: Links, keys: Array) -> sp.csr_array:
    owners, labels, weights = links.of(keys)
    return _compact(owners, labels, weights, len(keys))


def context_views(mentions: Mentions, log_words: WordCounts) -> dict[str, sp.csr_array]:
    """Several ways to describe a key's contexts, each a matrix with a row for each of `mentions.keys`."""
    words = mentions.neighbours.astype(np.uint64)
    nearest = np.where(rare_neighbours(mentions, log_words), np.uint64(_RARE), words[:, [_LEFT, _RIGHT]])

    def pair(first: int, second: int) -> Array:
        return (words[:, [first]] << np.uint64(32)) | words[:, [second]]

    views = {
        "word before": nearest[:, :1],
        "word after": nearest[:, 1:],
        "two before": pair(_LEFT, _LEFT + 1),
        "two after": pair(_RIGHT, _RIGHT + 1),
        "both sides": pair(_LEFT, _RIGHT),
        "further off": np.delete(words, [_LEFT, _RIGHT], axis=1),
    }
    owners, weights = mentions.owners, scaled_weights(mentions)[:, None]
    return {name: _counted(owners, view, weights / view.shape[1], len(mentions.keys)) for name, view in views.items()}


def rare_neighbours(mentions: Mentions, log_words: WordCounts) -> Array:
    """Whether the word before, and the word after, each sampled mention is rare in the logs."""
    nearest = mentions.neighbours[:, [_LEFT, _RIGHT]]
    return (nearest != EDGE) & (log_words.count(nearest) < max(_RARE_SHARE * log_words.total, 2))


def scaled_weights(mentions: Mentions) -> Array:
    """Weights under which each key's sample adds up to its count."""
    owners = mentions.owners
    sampled = np.bincount(owners, mentions.weights, len(mentions.keys))
    return (mentions.weights * (mentions.total("count") / np.maximum(sampled, 1))[owners]).astype(np.float32)


def _counted(rows: Array, features: Array, weights: Array, height: int) -> sp.csr_array:
    """`features` has a row of ids for each of `rows`. Ids are hashed, so no vocabulary is needed."""
    columns = (salted(features.ravel(), 0) >> np.uint64(64 - _COLUMN_BITS)).astype(np.int32)
    return _compact(
        np.repeat(rows, features.shape[1]), columns, np.broadcast_to(weights, features.shape).ravel(), height
    )


def _compact(rows: Array, columns: Array, weights: Array, height: int) -> sp.csr_array:
    """The summed weights, without the columns that are empty."""
    # One sort of column and place together, which is far quicker than an argsort.
    ordered = np.sort((columns.astype(np.int64) << 40) | np.arange(len(columns)))
    places, starts = ordered & ((1 << 40) - 1), run_starts(ordered >> 40)
    cells = (
        weights[places].astype(np.float32),
        rows[places].astype(np.int32),
        np.append(starts, len(places)).astype(np.int32),
    )
    matrix = sp.csc_array(cells, shape=(height, len(starts))).tocsr()
    matrix.sum_duplicates()
    return matrix
