"""Stage: the keys of all the lists in one sorted array, those that several lists share, and a sieve for them."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, find, gather, run_starts
from lexcurate.algorithms.hashing import even_range
from lexcurate.algorithms.phrases import Sieve, sieve_bits, sieve_table
from lexcurate.core.parallel import pipelined
from lexcurate.ranking.entries import Entries
from lexcurate.ranking.tables import ArrayWriter, read_array, stretches

_KEYS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Index:
    folder: Path

    def sieve(self, longest: int) -> Sieve:
        return Sieve(read_array(self.folder, "sieve"), longest)

    def holds(self, keys: Array) -> Array:
        """Which of the sorted keys are in some list."""
        return self._places("keys", keys) >= 0

    def other_holders(self, keys: Array) -> Array:
        """For the sorted keys of one list, how many more lists hold each, up to 255."""
        return gather(read_array(self.folder, "others"), self._places("shared", keys))

    def _places(self, name: str, keys: Array) -> Array:
        places = np.empty(len(keys), np.int64)
        for stretch in stretches(keys, read_array(self.folder, name).nbytes):
            places[stretch] = find(read_array(self.folder, name), keys[stretch])
        return places


def build_index(folder: Path, lists: Collection[Entries]) -> None:
    total = sum(entries.total for entries in lists)
    leading_bits = (total // _KEYS_AT_ONCE).bit_length()

    def piece(number: int) -> dict[str, Array]:
        held = np.sort(np.concatenate([_distinct_keys(entries, number, 1 << leading_bits) for entries in lists]))
        starts = run_starts(held)
        keys, others = held[starts], np.minimum(np.diff(starts, append=len(held)) - 1, 255)
        # The keys of a piece share their leading bits, so their sieve is one stretch of the whole.
        sieve = sieve_table([keys << np.uint64(leading_bits)], sieve_bits(total) - leading_bits)
        return {"keys": keys, "shared": keys[others > 0], "others": others[others > 0], "sieve": sieve}

    with ArrayWriter(folder, keys=np.uint64, shared=np.uint64, others=np.uint8, sieve=np.uint8) as writer:
        for arrays in pipelined(piece, range(1 << leading_bits)):
            writer.append(**arrays)


def _distinct_keys(entries: Entries, number: int, count: int) -> Array:
    keys = entries.keys
    keys = keys[even_range(keys, number, count)]
    return keys[run_starts(keys)]
