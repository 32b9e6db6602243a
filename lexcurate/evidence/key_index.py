"""Stage: the keys of all the lists in one sorted array, those that several lists share, and a sieve for them.

Find the entries of all the lists in a shard of text, each list under its own folding.
"""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, distinct, find, gather, run_starts
from lexcurate.algorithms.hashing import even_range
from lexcurate.algorithms.phrases import Sieve, Spans, find_phrases, in_reading_order, sieve_bits, sieve_table
from lexcurate.evidence.entries import Entries
from lexcurate.evidence.logs import Shard
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.files import ArrayWriter, key_chunks, read_array
from lexcurate.text.keys import LOOSE, Folding
from lexcurate.text.tokens import tokenize

_KEYS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class KeyIndex:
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
        for stretch in key_chunks(keys, read_array(self.folder, name).nbytes):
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


class LogMatcher:
    def __init__(self, lists: Collection[Entries], index: KeyIndex) -> None:
        self.index = index
        self._longest: dict[Folding, int] = {}
        for entries in lists:
            longest = int(np.flatnonzero(entries.lengths).max(initial=0))
            self._longest[entries.folding] = max(self._longest.get(entries.folding, 0), longest)

    def find(self, shard: Shard) -> Spans:
        """Every match, in reading order. Foldings agree on where tokens start, so their matches can be compared."""
        found = []
        for folding, longest in self._longest.items():
            tokens = shard.tokens() if folding == LOOSE else tokenize(shard.lines()["text"], folding)
            found.append(find_phrases(tokens.words, tokens.offsets, self.index.sieve(longest)))
        likely = found[0] if len(found) == 1 else in_reading_order(found)
        phrases = distinct(likely.phrase)
        return likely.take(find(phrases[~self.index.holds(phrases)], likely.phrase) < 0)
