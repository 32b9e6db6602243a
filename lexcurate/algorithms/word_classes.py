"""Word classes under the objective of Brown et al. (1992): the likelihood of a class bigram model.

The classes are found by the exchange algorithm (Kneser and Ney, 1993), and can then be merged into Brown's tree.
Throughout, `pairs` is classes × classes, and counts how often a word of one class is followed by a word of another.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numba import njit

from lexcurate.algorithms.arrays import Array

_MOST_SWEEPS = 8
_SETTLED_SHARE = 0.005
"""The exchange ends after a sweep that moves no more than this share of the words."""
_TABULATED_COUNTS = 1 << 16
"""For counts below this, x log x is looked up and not computed."""
_LEAST_GAIN = 1e-9
"""A word moves only for more than this, so that rounding cannot move it back and forth."""


def cluster_words(tokens: Array, vocabulary_size: int, classes: int) -> Array:
    """Return a class below `classes` for each word id, from running text in which id 0 is the sentence boundary."""
    return cluster_bigrams(count_bigrams(tokens, vocabulary_size), classes)


def count_bigrams(tokens: Array, vocabulary_size: int) -> sp.csr_array:
    """Return how often each word is followed by each other, as words × words."""
    ones = np.ones(max(len(tokens) - 1, 0), np.int64)
    return sp.csr_array((ones, (tokens[:-1], tokens[1:])), shape=(vocabulary_size, vocabulary_size))


def cluster_bigrams(bigrams: sp.csr_array, classes: int) -> Array:
    """Return a class for each word, by moving each in turn to the class where it does most good.

    Word 0 keeps class 0 to itself, if there is another.
    """
    class_of = np.zeros(bigrams.shape[0], np.int32)
    if classes < 2:
        return class_of

    frequencies = bigrams.sum(axis=0) + bigrams.sum(axis=1)
    commonest_first = 1 + np.argsort(-frequencies[1:], kind="stable")
    class_of[commonest_first] = 1 + np.arange(len(commonest_first)) % (classes - 1)

    pairs = class_bigrams(bigrams, class_of, classes)
    successors = _neighbours(bigrams)
    predecessors = _neighbours(bigrams.T.tocsr())
    xlogx_table = _xlogx(np.arange(_TABULATED_COUNTS))
    for _ in range(_MOST_SWEEPS):
        moves = _sweep(commonest_first, class_of, pairs, successors, predecessors, xlogx_table)
        if moves <= _SETTLED_SHARE * len(commonest_first):
            break
    return class_of


def class_bigrams(bigrams: sp.csr_array, class_of: Array, classes: int) -> Array:
    """Return the `pairs` of the classes, given the words' bigram counts and each word's class."""
    cells = bigrams.tocoo()
    flat_indices = class_of[cells.row].astype(np.int64) * classes + class_of[cells.col]
    counts = np.bincount(flat_indices, cells.data, classes * classes)
    return counts.astype(np.int64).reshape(classes, classes)


def likelihood(pairs: Array) -> float:
    """Return the part of the log likelihood that depends on the classes."""
    return float(_xlogx(pairs).sum() - _xlogx(pairs.sum(axis=0)).sum() - _xlogx(pairs.sum(axis=1)).sum())


def class_paths(pairs: Array) -> list[str]:
    """Return each class's bit path in Brown's tree, which is built by always merging the two that lose least."""
    pairs = pairs.copy()
    paths = [""] * len(pairs)
    groups = [[member] for member in range(len(pairs))]
    while len(groups) > 1:
        left, right = divmod(int(np.argmin(merge_losses(pairs))), len(groups))
        for member in groups[left]:
            paths[member] = "0" + paths[member]
        for member in groups[right]:
            paths[member] = "1" + paths[member]

        groups[left] += groups.pop(right)
        pairs[left] += pairs[right]
        pairs[:, left] += pairs[:, right]
        pairs = np.delete(np.delete(pairs, right, axis=0), right, axis=1)
    return paths


def merge_losses(pairs: Array) -> Array:
    """Return what the likelihood loses if classes i and j become one, for i < j. The other cells are infinite."""
    losses = np.full(pairs.shape, np.inf)
    pair_terms = _xlogx(pairs)
    for left in range(len(pairs) - 1):
        rights = np.arange(left + 1, len(pairs))
        loss = np.zeros(len(rights))

        # The two classes' rows are added together, and then their columns.
        for counts, terms in ((pairs, pair_terms), (pairs.T, pair_terms.T)):
            growth = _xlogx(counts[left] + counts[rights]) - terms[left] - terms[rights]
            loss -= growth.sum(axis=1) - growth[:, left] - growth[np.arange(len(rights)), rights]
            totals = counts.sum(axis=1)
            loss += _xlogx(totals[left] + totals[rights]) - _xlogx(totals[left]) - _xlogx(totals[rights])

        # The four cells between the two classes, left out above, become one.
        left_with_left = np.full(len(rights), pairs[left, left])
        corners = np.array([left_with_left, pairs[left, rights], pairs[rights, left], pairs[rights, rights]])
        losses[left, rights] = loss - _xlogx(corners.sum(axis=0)) + _xlogx(corners).sum(axis=0)
    return losses


def _xlogx(counts: Array) -> Array:
    return counts * np.log(np.maximum(counts, 1))


class _Neighbours(NamedTuple):
    """The words seen on one side of each word. Word i's are at `offsets[i]:offsets[i + 1]`."""

    offsets: Array
    words: Array
    counts: Array


class _ClassCounts(NamedTuple):
    """The `pairs`, with their row sums and their column sums."""

    pairs: Array
    as_first: Array
    as_second: Array


class _WordCounts(NamedTuple):
    """How often one word comes before each class, after each class, and, apart from those, next to itself."""

    before_class: Array
    after_class: Array
    with_itself: int


def _neighbours(bigrams: sp.csr_array) -> _Neighbours:
    return _Neighbours(bigrams.indptr.astype(np.int64), bigrams.indices.astype(np.int32), bigrams.data.astype(np.int64))


@njit(cache=True, nogil=True)
def _sweep(
    words: Array, class_of: Array, pairs: Array, successors: _Neighbours, predecessors: _Neighbours, xlogx_table: Array
) -> int:
    """Move each word to its best class, updating `class_of` and `pairs`. Return the number of words that moved."""
    class_counts = _ClassCounts(pairs, pairs.sum(axis=1), pairs.sum(axis=0))
    moves = 0
    for word in words:
        before_class, with_itself = _count_neighbour_classes(word, class_of, successors, len(pairs))
        after_class, _ = _count_neighbour_classes(word, class_of, predecessors, len(pairs))
        word_counts = _WordCounts(before_class, after_class, with_itself)

        old_class = class_of[word]
        _add_word(class_counts, word_counts, old_class, -1)
        gains = _joining_gains(class_counts, word_counts, xlogx_table)
        best_class = 1 + int(np.argmax(gains[1:]))
        new_class = best_class if gains[best_class] > gains[old_class] + _LEAST_GAIN else old_class
        _add_word(class_counts, word_counts, new_class, 1)

        class_of[word] = new_class
        moves += new_class != old_class
    return moves


@njit(cache=True, nogil=True)
def _count_neighbour_classes(word: int, class_of: Array, neighbours: _Neighbours, classes: int) -> tuple[Array, int]:
    """Return how often the word is beside each class, and apart from that how often it is beside itself."""
    by_class = np.zeros(classes, np.int64)
    with_itself = 0
    for index in range(neighbours.offsets[word], neighbours.offsets[word + 1]):
        neighbour = neighbours.words[index]
        if neighbour == word:
            with_itself += neighbours.counts[index]
        else:
            by_class[class_of[neighbour]] += neighbours.counts[index]
    return by_class, with_itself


@njit(cache=True, nogil=True)
def _add_word(class_counts: _ClassCounts, word_counts: _WordCounts, word_class: int, sign: int) -> None:
    """Add a word's counts to a class or, with a `sign` of -1, take them out."""
    pairs, as_first, as_second = class_counts
    before_class, after_class, with_itself = word_counts
    for other in range(len(pairs)):
        pairs[word_class, other] += sign * before_class[other]
        pairs[other, word_class] += sign * after_class[other]
    pairs[word_class, word_class] += sign * with_itself
    as_first[word_class] += sign * (before_class.sum() + with_itself)
    as_second[word_class] += sign * (after_class.sum() + with_itself)


@njit(cache=True, nogil=True)
def _joining_gains(class_counts: _ClassCounts, word_counts: _WordCounts, xlogx_table: Array) -> Array:
    """Return what the likelihood gains if a word that is in no class joins each one."""
    pairs, as_first, as_second = class_counts
    before_class, after_class, with_itself = word_counts
    classes = len(pairs)

    gains = np.zeros(classes)
    for other in range(classes):
        if before_class[other]:
            for joined in range(classes):
                if joined != other:
                    gains[joined] += _growth(pairs[joined, other], before_class[other], xlogx_table)
        if after_class[other]:
            for joined in range(classes):
                if joined != other:
                    gains[joined] += _growth(pairs[other, joined], after_class[other], xlogx_table)

    word_as_first = before_class.sum() + with_itself
    word_as_second = after_class.sum() + with_itself
    for joined in range(classes):
        within_class = before_class[joined] + after_class[joined] + with_itself
        gains[joined] += _growth(pairs[joined, joined], within_class, xlogx_table)
        first_growth = _growth(as_first[joined], word_as_first, xlogx_table)
        second_growth = _growth(as_second[joined], word_as_second, xlogx_table)
        gains[joined] -= first_growth + second_growth
    return gains


@njit(cache=True, nogil=True, inline="always")
def _growth(count: int, more: int, xlogx_table: Array) -> float:
    """Return how much x log x grows from `count` to `count + more`."""
    total = count + more
    if total < len(xlogx_table):
        return xlogx_table[total] - xlogx_table[count]
    return total * np.log(total) - count * np.log(max(count, 1))
