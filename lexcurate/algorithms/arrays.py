"""Small array helpers that several algorithms share."""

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


def sigmoid(logits: Array) -> Array:
    return 0.5 * (1 + np.tanh(0.5 * logits))


def logit(chances: Array, limit: float = 1e-4) -> Array:
    clipped = np.clip(chances, limit, 1 - limit)
    return np.log(clipped / (1 - clipped))


def unit_rows(matrix: Array) -> Array:
    """The rows at length one. A zero row stays zero."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)


def find(haystack: Array, needles: Array) -> Array:
    """Where each needle is in a sorted array, or -1. It is quickest when the needles are sorted too."""
    if not len(haystack) or not len(needles):
        return np.full(len(needles), -1)
    ends = np.array([needles.min(), needles.max()])
    low, high = np.searchsorted(haystack, ends[:1])[0], np.searchsorted(haystack, ends[1:], side="right")[0]
    near, found = haystack[low:high], np.full(len(needles), -1)
    if len(near):
        worth_sifting = needles.dtype == near.dtype == np.uint64 and 1000 < len(near) < 8 * len(needles)
        likely = _sifted(near, needles, ends) if worth_sifting else slice(None)
        places = np.minimum(np.searchsorted(near, needles[likely]), len(near) - 1)
        found[likely] = np.where(near[places] == needles[likely], low + places, -1)
    return found


def _sifted(hashes: Array, needles: Array, ends: Array) -> Array:
    """The needles that fall close to one of the hashes. All lie between `ends`."""
    span = int(ends[1] - ends[0])
    shift = max(span.bit_length() - (8 * len(hashes)).bit_length(), 0)
    taken = np.zeros((span >> shift) + 1, bool)
    taken[((hashes - ends[0]) >> np.uint64(shift)).view(np.int64)] = True
    return np.flatnonzero(taken[((needles - ends[0]) >> np.uint64(shift)).view(np.int64)])


def find_all(haystack: Array, needles: Array) -> tuple[Array, Array]:
    """Every hit in a sorted array with repeats: which needle, and where."""
    firsts = find(haystack, needles)
    hits = np.flatnonzero(firsts >= 0)
    firsts, needles = firsts[hits], needles[hits]
    counts = np.ones(len(hits), np.int64)
    repeated = np.flatnonzero(haystack[np.minimum(firsts + 1, len(haystack) - 1)] == needles)
    counts[repeated] = np.searchsorted(haystack, needles[repeated], side="right") - firsts[repeated]
    return np.repeat(hits, counts), ranges(firsts, counts)


def gather(values: Array, places: Array, missing: float = 0) -> Array:
    """`values[places]`, with `missing` where `find` found nothing."""
    gathered = np.full((len(places), *values.shape[1:]), missing, values.dtype)
    found = places >= 0
    gathered[found] = values[places[found]]
    return gathered


def offsets_of(lengths: Array) -> Array:
    """Where each of consecutive segments starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def offsets_within(lengths: Array) -> Array:
    """0, 1, 2... afresh for each of consecutive segments."""
    return ranges(0, lengths)


def ranges(starts: Array | int, lengths: Array) -> Array:
    """The numbers that count up from each start, end to end."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def slices(length: int, size: int) -> list[slice]:
    """A length in blocks of at most `size`. There is always at least one."""
    return [slice(start, min(start + size, length)) for start in range(0, max(length, 1), size)]


def reduce_segments(operation: np.ufunc, values: Array, offsets: Array) -> Array:
    """One value for each segment, and 0 for an empty one."""
    filled = offsets[1:] > offsets[:-1]
    reduced = np.zeros(len(filled), values.dtype)
    reduced[filled] = operation.reduceat(values, offsets[:-1][filled])
    return reduced


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values begins."""
    changed = np.ones(len(ordered), bool)
    changed[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changed)


def distinct(values: Array) -> Array:
    """The values once each, sorted. `np.unique` hashes, which is several times slower on large arrays."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]
