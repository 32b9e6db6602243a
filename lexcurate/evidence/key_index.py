"""The index of all the lists' keys.

The index is four arrays, which stay on disk:

    keys    every key of an entry or an alias once, sorted
    shared  the keys that entries of several lists have, sorted
    others  for each shared key, how many lists hold it besides one
    sieve   a bit table that turns away most hashes that are not keys, in one look-up
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, Keys, distinct, find, gather, run_starts
from lexcurate.algorithms.hashing import even_range
from lexcurate.algorithms.phrases import Sieve, sieve_bits, sieve_table
from lexcurate.evidence.aliases import ListAliases
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.files import ArrayWriter, key_chunks, read_array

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


def build_index(folder: Path, lists: Collection[ListAliases]) -> None:
    """Write the `KeyIndex` of some lists. The keys are taken in chunks, one for each value of their leading bits."""
    total = sum(aliases.entries.total + len(aliases.keys) for aliases in lists)
    leading_bits = (total // _KEYS_AT_ONCE).bit_length()
    index_chunk = partial(_index_chunk, lists, leading_bits, sieve_bits(total))

    with ArrayWriter(folder, keys=np.uint64, shared=np.uint64, others=np.uint8, sieve=np.uint8) as writer:
        for arrays in pipelined(index_chunk, range(1 << leading_bits)):
            writer.append(**arrays)


def _index_chunk(
    lists: Collection[ListAliases], leading_bits: int, bits_of_sieve: int, number: int
) -> dict[str, Array]:
    """Return the share of each of the index's arrays that belongs to the keys whose leading bits are `number`."""

    def distinct_in_chunk(all_keys: Keys) -> Keys:
        keys = all_keys[even_range(all_keys, number, 1 << leading_bits)]
        return keys[run_starts(keys)]

    keys_by_holder = np.sort(np.concatenate([distinct_in_chunk(aliases.entries.keys) for aliases in lists]))
    starts = run_starts(keys_by_holder)
    entry_keys = keys_by_holder[starts]
    other_holders = np.minimum(np.diff(starts, append=len(keys_by_holder)) - 1, _MOST_OTHER_HOLDERS)
    is_shared = other_holders > 0

    keys = distinct(np.concatenate([entry_keys, *(distinct_in_chunk(aliases.keys) for aliases in lists)]))
    # The sieve is indexed by leading bits too, so a sieve of the remaining bits is this chunk's slice of the whole.
    sieve = sieve_table([keys << np.uint64(leading_bits)], bits_of_sieve - leading_bits)
    return {"keys": keys, "shared": entry_keys[is_shared], "others": other_holders[is_shared], "sieve": sieve}
