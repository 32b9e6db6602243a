"""A block of the sparse matrix: sorted keys, and a number for each.

A row is a head and then its links. A link's key is that of its events, with its continuation count less one in place
of the witness. A head has zero in place of the target, and the row's kind in the bits below. The numbers are counts
until the model is adjusted, and then values, with their sum at the head. Most features are seen once, and their rows
have no head: the one link speaks for the row.
"""

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.jit import bucket, kernel

KIND_BITS = 7
"""A row's kind is the bucket of its count, and then a bit for having only one target."""


@kernel
def count_rows(events: Array, keying: Keying) -> tuple[Array, Array]:
    """The keys and counts of the block that sorted events make."""
    link_shift = keying.witness_bits + 1
    row_shift, witness_mask = link_shift + keying.target_bits, (1 << keying.witness_bits) - 1
    keys, counts = np.empty(len(events) * 3 // 2, np.int64), np.empty(len(events) * 3 // 2, np.uint32)
    at = size = 0
    while at < len(events):
        row, row_start, head = events[at] >> row_shift, at, size
        if at + 1 < len(events) and events[at + 1] >> row_shift == row:
            size += 1
        while at < len(events) and events[at] >> row_shift == row:
            link_start, others = at, 0
            at += 1
            while at < len(events) and events[at] >> link_shift == events[link_start] >> link_shift:
                others += events[at] != events[at - 1]
                at += 1
            keys[size] = events[link_start] & ~witness_mask | min(others, witness_mask)
            counts[size] = at - link_start
            size += 1
        if at - row_start > 1:
            keys[head] = row << row_shift | bucket(at - row_start) << 1 | (size - head == 2)
            counts[head] = at - row_start
    return keys[:size], counts[:size]


@kernel
def find(keys: Array, events: Array, keying: Keying) -> tuple[Array, Array, Array]:
    """For each event: where its row starts, or -1; where its link is, or -1; and its row's kind."""
    link_shift = keying.witness_bits + 1
    row_shift = link_shift + keying.target_bits
    rows, links = np.empty(len(events), np.int32), np.empty(len(events), np.int32)
    kinds = np.empty(len(events), np.uint8)
    for at in range(len(events)):
        row, link = events[at] >> row_shift, events[at] >> link_shift
        rows[at], links[at], kinds[at] = -1, -1, 1
        start = _first_at_least(keys, row << row_shift, 0, len(keys))
        if start == len(keys) or keys[start] >> row_shift != row:
            continue
        rows[at], longest = start, 1
        if target_of(keys[start], keying) < 0:
            kinds[at] = keys[start] & ((1 << KIND_BITS) - 1)
            longest += 2 << (kinds[at] >> 2)  # A row has no more links than its count.
        place = _first_at_least(keys, link << link_shift, start, min(longest, len(keys) - start))
        if place < len(keys) and keys[place] >> link_shift == link:
            links[at] = place
    return rows, links, kinds


@kernel
def target_of(key: int, keying: Keying) -> int:
    """A link's target, or -1 for a head."""
    return (key >> (keying.witness_bits + 1) & ((1 << keying.target_bits) - 1)) - 1


@kernel
def links_of(keys: Array, start: int, keying: Keying) -> tuple[int, int]:
    """The range of the links of the row that begins at `start`."""
    row_shift, end = keying.witness_bits + 1 + keying.target_bits, start + 1
    while end < len(keys) and keys[end] >> row_shift == keys[start] >> row_shift:
        end += 1
    return start + (end - start > 1), end


@kernel
def _first_at_least(keys: Array, key: int, start: int, length: int) -> int:
    """Binary search with no branch to mispredict."""
    while length > 1:
        half = length >> 1
        start += half * (keys[start + half - 1] < key)
        length -= half
    return start + (length == 1 and keys[start] < key)
