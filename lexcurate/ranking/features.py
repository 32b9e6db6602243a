"""Sparse matrices of keys × features: the paper's, for CCA, and the views of context that fit uses."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, find, offsets_of
from lexcurate.algorithms.hashing import even_ranges, salted
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.mentions import EDGE, WINDOW, Mentions
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.evidence.word_counts import WordCounts

_COLUMN_BITS = 22
CONTEXT_COLUMNS = 1 << _COLUMN_BITS
_ROWS_PER_BLOCK = 400_000
"""Keys and sampled mentions together."""
_RARE_SHARE = 1e-4
_RARE = 1
_LEFT, _RIGHT = 0, WINDOW


def blocks_of(evidence: Evidence) -> list[slice]:
    """Stretches of the mentioned keys, one for each equal range of hashes, small enough to count in memory."""
    mentions = evidence.mentions
    return even_ranges(mentions.keys, (len(mentions.keys) + len(mentions.draws)) // _ROWS_PER_BLOCK + 1)


def paper_features(evidence: Evidence, mentions: Mentions, keys: Array) -> sp.csr_array:
    """Five words on each side, by place and weighted by 1/distance², then clicked sites and graph types.

    `keys` include all of `mentions` that have contexts.
    """
    places = np.arange(2 * WINDOW, dtype=np.uint64)
    features = (mentions.neighbours.astype(np.uint64) << np.uint64(4)) | places
    weights = scaled_weights(mentions)[:, None] / (places % WINDOW + 1).astype(np.float32) ** 2
    context = _counted(find(keys, mentions.keys)[mentions.owners], features, weights, len(keys))
    return sp.hstack([context, link_features(evidence.sites, keys), link_features(evidence.types, keys)], "csr")


def link_features(links: KeyLabels, keys: Array) -> sp.csr_array:
    owners, labels, weights = links.of(keys)
    return _matrix(np.bincount(owners, minlength=len(keys)), labels, weights, len(links.uses))


def context_views(mentions: Mentions, log_words: WordCounts) -> Iterator[tuple[str, sp.csr_array]]:
    """Several ways to describe a key's contexts, each a matrix with a row for each of `mentions.keys`."""
    words = mentions.neighbours
    nearest = np.where(rare_neighbours(mentions, log_words), np.uint32(_RARE), words[:, [_LEFT, _RIGHT]])

    def pair(first: int, second: int) -> Array:
        return (words[:, [first]].astype(np.uint64) << np.uint64(32)) | words[:, [second]]

    views = {
        "word before": nearest[:, :1],
        "word after": nearest[:, 1:],
        "two before": pair(_LEFT, _LEFT + 1),
        "two after": pair(_RIGHT, _RIGHT + 1),
        "both sides": pair(_LEFT, _RIGHT),
        "further off": np.delete(words, [_LEFT, _RIGHT], axis=1),
    }
    owners, weights = mentions.owners, scaled_weights(mentions)[:, None]
    for name, view in views.items():
        yield name, _counted(owners, view.astype(np.uint64), weights / view.shape[1], len(mentions.keys))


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
    """`features` has a row of ids for each of the sorted `rows`. Ids are hashed, so no vocabulary is needed."""
    columns = salted(features.ravel(), 0) >> np.uint64(64 - _COLUMN_BITS)
    sizes = np.bincount(rows, minlength=height) * features.shape[1]
    return _matrix(sizes, columns, np.broadcast_to(weights, features.shape).ravel(), CONTEXT_COLUMNS)


def _matrix(sizes: Array, columns: Array, weights: Array, width: int) -> sp.csr_array:
    """The summed weights of cells that come a row at a time."""
    cells = weights.astype(np.float32), columns.astype(np.int32), offsets_of(sizes).astype(np.int32)
    matrix = sp.csr_array(cells, shape=(len(sizes), width))
    matrix.sum_duplicates()
    return matrix
