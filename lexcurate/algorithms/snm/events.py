"""The events of a text: one integer key for each firing of a feature, with the target that followed it.

    | 0 | hash of the feature | target + 1 | repeat | witness |
      1    the rest of 64 bits  target_bits     1    witness_bits
                              ^ row_shift  ^ link_shift

Sorting the event keys brings together a feature's matrix row, and within it each link from the feature to a target.

- `repeat` says that the target is one of the feature's remote words.
- `witness` is a few bits of the nearest word that the feature does not see. A link's number of distinct witnesses
  stands in for Kneser-Ney's continuation count, and needs no other table.

A second hash of the feature picks one of the table's *partitions*, which are counted and stored one by one.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array, offsets_of
from lexcurate.algorithms.snm.jit import hash_to_index, kernel, scramble

_FEATURE_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)

# Given these in place of an output, `_scan` does not write it.
_NO_KEYS = np.empty(0, np.int64)
_NO_POSITIONS = np.empty(0, np.int32)


class Keying(NamedTuple):
    """A table's template, and the layout of its keys. Model files store these fields by name.

    A feature is `remote` words, a gap of `first_skip` to `last_skip` words, and the `adjacent` words before the target.
    An n-gram has no remote words and a gap of zero.
    """

    remote: int
    first_skip: int
    last_skip: int
    adjacent: int
    witness_bits: int
    target_bits: int
    partitions: int


class Text(NamedTuple):
    """A window of a text, and what to predict in it."""

    tokens: Array
    reach: Array
    """How many tokens before each position are in its history."""
    spans: Array
    """The start and end of each range of positions to predict, as n × 2, counted within `tokens`."""
    targets: Array
    """For each word id, what is predicted: the word itself, or its class."""
    given: Array
    """For each word id, what is already known of the word: nothing (0), or its class."""
    origin: int
    """Where `tokens` starts in the whole text."""


class Events(NamedTuple):
    """Events, with their positions in the whole text. Those of partition i are at `offsets[i]:offsets[i + 1]`."""

    event_keys: Array
    positions: Array
    offsets: Array

    def of_partition(self, partition: int) -> tuple[Array, Array]:
        """Return the event keys and the positions of one partition."""
        start, end = self.offsets[partition : partition + 2]
        return self.event_keys[start:end], self.positions[start:end]


@kernel
def link_shift_of(keying: Keying) -> int:
    """Return the shift that leaves of a key only its feature and its target."""
    return keying.witness_bits + 1


@kernel
def row_shift_of(keying: Keying) -> int:
    """Return the shift that leaves of a key only its feature."""
    return keying.witness_bits + 1 + keying.target_bits


@kernel
def witness_mask_of(keying: Keying) -> int:
    return (1 << keying.witness_bits) - 1


def events_with_positions(texts: Callable[[], Iterable[Text]], keying: Keying) -> Events:
    """Return every event of some texts. `texts` is called twice, so that they need not all be held at once."""
    offsets = _partition_offsets(texts(), keying)
    event_keys = np.empty(offsets[-1], np.int64)
    positions = np.empty(offsets[-1], np.int32)
    cursors = offsets[:-1].copy()
    for text in texts():
        _scan(*text, keying, cursors, event_keys, positions)
    return Events(event_keys, positions, offsets)


def event_keys_by_partition(texts: list[Text], keying: Keying) -> tuple[Array, Array]:
    """Return the `event_keys` and `offsets` of the texts' `Events`, which are all that counting needs."""
    offsets = _partition_offsets(texts, keying)
    event_keys = np.empty(offsets[-1], np.int64)
    cursors = offsets[:-1].copy()
    for text in texts:
        _scan(*text, keying, cursors, event_keys, _NO_POSITIONS)
    return event_keys, offsets


def _partition_offsets(texts: Iterable[Text], keying: Keying) -> Array:
    sizes = np.zeros(keying.partitions, np.int64)
    for text in texts:
        _scan(*text, keying, sizes, _NO_KEYS, _NO_POSITIONS)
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
    event_keys: Array,
    positions: Array,
) -> None:
    """For each event, write whichever outputs are not empty at its partition's cursor, and advance the cursor."""
    remote, first_skip, last_skip, adjacent, witness_bits, _, partitions = keying
    link_shift = link_shift_of(keying)
    row_shift = row_shift_of(keying)
    witness_mask = witness_mask_of(keying)
    feature_by_skip = np.empty(last_skip - first_skip + 1, np.uint64)

    for span in range(len(spans)):
        for position in range(spans[span, 0], spans[span, 1]):
            longest_skip = min(last_skip, reach[position] - adjacent - remote)
            if longest_skip < first_skip:
                continue

            adjacent_hash = np.uint64(given[tokens[position]] + 1)
            for back in range(adjacent):
                adjacent_hash = _extend_hash(adjacent_hash, tokens[position - 1 - back])

            # Nothing precedes the start of the history, so there each occurrence is its own witness, as in Kneser-Ney.
            witness = tokens[position - adjacent - 1] if reach[position] > adjacent else -origin - position
            target = targets[tokens[position]]
            target_and_witness = ((target + 1) << link_shift) | (scramble(np.int64(witness)) & witness_mask)

            for skip in range(longest_skip - first_skip + 1):
                feature = adjacent_hash
                is_repeat = False
                for back in range(remote):
                    word = tokens[position - 1 - adjacent - first_skip - skip - back]
                    feature = _extend_hash(feature, word)
                    is_repeat |= targets[word] == target

                # A tied feature fires once for a history, however many skips produce it.
                has_fired = False
                for earlier_skip in range(skip):
                    has_fired |= feature_by_skip[earlier_skip] == feature
                feature_by_skip[skip] = feature
                feature_hash = scramble(np.int64(feature))
                partition = hash_to_index(scramble(feature_hash), partitions)
                if has_fired:
                    continue

                cursor = cursors[partition]
                if len(event_keys):
                    feature_field = (feature_hash >> row_shift) << row_shift
                    event_keys[cursor] = feature_field | target_and_witness | (is_repeat << witness_bits)
                if len(positions):
                    positions[cursor] = origin + position
                cursors[partition] = cursor + 1


@kernel
def _extend_hash(feature: Any, word: int) -> Any:
    return feature * _FEATURE_MULTIPLIER + np.uint64(word)
