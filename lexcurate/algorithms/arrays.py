"""The array types and small helpers that the whole package shares.

Sequences of uneven length are held as *segments*: one flat array of values, and `offsets` such that segment i is
`values[offsets[i]:offsets[i + 1]]`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

Keys = Array
"""The 64-bit hashes that entries are matched by."""
Rows = Array
"""Indices of entries in their list's store."""
HeadIndices = Array
"""Indices of entries in their list's head."""

# `find` filters its needles first only if the haystack is too long to search quickly, yet short beside the needles,
# so that the filter pays for its making.
_FILTER_MIN_HAYSTACK = 1000
_FILTER_MAX_HAYSTACK_PER_NEEDLE = 8
_FILTER_CELLS_PER_HASH = 8
_FEW_NEEDLES = 1000
"""So few are simply searched for."""
_NEEDLES_TO_TURN_ROUND = 4
"""With this many sorted needles for each value of the haystack, `find` seeks those values among the needles."""
_FEWEST_WORTH_PACKING = 1000


def sigmoid(logits: Array) -> Array:
    """Return the probabilities with these log odds.

    This and `logit` stand in for `scipy.special.expit` and `logit`, which took 3 and 6 times as long on a million
    float32 values, and 0.3 s to import.
    """
    return 0.5 * (1 + np.tanh(0.5 * logits))


def logit(chances: Array, limit: float = 1e-4) -> Array:
    """Return the log odds of probabilities, which are first kept `limit` away from 0 and 1."""
    clipped = np.clip(chances, limit, 1 - limit)
    return np.log(clipped / (1 - clipped))


def unit_rows(matrix: Array) -> Array:
    """Return the matrix with each row scaled to length one. A zero row stays zero."""
    lengths = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.maximum(lengths, 1e-12)


def find(haystack: Array, needles: Array) -> Array:
    """Return the index of each needle in a sorted array, or -1. Sorted needles are the quickest to find.

    Most hashes that are looked up are absent, and a filter spares them the binary search. For 800,000 needles among
    200,000 hashes this took 49 ms, and `np.searchsorted` alone 217 ms.
    """
    if not len(haystack) or not len(needles):
        return np.full(len(needles), -1)

    if len(needles) <= _FEW_NEEDLES:
        nearest = np.minimum(haystack.searchsorted(needles), len(haystack) - 1)
        return np.where(haystack[nearest] == needles, nearest, -1)

    # Only the part between the least and the greatest needle is read, which matters for a mapped file.
    bounds = np.array([needles.min(), needles.max()])
    start = np.searchsorted(haystack, bounds[:1])[0]
    stop = np.searchsorted(haystack, bounds[1:], side="right")[0]
    window = haystack[start:stop]
    indices = np.full(len(needles), -1)
    if not len(window):
        return indices

    if len(needles) >= _NEEDLES_TO_TURN_ROUND * len(window) and (needles[:-1] <= needles[1:]).all():
        firsts = run_starts(window)
        owners, hits = find_all(needles, window[firsts])
        indices[hits] = start + firsts[owners]
        return indices

    are_hashes = needles.dtype == window.dtype == np.uint64
    filter_pays = _FILTER_MIN_HAYSTACK < len(window) < _FILTER_MAX_HAYSTACK_PER_NEEDLE * len(needles)
    candidates = _near_a_hash(window, needles, bounds) if are_hashes and filter_pays else slice(None)
    nearest = np.minimum(np.searchsorted(window, needles[candidates]), len(window) - 1)
    indices[candidates] = np.where(window[nearest] == needles[candidates], start + nearest, -1)
    return indices


def _near_a_hash(hashes: Array, needles: Array, bounds: Array) -> Array:
    """Return the indices of the needles that share a cell with a hash, when `bounds` is cut into equal cells."""
    least, greatest = bounds
    width = int(greatest - least)
    shift = max(width.bit_length() - (_FILTER_CELLS_PER_HASH * len(hashes)).bit_length(), 0)

    def cells_of(values: Array) -> Array:
        return ((values - least) >> np.uint64(shift)).view(np.int64)

    is_occupied = np.zeros((width >> shift) + 1, bool)
    is_occupied[cells_of(hashes)] = True
    return np.flatnonzero(is_occupied[cells_of(needles)])


def find_all(haystack: Array, needles: Array) -> tuple[Array, Array]:
    """Return every hit in a sorted array with repeats, as the needle's index and the index in the haystack."""
    firsts = find(haystack, needles)
    hits = np.flatnonzero(firsts >= 0)
    firsts = firsts[hits]
    needles = needles[hits]

    # Few values repeat, so only those get a second search for their end.
    counts = np.ones(len(hits), np.int64)
    repeated = np.flatnonzero(haystack[np.minimum(firsts + 1, len(haystack) - 1)] == needles)
    counts[repeated] = np.searchsorted(haystack, needles[repeated], side="right") - firsts[repeated]
    return np.repeat(hits, counts), ranges(firsts, counts)


def indices_among(haystack: Array, values: Array) -> Array:
    """Return the indices, ascending, at which a sorted array has any of some sorted and distinct values."""
    if not len(haystack):
        return np.empty(0, np.int64)
    in_range = values[values.searchsorted(haystack[0]) : values.searchsorted(haystack[-1], "right")]
    return find_all(haystack, in_range)[1]


def gather(values: Array, indices: Array, missing: float = 0) -> Array:
    """Return `values[indices]`, with `missing` where an index is -1, as it is when `find` finds nothing."""
    present = np.flatnonzero(indices >= 0)
    if len(present) == len(indices):
        return values[indices]
    gathered = np.full((len(indices), *values.shape[1:]), missing, values.dtype)
    gathered[present] = values[indices[present]]
    return gathered


def offsets_of(lengths: Array) -> Array:
    """Return the offsets of segments with these lengths: [2, 3] gives [0, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def offsets_within(lengths: Array) -> Array:
    """Return each value's index within its own segment: [2, 3] gives [0, 1, 0, 1, 2]."""
    return ranges(0, lengths)


def ranges(starts: Array | int, lengths: Array) -> Array:
    """Return the ranges with these starts and lengths, end to end: [7, 0] and [2, 3] give [7, 8, 0, 1, 2]."""
    offsets = offsets_of(lengths)
    indices = np.repeat(starts - offsets[:-1], lengths)
    indices += np.arange(offsets[-1])
    return indices


def slices(length: int, size: int) -> list[slice]:
    """Return slices of at most `size` that cover a length. A length of zero gets one empty slice."""
    starts = range(0, max(length, 1), size)
    return [slice(start, min(start + size, length)) for start in starts]


def reduce_segments(operation: np.ufunc, values: Array, offsets: Array) -> Array:
    """Reduce each segment to one value, such as its sum under `np.add`. An empty segment gives 0."""
    is_filled = offsets[1:] > offsets[:-1]
    if is_filled.all():
        return operation.reduceat(values, offsets[:-1]).astype(values.dtype, copy=False)
    reduced = np.zeros(len(is_filled), values.dtype)
    reduced[is_filled] = operation.reduceat(values, offsets[:-1][is_filled])
    return reduced


def run_starts(ordered: Array) -> Array:
    """Return the index at which each run of equal values begins."""
    is_start = np.ones(len(ordered), bool)
    is_start[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(is_start)


def stable_order(values: Array) -> Array:
    """Return the indices that sort some integers, none of them negative. Equal values keep their order.

    This stands in for `np.argsort(kind="stable")`, which took 112 ms on a million keys, against 20 ms. It sorts
    numbers that each hold a value's leading bits and its index, and then sorts again those that the bits leave tied.

        | the value, less the smallest: as many bits as there is room for | index |
    """
    if len(values) < _FEWEST_WORTH_PACKING:
        return np.argsort(values, kind="stable")
    packed = (values - values.min()).astype(np.uint64, copy=False)
    index_bits = len(values).bit_length()
    bits_dropped = max(int(packed.max()).bit_length() + index_bits - 64, 0)
    packed >>= np.uint64(bits_dropped)
    packed <<= np.uint64(index_bits)
    packed |= np.arange(len(values), dtype=np.uint64)
    packed.sort()

    index_mask = np.uint64(2**index_bits - 1)
    order = (packed & index_mask).view(np.int64)
    if bits_dropped:
        ties_next = (packed[:-1] ^ packed[1:]) <= index_mask
        tied = np.flatnonzero(np.append(ties_next, False) | np.append(False, ties_next))
        order[tied] = order[tied][np.argsort(values[order[tied]], kind="stable")]
    return order


def inverse_of(order: Array) -> Array:
    """Return the permutation that undoes another: [2, 0, 1] gives [1, 2, 0]."""
    inverse = np.empty_like(order)
    inverse[order] = np.arange(len(order))
    return inverse


def distinct(values: Array) -> Array:
    """Return the values once each, sorted.

    This stands in for `np.unique`, which hashes integers: on a million keys that took 1,060 ms, and this 18 ms.
    """
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]
