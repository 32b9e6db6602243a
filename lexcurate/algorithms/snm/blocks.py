"""A block: the matrix rows of one partition, as sorted keys with a number beside each.

A matrix row is a header, and then a link for each of its targets. The keys are laid out like those of `events.py`:

    link key     | hash of the feature | target + 1 | repeat | continuation count − 1 |
    row header   | hash of the feature |     0      |     0     | row kind: 7 bits    |
    row kind                                                    | bucket of C: 6 | has one target: 1 |

The numbers are counts, c at a link and C at a header, until the model is adjusted. Then they are the values M(f, w) and
their sum R(f). Most features are seen once, and their rows have no header: the one link stands for the row.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import Keying, link_shift_of, row_shift_of, witness_mask_of
from lexcurate.algorithms.snm.jit import bucket, kernel

KIND_MASK = (1 << 7) - 1
KIND_ONE_TARGET = 1
"""The bit of a row kind that says that the row has only one target."""
KIND_OCTAVE_SHIFT = 2
"""A row kind shifted by this is ⌊log₂ C⌋, since a bucket is half an octave."""


class Lookup(NamedTuple):
    """Where each of some events is in a block."""

    matrix_rows: Array
    """The index at which the event's row starts, or -1."""
    links: Array
    """The index of the event's link, or -1."""
    row_kinds: Array


def count_block(batches: Iterable[Array], keying: Keying) -> tuple[Array, Array]:
    """Return the keys and counts of the block that sorted event keys make. A row, or even a link, may span batches."""
    link_keys = np.empty(0, np.int64)
    counts = np.empty(0, np.uint32)
    size = 0
    previous_key = -1
    for event_keys in batches:
        if not len(event_keys):
            continue
        if size + len(event_keys) > len(link_keys):
            capacity = 2 * size + len(event_keys)
            link_keys = _with_capacity(link_keys[:size], capacity)
            counts = _with_capacity(counts[:size], capacity)
        size = _add_links(link_keys, counts, size, event_keys, previous_key, keying)
        previous_key = int(event_keys[-1])
    return _insert_row_headers(link_keys[:size], counts[:size], keying)


def look_up(block_keys: Array, event_keys: Array, keying: Keying) -> Lookup:
    """Find each event's matrix row and link in a block."""
    return Lookup(*_look_up(block_keys, event_keys, keying))


@kernel
def target_of(block_key: int, keying: Keying) -> int:
    """Return a link's target, or -1 for a row header."""
    target_mask = (1 << keying.target_bits) - 1
    return ((block_key >> link_shift_of(keying)) & target_mask) - 1


@kernel
def targets_of(block_keys: Array, keying: Keying) -> Array:
    """Return `target_of` each key."""
    targets = np.empty(len(block_keys), np.int64)
    for link in range(len(block_keys)):
        targets[link] = target_of(block_keys[link], keying)
    return targets


@kernel
def links_of(block_keys: Array, row_start: int, keying: Keying) -> tuple[int, int]:
    """Return the start and end of the links of the matrix row that begins at `row_start`."""
    row_shift = row_shift_of(keying)
    feature = block_keys[row_start] >> row_shift
    end = row_start + 1
    while end < len(block_keys) and block_keys[end] >> row_shift == feature:
        end += 1
    has_header = end - row_start > 1
    return row_start + has_header, end


def _with_capacity(column: Array, capacity: int) -> Array:
    larger = np.empty(capacity, column.dtype)
    larger[: len(column)] = column
    return larger


@kernel
def _add_links(link_keys: Array, counts: Array, size: int, event_keys: Array, previous_key: int, keying: Keying) -> int:
    """Count the events that follow `previous_key` into the first `size` links. Return the new number of links."""
    link_shift = link_shift_of(keying)
    witness_mask = witness_mask_of(keying)
    for event_key in event_keys:
        if event_key >> link_shift != previous_key >> link_shift:
            link_keys[size] = event_key & ~witness_mask
            counts[size] = 1
            size += 1
        else:
            # The witness's bits now count the distinct witnesses, for as long as they can.
            is_new_witness = event_key != previous_key
            has_room = (link_keys[size - 1] & witness_mask) != witness_mask
            link_keys[size - 1] += is_new_witness & has_room
            counts[size - 1] += 1
        previous_key = event_key
    return size


@kernel
def _insert_row_headers(link_keys: Array, link_counts: Array, keying: Keying) -> tuple[Array, Array]:
    row_shift = row_shift_of(keying)
    block_size = len(link_keys) + _count_row_headers(link_keys, link_counts, row_shift)
    block_keys = np.empty(block_size, np.int64)
    counts = np.empty(block_size, np.uint32)

    start = 0
    size = 0
    while start < len(link_keys):
        feature = link_keys[start] >> row_shift
        total = int(link_counts[start])
        end = start + 1
        while end < len(link_keys) and link_keys[end] >> row_shift == feature:
            total += link_counts[end]
            end += 1

        if total > 1:
            row_kind = (bucket(total) << 1) | (end - start == 1)
            block_keys[size] = (feature << row_shift) | row_kind
            counts[size] = total
            size += 1
        for link in range(start, end):
            block_keys[size] = link_keys[link]
            counts[size] = link_counts[link]
            size += 1
        start = end
    return block_keys, counts


@kernel
def _count_row_headers(link_keys: Array, link_counts: Array, row_shift: int) -> int:
    """Return the number of features that were seen more than once."""
    row_headers = 0
    previous_feature = -1
    for link in range(len(link_keys)):
        feature = link_keys[link] >> row_shift
        next_feature = link_keys[link + 1] >> row_shift if link + 1 < len(link_keys) else -1
        is_seen_again = (feature == next_feature) | (link_counts[link] > 1)
        row_headers += (feature != previous_feature) & is_seen_again
        previous_feature = feature
    return row_headers


@kernel
def _look_up(block_keys: Array, event_keys: Array, keying: Keying) -> tuple[Array, Array, Array]:
    link_shift = link_shift_of(keying)
    row_shift = row_shift_of(keying)
    matrix_rows = np.empty(len(event_keys), np.int32)
    links = np.empty(len(event_keys), np.int32)
    row_kinds = np.empty(len(event_keys), np.uint8)

    for event in range(len(event_keys)):
        matrix_rows[event] = -1
        links[event] = -1
        row_kinds[event] = KIND_ONE_TARGET  # The kind of a row with no header.

        feature = event_keys[event] >> row_shift
        row_start = _first_at_least(block_keys, feature << row_shift, 0, len(block_keys))
        if row_start == len(block_keys) or block_keys[row_start] >> row_shift != feature:
            continue
        matrix_rows[event] = row_start

        longest_row = 1
        if target_of(block_keys[row_start], keying) < 0:
            row_kinds[event] = block_keys[row_start] & KIND_MASK
            longest_row += 2 << (row_kinds[event] >> KIND_OCTAVE_SHIFT)  # A row has no more links than its count.

        feature_and_target = event_keys[event] >> link_shift
        length = min(longest_row, len(block_keys) - row_start)
        link = _first_at_least(block_keys, feature_and_target << link_shift, row_start, length)
        if link < len(block_keys) and block_keys[link] >> link_shift == feature_and_target:
            links[event] = link
    return matrix_rows, links, row_kinds


@kernel
def _first_at_least(block_keys: Array, wanted: int, start: int, length: int) -> int:
    """Return the first index from `start` whose key is not below `wanted`. The search has no branch to mispredict."""
    while length > 1:
        half = length >> 1
        start += half * (block_keys[start + half - 1] < wanted)
        length -= half
    return start + (length == 1 and block_keys[start] < wanted)
