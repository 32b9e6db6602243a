"""64-bit hashes that are the same on every machine and in every release.

The values must never change: they draw the audit sample and break ties. That rules out Polars' `hash`, which may change
between its versions.
"""

import itertools

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_within, reduce_segments

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
"""SplitMix64's increment: 2⁶⁴ over the golden ratio."""
_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
_SECOND_MULTIPLIER = 0x94D049BB133111EB

_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
"""Mask n keeps the low n bytes of a 64-bit word."""
_FRACTION_BITS = 52
"""A float64 holds so many bits of a hash exactly, with room to add a half."""


def mix(values: Array) -> Array:
    """Return the values with every input bit spread over the output. This is the finaliser of SplitMix64."""
    mixed = values ^ (values >> np.uint64(30))
    mixed *= np.uint64(_FIRST_MULTIPLIER)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(_SECOND_MULTIPLIER)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def salted(hashes: Array, salt: int) -> Array:
    """Return other hashes of the same things, unrelated from one salt to the next."""
    increment = (salt + 1) * int(_GOLDEN_GAMMA) % 2**64
    return mix(hashes + np.uint64(increment))


def uniform(hashes: Array, seed: int) -> Array:
    """Return a number in (0, 1) for each hash: a random draw that does not depend on what else is drawn."""
    spare_bits = np.uint64(64 - _FRACTION_BITS)
    return ((salted(hashes, seed) >> spare_bits) + 0.5) / 2.0**_FRACTION_BITS


def hash_spans(data: bytes, starts: Array, ends: Array) -> Array:
    """Return a hash of each `data[start:end]`, taken eight bytes at a time."""
    # With a stride of one byte, item i is the eight bytes from offset i. The padding keeps the last ones in bounds.
    eight_bytes_at: Array = np.ndarray(len(data) + 1, "<u8", data + bytes(8), strides=(1,))
    lengths = ends - starts
    hashes = mix((eight_bytes_at[starts] & _LOW_BYTES[np.minimum(lengths, 8)]) + _GOLDEN_GAMMA)

    bytes_done = 8
    unfinished = np.flatnonzero(lengths > 8)
    while len(unfinished):
        bytes_left = lengths[unfinished] - bytes_done
        next_bytes = eight_bytes_at[starts[unfinished] + bytes_done] & _LOW_BYTES[np.minimum(bytes_left, 8)]
        hashes[unfinished] = mix(hashes[unfinished] * _GOLDEN_GAMMA + next_bytes)
        unfinished = unfinished[bytes_left > 8]
        bytes_done += 8
    return hashes


def hash_bytes(data: bytes) -> int:
    """Return what `hash_spans` does for one span, without the cost of making arrays."""
    hashed = 1
    for start in range(0, max(len(data), 1), 8):
        hashed = _mix_number(hashed * int(_GOLDEN_GAMMA) + int.from_bytes(data[start : start + 8], "little"))
    return hashed


def salted_number(hashed: int, salt: int) -> int:
    """Return what `salted` does for one hash."""
    return _mix_number(hashed + (salt + 1) * int(_GOLDEN_GAMMA))


def _mix_number(value: int) -> int:
    mixed = value % 2**64
    mixed = (mixed ^ (mixed >> 30)) * _FIRST_MULTIPLIER % 2**64
    mixed = (mixed ^ (mixed >> 27)) * _SECOND_MULTIPLIER % 2**64
    return mixed ^ (mixed >> 31)


def offset_weights(count: int) -> Array:
    """Return the odd numbers by which `hash_sequences` multiplies a sequence's first `count` items. The first is 1."""
    weights = mix(np.arange(count, dtype=np.uint64) * _GOLDEN_GAMMA)
    return weights | np.uint64(1)


def hash_sequences(items: Array, offsets: Array) -> Array:
    """Return a hash of each sequence of hashed items, where sequence i is `items[offsets[i]:offsets[i + 1]]`.

    The hash is a weighted sum, so a longer sequence extends a shorter one's hash, and a sequence of one item has that
    item's hash.
    """
    lengths = np.diff(offsets)
    weights = offset_weights(int(lengths.max(initial=0)))
    return reduce_segments(np.add, items * weights[offsets_within(lengths)], offsets)


def even_ranges(hashes: Array, count: int) -> list[slice]:
    """Return the slices of sorted hashes whose values lie in each of `count` equal ranges."""
    boundaries = np.array([_range_start(number, count) for number in range(1, count)], np.uint64)
    cuts = [0, *np.searchsorted(hashes, boundaries).tolist(), len(hashes)]
    return [slice(start, stop) for start, stop in itertools.pairwise(cuts)]


def even_range(hashes: Array, number: int, count: int) -> slice:
    """Return `even_ranges(hashes, count)[number]`, reading fewer of the hashes."""

    def cut_before(range_number: int) -> int:
        if range_number >= count:
            return len(hashes)
        return int(np.searchsorted(hashes, np.uint64(_range_start(range_number, count))))

    return slice(cut_before(number), cut_before(number + 1))


def _range_start(number: int, count: int) -> int:
    return (number << 64) // count
