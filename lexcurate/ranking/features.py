"""Sparse matrices of keys × features: the paper's, for CCA, and the views of context that fit uses.

A feature is a word near a mention, a clicked site or a graph type. Words are hashed to their columns, so no vocabulary
is needed, and blocks of keys can be counted apart from each other.
"""

from collections.abc import Callable, Iterator

import numpy as np
import scipy.sparse as sp

from lexcurate.algorithms.arrays import Array, Keys, find, offsets_of, slices
from lexcurate.algorithms.hashing import even_ranges, salted
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.mentions import AFTER, BEFORE, WINDOW, Mentions
from lexcurate.evidence.types_and_sites import KeyLabels
from lexcurate.evidence.word_counts import WordCounts, id_pairs
from lexcurate.text.shapes import Gap, Shape

_COLUMN_BITS = 22
"""The words of a context are hashed into 2²² columns."""
_ROWS_PER_BLOCK = 400_000
"""How many keys and sampled mentions, together, are counted in memory at once."""
_CELLS_AT_ONCE = 32_768
"""So many ids stay in the processor's cache while they are hashed."""

_NEIGHBOUR_BITS = 4
"""Enough to number the columns of `Mentions.neighbours`."""

_RARE_SHARE = 1e-4
"""A word is rare if it makes up less than this share of the logs, or occurs only once."""


def key_blocks(evidence: Evidence) -> list[slice]:
    """Cut `Mentions.keys` into blocks that are small enough to count in memory, each an equal range of hashes."""
    mentions = evidence.mentions
    size = len(mentions.keys) + len(mentions.draws)
    return even_ranges(mentions.keys, size // _ROWS_PER_BLOCK + 1)


def paper_features(evidence: Evidence, mentions: Mentions, keys: Keys) -> sp.csr_array:
    """Return the paper's features for each of the sorted keys: nearby words, clicked sites and graph types.

    The keys must include every key of `mentions` that has contexts. Five words on each side count, each weighted by
    1/distance². The same word at another offset is another feature, with the id

        | word id: 32 bits | column of `Mentions.neighbours`: 4 bits |
    """
    neighbour_columns = np.arange(2 * WINDOW, dtype=np.uint64)
    distances = (neighbour_columns % WINDOW + 1).astype(np.float32)
    weights = _scaled_weights(mentions)[:, None] / distances**2

    def feature_ids(words: Array) -> Array:
        return (words.astype(np.uint64) << np.uint64(_NEIGHBOUR_BITS)) | neighbour_columns

    columns = _hashed_columns(mentions.neighbours, feature_ids)
    sample_sizes = np.bincount(find(keys, mentions.keys)[mentions.owners], minlength=len(keys))
    context = _count_features(sample_sizes, columns, weights)
    return sp.hstack([context, label_features(evidence.sites, keys), label_features(evidence.types, keys)], "csr")


def label_features(key_labels: KeyLabels, keys: Keys) -> sp.csr_array:
    """Return the weight of each label for each key, where the labels are graph types or clicked sites."""
    owners, labels, weights = key_labels.of(keys)
    cells_per_key = np.bincount(owners, minlength=len(keys))
    return _sparse_matrix(cells_per_key, labels, weights, width=len(key_labels.uses))


def context_views(mentions: Mentions, log_words: WordCounts) -> Iterator[tuple[str, sp.csr_array]]:
    """Yield several ways to describe a key's contexts, each as a name and a matrix of `mentions.keys` × features."""
    words = mentions.neighbours

    def pair(first: int, second: int) -> Array:
        return id_pairs(words[:, [first]], words[:, [second]])

    feature_ids_by_view = {
        "token before": _nearest_tokens(mentions, log_words, BEFORE, "before"),
        "token after": _nearest_tokens(mentions, log_words, AFTER, "after"),
        "two before": pair(BEFORE, BEFORE + 1),
        "two after": pair(AFTER, AFTER + 1),
        "both sides": pair(BEFORE, AFTER),
        "further off": np.delete(words, [BEFORE, AFTER], axis=1),
        "writing": _ways_of_writing(mentions),
    }
    sample_sizes = np.bincount(mentions.owners, minlength=len(mentions.keys))
    weights = _scaled_weights(mentions)[:, None]
    for view, feature_ids in feature_ids_by_view.items():
        per_mention = feature_ids.shape[1]
        yield view, _count_features(sample_sizes, _hashed_columns(feature_ids), weights / per_mention)


def _nearest_tokens(mentions: Mentions, log_words: WordCounts, column: int, side: str) -> Array:
    """Return an id for what is next to each mention on one side: a kind of mark, a word, or a rare word's shape."""
    words = mentions.neighbours[:, column]
    is_rare = log_words.count(words) < max(_RARE_SHARE * log_words.total, 2)
    gaps = mentions.shape(f"gap_{side}")
    has_mark = (gaps != Gap.SPACE) & (gaps != Gap.NOTHING)

    kinds = np.select([has_mark, is_rare], [1, 2])
    values = np.select([has_mark, is_rare], [gaps, mentions.shape(side)], words)
    return id_pairs(kinds, values)[:, None]


def _ways_of_writing(mentions: Mentions) -> Array:
    """Return an id for each mention's case, script and quotation marks, and for what its line makes of capitals."""
    gap_before = mentions.shape("gap_before")
    uses_case = mentions.shape("line_uses_case") > 0
    is_quoted = (gap_before == Gap.QUOTE) & (mentions.shape("gap_after") == Gap.QUOTE)
    has_forced_capital = uses_case & (gap_before == Gap.EDGE)

    traits = (mentions.shape("first"), mentions.shape("last"), is_quoted, uses_case, has_forced_capital)
    return np.ravel_multi_index(traits, (len(Shape), len(Shape), 2, 2, 2))[:, None]


def _scaled_weights(mentions: Mentions) -> Array:
    """Return a weight for each sampled mention, such that a key's sample adds up to its full count."""
    owners = mentions.owners
    sampled = np.bincount(owners, mentions.weights, len(mentions.keys))
    scale = mentions.total("count") / np.maximum(sampled, 1)
    return (mentions.weights * scale[owners]).astype(np.float32)


def _widened(ids: Array) -> Array:
    return ids.astype(np.uint64)


def _hashed_columns(values: Array, to_feature_ids: Callable[[Array], Array] = _widened) -> Array:
    """Return the column of each feature, given mentions × features, and what turns some of those into 64-bit ids."""
    columns = np.empty(values.shape, np.int32)
    for batch in slices(len(values), _CELLS_AT_ONCE // values.shape[1]):
        columns[batch] = salted(to_feature_ids(values[batch]), 0) >> np.uint64(64 - _COLUMN_BITS)
    return columns


def _count_features(sample_sizes: Array, columns: Array, weights: Array) -> sp.csr_array:
    """Sum the weights of each key's features into a matrix of keys × hashed columns.

    `columns` is mentions × features, and `weights` broadcasts to it. The mentions come key by key.
    """
    cell_weights = np.broadcast_to(weights, columns.shape).flatten()
    return _sparse_matrix(sample_sizes * columns.shape[1], columns.ravel(), cell_weights, width=1 << _COLUMN_BITS)


def _sparse_matrix(cells_per_key: Array, columns: Array, weights: Array, width: int) -> sp.csr_array:
    """Return the matrix of some cells that come key by key. The weights of a repeated cell are summed."""
    offsets = offsets_of(cells_per_key).astype(np.int32)
    cells = (weights.astype(np.float32, copy=False), columns.astype(np.int32, copy=False), offsets)
    matrix = sp.csr_array(cells, shape=(len(cells_per_key), width))
    matrix.sum_duplicates()
    return matrix
