"""From running text to events: one integer key for each firing of a feature, with the target that followed it.

    | hash of the feature | target + 1 | repeat | witness |

Sorting the keys brings together a feature's row, and within it each link from the feature to a target. `repeat` says
that the target is one of the feature's remote words. `witness` is a few bits of the nearest word that the feature does
not see: a link's number of distinct witnesses stands in for Kneser-Ney's continuation count, and needs no other table.
A second hash of the feature picks one of the table's partitions, which are counted and stored one by one.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.snm.jit import index_among, kernel, scramble


class Keying(NamedTuple):
    """A template, and the shape of its keys. An n-gram has no remote words and a skip of zero."""

    remote: int
    first_skip: int
    last_skip: int
    adjacent: int
    witness_bits: int
    target_bits: int
    partitions: int


class Text(NamedTuple):
    tokens: Array
    reach: Array  # How many tokens before each position are in its history.
    spans: Array  # Shape (n, 2): the ranges of positions to predict.
    targets: Array  # For each word, what is predicted: itself, or its class.
    given: Array  # For each word, what is already known of it: nothing (0), or its class.
    origin: int  # Where `tokens` starts in the whole text. Spans count from there, and events' positions do not.


class Events(NamedTuple):
    """The events of partition i are at `offsets[i]:offsets[i + 1]`."""

    keys: Array
    positions: Array
    offsets: Array

    def of(self, partition: int) -> tuple[Array, Array]:
        start, end = self.offsets[partition : partition + 2]
        return self.keys[start:end], self.positions[start:end]


def located_events(texts: Callable[[], Iterable[Text]], keying: Keying) -> Events:
    """Every event, with its position. The texts are asked for twice, so they need not all be held at once."""
    offsets = _partition_offsets(texts(), keying)
    keys, positions, cursors = np.empty(offsets[-1], np.int64), np.empty(offsets[-1], np.int32), offsets[:-1].copy()
    for text in texts():
        _scan(*text, keying, cursors, keys, positions)
    return Events(keys, positions, offsets)


def partitioned_keys(texts: list[Text], keying: Keying) -> tuple[Array, Array]:
    """The `keys` and `offsets` of `Events`."""
    offsets = _partition_offsets(texts, keying)
    keys, cursors = np.empty(offsets[-1], np.int64), offsets[:-1].copy()
    for text in texts:
        _scan(*text, keying, cursors, keys, np.empty(0, np.int32))
    return keys, offsets


def _partition_offsets(texts: Iterable[Text], keying: Keying) -> Array:
    sizes = np.zeros(keying.partitions, np.int64)
    for text in texts:
        _scan(*text, keying, sizes, np.empty(0, np.int64), np.empty(0, np.int32))
    return offsets_of(sizes)


@kernel
def _scan(
    tokens: Array,
    reach: Array,
    spans: Array,
    targets: Array,
    given: Array,
    origin: int,
    keying: Keying,
    cursors: Array,
    keys: Array,
    positions: Array,
) -> None:
    """Advance a partition's cursor for each of its events, and fill in whichever of the outputs is not empty."""
    remote, first_skip, last_skip, adjacent, witness_bits, target_bits, partitions = keying
    feature_shift = target_bits + witness_bits + 1
    fired = np.empty(last_skip - first_skip + 1, np.uint64)
    for span in range(len(spans)):
        for at in range(spans[span, 0], spans[span, 1]):
            skips = min(last_skip, reach[at] - adjacent - remote) - first_skip + 1
            if skips <= 0:
                continue
            near = np.uint64(given[tokens[at]] + 1)
            for back in range(adjacent):
                near = _extended(near, tokens[at - 1 - back])
            target = targets[tokens[at]]
            # Nothing precedes the start of the history, so there every occurrence counts, as in Kneser-Ney.
            witness = scramble(np.int64(tokens[at - adjacent - 1] if reach[at] > adjacent else -origin - at))
            tail = (target + 1) << (witness_bits + 1) | witness & ((1 << witness_bits) - 1)
            for skip in range(skips):
                feature, repeat, known = near, False, False
                for back in range(remote):
                    word = tokens[at - 1 - adjacent - first_skip - skip - back]
                    feature = _extended(feature, word)
                    repeat |= targets[word] == target
                for earlier in range(skip):
                    known |= fired[earlier] == feature
                fired[skip] = feature
                hashed = scramble(np.int64(feature))
                partition = index_among(scramble(hashed), partitions)
                if known:
                    continue
                if len(keys):
                    keys[cursors[partition]] = hashed >> feature_shift << feature_shift | tail | repeat << witness_bits
                if len(positions):
                    positions[cursors[partition]] = origin + at
                cursors[partition] += 1


@kernel
def _extended(feature: Any, word: int) -> Any:
    return feature * np.uint64(0xD6E8FEB86659FD93) + np.uint64(word)
