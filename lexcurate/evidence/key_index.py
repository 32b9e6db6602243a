"""The index of all the lists' keys, and the search for those keys in a shard of a log.

The index is four arrays, which stay on disk:

    keys    every key once, sorted
    shared  the keys that several lists hold, sorted
    others  for each shared key, how many lists hold it besides one
    sieve   a bit table that turns away most hashes that are not keys, in one look-up
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, find, gather, run_starts
from lexcurate.algorithms.hashing import even_range
from lexcurate.algorithms.phrases import Sieve, Spans, sieve_bits, sieve_table
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.logs import Shard
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.files import ArrayWriter, key_chunks, read_array
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import Folding
from lexcurate.text.spans import KeySet, find_spans

_KEYS_AT_ONCE = 1 << 20
"""About the most keys that one thread sorts while the index is built."""
_MOST_OTHER_HOLDERS = 255
"""The most that fits in the byte that each count is stored in."""


@dataclass(frozen=True)
class KeyIndex:
    """The keys of all the lists together, each under its own list's folding."""

    folder: Path

    def sieve(self, longest: int) -> Sieve:
        """Return the sieve, for a search of phrases of up to `longest` tokens."""
        return Sieve(read_array(self.folder, "sieve"), longest)

    def holds(self, keys: Keys) -> Array:
        """Return whether each of these sorted keys is in any list."""
        return self._find_in("keys", keys) >= 0

    def other_holders(self, keys: Keys) -> Array:
        """Return, for the sorted keys of one list, how many other lists hold each."""
        return gather(read_array(self.folder, "others"), self._find_in("shared", keys))

    def _find_in(self, array_name: str, keys: Keys) -> Array:
        """Return the index of each sorted key in one of the arrays, or -1."""
        indices = np.empty(len(keys), np.int64)
        for chunk in key_chunks(keys, read_array(self.folder, array_name).nbytes):
            # The file is mapped afresh for each chunk, which lets go of the pages that the last one touched.
            indices[chunk] = find(read_array(self.folder, array_name), keys[chunk])
        return indices


def build_index(folder: Path, lists: Collection[Entries]) -> None:
    """Write the `KeyIndex` of some lists. The keys are taken in chunks, one for each value of their leading bits."""
    total = sum(entries.total for entries in lists)
    leading_bits = (total // _KEYS_AT_ONCE).bit_length()
    index_chunk = partial(_index_chunk, lists, leading_bits, sieve_bits(total))

    with ArrayWriter(folder, keys=np.uint64, shared=np.uint64, others=np.uint8, sieve=np.uint8) as writer:
        for arrays in pipelined(index_chunk, range(1 << leading_bits)):
            writer.append(**arrays)


def _index_chunk(lists: Collection[Entries], leading_bits: int, bits_of_sieve: int, number: int) -> dict[str, Array]:
    """Return the share of each of the index's arrays that belongs to the keys whose leading bits are `number`."""
    chunk_count = 1 << leading_bits
    keys_by_holder = np.sort(np.concatenate([_distinct_keys(entries, number, chunk_count) for entries in lists]))
    starts = run_starts(keys_by_holder)
    keys = keys_by_holder[starts]
    other_holders = np.minimum(np.diff(starts, append=len(keys_by_holder)) - 1, _MOST_OTHER_HOLDERS)
    is_shared = other_holders > 0

    # The sieve is indexed by leading bits too, so a sieve of the remaining bits is this chunk's slice of the whole.
    sieve = sieve_table([keys << np.uint64(leading_bits)], bits_of_sieve - leading_bits)
    return {"keys": keys, "shared": keys[is_shared], "others": other_holders[is_shared], "sieve": sieve}


def _distinct_keys(entries: Entries, number: int, chunk_count: int) -> Keys:
    """Return one list's keys in one chunk, once each."""
    all_keys = entries.keys
    keys = all_keys[even_range(all_keys, number, chunk_count)]
    return keys[run_starts(keys)]


class LogMatcher:
    """Finds the entries of all the lists in a shard, each list under its own folding.

    The keys stay on disk, so a matcher is small enough to send to a worker.
    """

    def __init__(self, lists: Collection[Entries], index: KeyIndex) -> None:
        self.index = index
        # A shard is searched once for each folding, for phrases no longer than that folding's longest key.
        self._longest_key: dict[Folding, int] = {}
        for entries in lists:
            longest = int(np.flatnonzero(entries.lengths).max(initial=0))
            self._longest_key[entries.folding] = max(self._longest_key.get(entries.folding, 0), longest)

    def find(self, shard: Shard) -> Spans:
        """Return every match in reading order, including those that lie inside longer ones."""
        batch = TextBatch(shard.lines()["text"])
        key_sets = [
            KeySet(folding, self.index.holds, self.index.sieve(longest))
            for folding, longest in self._longest_key.items()
        ]
        return find_spans(batch, key_sets)
