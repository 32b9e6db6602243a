"""64-bit hashes that are the same on every machine and in every release."""

import itertools

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_within, reduce_segments

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def mix(values: Array) -> Array:
    """Spread every input bit over the output: the finaliser of SplitMix64."""
    mixed = values ^ (values >> np.uint64(30))
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= mixed >> np.uint64(27)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def salted(hashes: Array, salt: int) -> Array:
    """An unrelated hash of the same things for each salt."""
    return mix(hashes + np.uint64((salt + 1) * int(_MULTIPLIER) % 2**64))


def uniform(hashes: Array, seed: int) -> Array:
    """A number in (0, 1) for each hash: a random draw that does not depend on what else is drawn."""
    return ((salted(hashes, seed) >> np.uint64(12)) + 0.5) / 2.0**52


def hash_spans(data: bytes, starts: Array, ends: Array) -> Array:
    """A hash of each `data[start:end]`, taken eight bytes at a time."""
    eights: Array = np.ndarray(len(data) + 1, "<u8", data + bytes(8), strides=(1,))
    lengths = ends - starts
    hashes = mix((eights[starts] & _LOW_BYTES[np.minimum(lengths, 8)]) + _MULTIPLIER)
    unfinished, done = np.flatnonzero(lengths > 8), 8
    while len(unfinished):
        left = lengths[unfinished] - done
        more = eights[starts[unfinished] + done] & _LOW_BYTES[np.minimum(left, 8)]
        hashes[unfinished] = mix(hashes[unfinished] * _MULTIPLIER + more)
        unfinished, done = unfinished[left > 8], done + 8
    return hashes


def offset_weights(count: int) -> Array:
    """What the item at each place of a sequence is multiplied by, in `hash_sequences`."""
    weights = mix(np.arange(count, dtype=np.uint64) * _MULTIPLIER)
    return weights | np.uint64(1)


def hash_sequences(items: Array, offsets: Array) -> Array:
    """A hash of each run of hashed items. It is a sum, so a longer sequence extends a shorter one's hash.

    A sequence of one item has that item's hash.
    """
    lengths = np.diff(offsets)
    weights = offset_weights(int(lengths.max(initial=0)))
    return reduce_segments(np.add, items * weights[offsets_within(lengths)], offsets)


def even_ranges(hashes: Array, count: int) -> list[slice]:
    """Sorted hashes, cut where their values pass from one of `count` equal ranges into the next."""
    cuts = np.array([(number << 64) // count for number in range(1, count)], np.uint64)
    return [slice(*bounds) for bounds in itertools.pairwise([0, *np.searchsorted(hashes, cuts).tolist(), len(hashes)])]


def even_range(hashes: Array, number: int, count: int) -> slice:
    """One of `even_ranges`, which looks at fewer of the hashes."""
    start, stop = (
        int(np.searchsorted(hashes, np.uint64((edge << 64) // count))) if edge < count else len(hashes)
        for edge in (number, number + 1)
    )
    return slice(start, stop)
