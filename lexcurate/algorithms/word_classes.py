"""Word classes under the objective of Brown et al. (1992): the likelihood of a class bigram model."""

import numpy as np
import scipy.sparse as sp
from numba import njit

from lexcurate.algorithms.arrays import Array

_SWEEPS = 8
_SETTLED = 0.005
_TABULATED = 1 << 16


def cluster_words(tokens: Array, vocabulary_size: int, classes: int) -> Array:
    """A class below `classes` for each word id in running text, where id 0 is the sentence boundary."""
    return cluster_bigrams(count_bigrams(tokens, vocabulary_size), classes)


def count_bigrams(tokens: Array, vocabulary_size: int) -> sp.csr_array:
    ones = np.ones(max(len(tokens) - 1, 0), np.int64)
    return sp.csr_array((ones, (tokens[:-1], tokens[1:])), shape=(vocabulary_size, vocabulary_size))


def cluster_bigrams(bigrams: sp.csr_array, classes: int) -> Array:
    """The exchange algorithm (Kneser and Ney, 1993): move each word in turn to the class where it does most good.

    Word 0 keeps class 0 to itself, if there is another.
    """
    by_frequency = 1 + np.argsort(-(bigrams.sum(axis=0) + bigrams.sum(axis=1))[1:], kind="stable")
    assigned = np.zeros(bigrams.shape[0], np.int32)
    if classes < 2:
        return assigned
    assigned[by_frequency] = 1 + np.arange(len(by_frequency)) % (classes - 1)
    pairs, counts = class_bigrams(bigrams, assigned, classes), np.arange(_TABULATED)
    links = [
        (each.indptr.astype(np.int64), each.indices.astype(np.int32), each.data.astype(np.int64))
        for each in (bigrams, bigrams.T.tocsr())
    ]
    table = counts * np.log(np.maximum(counts, 1))
    for _ in range(_SWEEPS):
        if _sweep(by_frequency, assigned, pairs, links[0], links[1], table) <= _SETTLED * len(by_frequency):
            break
    return assigned


def class_bigrams(bigrams: sp.csr_array, assigned: Array, classes: int) -> Array:
    cells = bigrams.tocoo()
    flat = assigned[cells.row].astype(np.int64) * classes + assigned[cells.col]
    return np.bincount(flat, cells.data, classes * classes).astype(np.int64).reshape(classes, classes)


def likelihood(pairs: Array) -> float:
    """The part of the log likelihood that depends on the classes, from their bigram counts."""
    return float(_xlogx(pairs).sum() - _xlogx(pairs.sum(axis=0)).sum() - _xlogx(pairs.sum(axis=1)).sum())


def class_paths(pairs: Array) -> list[str]:
    """Each class's bit path in Brown's tree, which is built by always merging the two classes that lose least."""
    paths, groups, pairs = [""] * len(pairs), [[each] for each in range(len(pairs))], pairs.copy()
    while len(groups) > 1:
        left, right = divmod(int(np.argmin(merge_losses(pairs))), len(groups))
        for bit, group in enumerate((groups[left], groups[right])):
            for member in group:
                paths[member] = f"{bit}{paths[member]}"
        groups[left] += groups.pop(right)
        pairs[left] += pairs[right]
        pairs[:, left] += pairs[:, right]
        pairs = np.delete(np.delete(pairs, right, axis=0), right, axis=1)
    return paths


def merge_losses(pairs: Array) -> Array:
    """What the likelihood loses if classes i and j become one, for i < j. The other cells are infinite."""
    losses, terms = np.full(pairs.shape, np.inf), _xlogx(pairs)
    for left in range(len(pairs) - 1):
        rights, loss = np.arange(left + 1, len(pairs)), np.zeros(len(pairs) - left - 1)
        for counts, own in ((pairs, terms), (pairs.T, terms.T)):
            growth, totals = _xlogx(counts[left] + counts[rights]) - own[left] - own[rights], counts.sum(axis=1)
            loss -= growth.sum(axis=1) - growth[:, left] - growth[np.arange(len(rights)), rights]
            loss += _xlogx(totals[left] + totals[rights]) - _xlogx(totals[left]) - _xlogx(totals[rights])
        # The four cells between the two classes, left out above, become one.
        corners = np.broadcast_arrays(
            pairs[left, left], pairs[left, rights], pairs[rights, left], pairs[rights, rights]
        )
        within = np.array(corners)
        losses[left, rights] = loss - _xlogx(within.sum(axis=0)) + _xlogx(within).sum(axis=0)
    return losses


def _xlogx(counts: Array) -> Array:
    return counts * np.log(np.maximum(counts, 1))


KeyLabels = tuple[Array, Array, Array]


@njit(cache=True, nogil=True)
def _sweep(words: Array, assigned: Array, pairs: Array, after: KeyLabels, before: KeyLabels, table: Array) -> int:
    moved, leaving, entering = 0, pairs.sum(axis=1), pairs.sum(axis=0)
    for word in words:
        following, loops = _neighbour_classes(word, assigned, after, len(pairs))
        preceding, _ = _neighbour_classes(word, assigned, before, len(pairs))
        old = assigned[word]
        _shift(old, -1, pairs, leaving, entering, following, preceding, loops)
        gains = _gains(pairs, leaving, entering, following, preceding, loops, table)
        best = 1 + int(np.argmax(gains[1:]))
        new = best if gains[best] > gains[old] + 1e-9 else old
        _shift(new, 1, pairs, leaving, entering, following, preceding, loops)
        assigned[word] = new
        moved += new != old
    return moved


@njit(cache=True, nogil=True)
def _neighbour_classes(word: int, assigned: Array, links: KeyLabels, classes: int) -> tuple[Array, int]:
    """How often the word is beside each class, and apart from that how often it is beside itself."""
    starts, neighbours, counts = links
    found, loops = np.zeros(classes, np.int64), 0
    for link in range(starts[word], starts[word + 1]):
        if neighbours[link] == word:
            loops += counts[link]
        else:
            found[assigned[neighbours[link]]] += counts[link]
    return found, loops


@njit(cache=True, nogil=True)
def _shift(
    to: int, sign: int, pairs: Array, leaving: Array, entering: Array, following: Array, preceding: Array, loops: int
) -> None:
    for other in range(len(pairs)):
        pairs[to, other] += sign * following[other]
        pairs[other, to] += sign * preceding[other]
    pairs[to, to] += sign * loops
    leaving[to] += sign * (following.sum() + loops)
    entering[to] += sign * (preceding.sum() + loops)


@njit(cache=True, nogil=True)
def _gains(
    pairs: Array, leaving: Array, entering: Array, following: Array, preceding: Array, loops: int, table: Array
) -> Array:
    """What the likelihood gains if a word that is in no class joins each one."""
    gains, out, into = np.zeros(len(pairs)), following.sum() + loops, preceding.sum() + loops
    for other in range(len(pairs)):
        if following[other]:
            for to in range(len(pairs)):
                gains[to] += _growth(pairs[to, other], following[other], table) if to != other else 0.0
        if preceding[other]:
            for to in range(len(pairs)):
                gains[to] += _growth(pairs[other, to], preceding[other], table) if to != other else 0.0
    for to in range(len(pairs)):
        gains[to] += _growth(pairs[to, to], following[to] + preceding[to] + loops, table)
        gains[to] -= _growth(leaving[to], out, table) + _growth(entering[to], into, table)
    return gains


@njit(cache=True, nogil=True, inline="always")
def _growth(count: int, more: int, table: Array) -> float:
    total = count + more
    if total < len(table):
        return table[total] - table[count]
    return total * np.log(total) - count * np.log(max(count, 1))
