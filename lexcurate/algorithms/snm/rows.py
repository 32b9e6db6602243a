"""A block of the sparse matrix: sorted keys, and a number for each.

A row is a head and then its links. A link's key is that of its events, with its continuation count less one in place
of the witness. A head has zero in place of the target, and the row's kind in the bits below. The numbers are counts
until the model is adjusted, and then values, with their sum at the head. Most features are seen once, and their rows
have no head: the one link speaks for the row.
"""

from collections.abc import Iterable

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import Keying
from lexcurate.algorithms.snm.jit import bucket, kernel

KIND_BITS = 7
"""A row's kind is the bucket of its count, and then a bit for having only one target."""


def count_rows(batches: Iterable[Array], keying: Keying) -> tuple[Array, Array]:
    """The keys and counts of the block that sorted events make. A row, or even a link, may span batches."""
    keys, counts, size, previous = np.empty(0, np.int64), np.empty(0, np.uint32), 0, -1
    for events in filter(len, batches):
        if size + len(events) > len(keys):
            keys, counts = (_grown(column[:size], 2 * size + len(events)) for column in (keys, counts))
        size, previous = _add_links(keys, counts, size, events, previous, keying), int(events[-1])
    return _with_heads(keys[:size], counts[:size], keying)


def _grown(column: Array, length: int) -> Array:
    grown = np.empty(length, column.dtype)
    grown[: len(column)] = column
    return grown


@kernel
def _add_links(keys: Array, counts: Array, size: int, events: Array, previous: int, keying: Keying) -> int:
    """Count events, which follow the event `previous`, into the first `size` links. Gives the new number of links."""
    link_shift, witness_mask = keying.witness_bits + 1, (1 << keying.witness_bits) - 1
    for event in events:
        if event >> link_shift != previous >> link_shift:
            keys[size], counts[size] = event & ~witness_mask, 1
            size += 1
        else:
            keys[size - 1] += (event != previous) & (keys[size - 1] & witness_mask != witness_mask)
            counts[size - 1] += 1
        previous = event
    return size


@kernel
def _with_heads(links: Array, link_counts: Array, keying: Keying) -> tuple[Array, Array]:
    row_shift, size, previous = keying.witness_bits + 1 + keying.target_bits, len(links), -1
    for at in range(len(links)):
        row, following = links[at] >> row_shift, links[at + 1] >> row_shift if at + 1 < len(links) else -1
        size += (row != previous) & ((row == following) | (link_counts[at] > 1))
        previous = row
    keys, counts, start, size = np.empty(size, np.int64), np.empty(size, np.uint32), 0, 0
    while start < len(links):
        row, end, total = links[start] >> row_shift, start + 1, int(link_counts[start])
        while end < len(links) and links[end] >> row_shift == row:
            end, total = end + 1, total + link_counts[end]
        if total > 1:
            keys[size], counts[size] = row << row_shift | bucket(total) << 1 | (end - start == 1), total
            size += 1
        for at in range(start, end):
            keys[size], counts[size] = links[at], link_counts[at]
            size += 1
        start = end
    return keys, counts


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
