"""Word ids, and counts of the words in a list or a log.

A word's id is the top of its 64-bit hash. So a table of facts about words is a plain array, with no vocabulary to build
or share. Rare words sometimes get the same id, which only blurs their statistics.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array, find, gather, reduce_segments, run_starts
from lexcurate.algorithms.hashing import hash_sequences, mix
from lexcurate.storage.files import read_array, write_arrays
from lexcurate.text.tokens import Tokens, tokenize

_WORD_ID_BITS = 24
WORD_ID_COUNT = 1 << _WORD_ID_BITS

_MOST_SUMMED_BY_SORTING = 1_000_000
"""Up to this many counts are added by sorting them. Beyond that, a table of every id is worth its 64 MiB."""
_MOST_FOUND_BY_SEARCHING = 50_000
"""So few words are looked up sooner by a search than a table of every id is made."""
_SMALL_VOCABULARY = 400_000
"""Counts of no more words than this are looked up in a table of a quarter of the size, by a shorter id."""
_BITS_DROPPED_IF_SMALL = 2


def word_ids(hashes: Array) -> Array:
    """Return the id of each word, from its hash."""
    return (hashes >> np.uint64(64 - _WORD_ID_BITS)).astype(np.uint32)


def tokenize_to_ids(texts: pl.Series) -> Tokens:
    """Return the word ids of each text."""
    tokens = tokenize(texts)
    return Tokens(word_ids(tokens.words), tokens.offsets)


def id_pairs(firsts: Array, seconds: Array) -> Array:
    """Return pairs of word ids as the high and low halves of one number."""
    return (firsts.astype(np.uint64) << np.uint64(32)) | seconds


def phrase_ids(phrases: Tokens) -> Array:
    """Return a hash of each phrase of word ids. Unlike a key, it is the same under every folding."""
    return hash_sequences(mix(phrases.words.astype(np.uint64)), phrases.offsets)


@dataclass(frozen=True)
class WordCounts:
    """How often each word occurs, as two arrays with an item for each word that does."""

    word_ids: Array
    """Sorted and distinct."""
    counts: Array

    @classmethod
    def of(cls, words: Array, weights: Array | None = None) -> "WordCounts":
        """Count some word ids, each occurrence with its weight or with 1."""
        if weights is None:
            sorted_words = np.sort(words)
            starts = run_starts(sorted_words)
            return cls(sorted_words[starts], np.diff(starts, append=len(words)).astype(np.float64))

        sorted_words, order = _sort_with_order(words)
        starts = run_starts(sorted_words)
        return cls(sorted_words[starts], np.add.reduceat(weights.take(order), starts, dtype=np.float64))

    @classmethod
    def sum(cls, parts: Iterable["WordCounts"]) -> "WordCounts":
        """Add up a stream of counts."""
        stream = iter(parts)
        held: list[WordCounts] = []
        words_held = 0
        for part in stream:
            held.append(part)
            words_held += len(part.word_ids)
            if words_held > _MOST_SUMMED_BY_SORTING:
                return cls._sum_in_a_table(itertools.chain(held, stream))

        if not held:
            return cls.of(np.empty(0, np.uint32))
        if len(held) == 1:
            return held[0]
        words = np.concatenate([part.word_ids for part in held])
        counts = np.concatenate([part.counts for part in held])
        return cls.of(words, counts)

    @classmethod
    def _sum_in_a_table(cls, parts: Iterable["WordCounts"]) -> "WordCounts":
        table = np.zeros(WORD_ID_COUNT, np.float32)
        for part in parts:
            table[part.word_ids] += part.counts
        used = np.flatnonzero(table != 0).astype(np.uint32)
        return cls(used, table[used].astype(np.float64))

    @classmethod
    def load(cls, folder: Path) -> "WordCounts":
        return cls(read_array(folder, "word-ids"), read_array(folder, "word-counts"))

    def save(self, folder: Path) -> None:
        write_arrays(folder, **{"word-ids": self.word_ids, "word-counts": self.counts})

    @cached_property
    def total(self) -> float:
        """The sum of all the counts."""
        return float(self.counts.sum())

    def count(self, words: Array) -> Array:
        """Return the count of each of these word ids, which may include that of a word with a nearby id."""
        short_ids = words >> self._bits_dropped
        if len(self.word_ids) + len(words) > _MOST_FOUND_BY_SEARCHING:
            return self._table.take(short_ids)
        own_short_ids = self.word_ids >> self._bits_dropped
        starts = run_starts(own_short_ids)
        counts = reduce_segments(np.add, self.counts.astype(np.float32), np.append(starts, len(own_short_ids)))
        return gather(counts, find(own_short_ids[starts], short_ids))

    @property
    def _bits_dropped(self) -> np.uint32:
        is_small = len(self.word_ids) <= _SMALL_VOCABULARY
        return np.uint32(_BITS_DROPPED_IF_SMALL if is_small else 0)

    @cached_property
    def _table(self) -> Array:
        table = np.zeros(WORD_ID_COUNT >> int(self._bits_dropped), np.float32)
        np.add.at(table, self.word_ids >> self._bits_dropped, self.counts.astype(np.float32))
        return table


def _sort_with_order(words: Array) -> tuple[Array, Array]:
    """Return the sorted word ids and their stable `np.argsort`, by sorting pairs that are packed in one number.

        | word id: 32 bits | index: 32 bits |

    This is several times quicker than `np.argsort` itself, which is slow on many repeats.
    """
    pairs = np.sort((words.astype(np.uint64) << np.uint64(32)) | np.arange(len(words), dtype=np.uint64))
    return (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.uint32)
