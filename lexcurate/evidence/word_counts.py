"""Facts about words, in tables that are indexed by a slice of the word's hash."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, run_starts
from lexcurate.storage.files import read_array, write_arrays

WORD_ID_COUNT = 1 << 24
_MERGED_BY_SORTING = 1_000_000


def word_ids(hashes: Array) -> Array:
    """Each word's place in a table. Rare words sometimes share one, which only blurs their statistics."""
    return (hashes >> np.uint64(40)).astype(np.uint32)


@dataclass(frozen=True)
class WordCounts:
    word_ids: Array
    counts: Array

    @classmethod
    def of(cls, words: Array, weights: Array | None = None) -> "WordCounts":
        if weights is None:
            ordered = np.sort(words)
            starts = run_starts(ordered)
            return cls(ordered[starts], np.diff(starts, append=len(words)).astype(np.float64))
        # Several times quicker than an argsort, which is slow on many repeats.
        tagged = np.sort((words.astype(np.uint64) << np.uint64(32)) | np.arange(len(words), dtype=np.uint64))
        ordered, order = (tagged >> np.uint64(32)).astype(np.uint32), tagged.astype(np.uint32)
        starts = run_starts(ordered)
        return cls(ordered[starts], np.add.reduceat(weights.take(order), starts, dtype=np.float64))

    @classmethod
    def load(cls, folder: Path, name: str = "word") -> "WordCounts":
        return cls(read_array(folder, f"{name}-slots"), read_array(folder, f"{name}-counts"))

    def save(self, folder: Path, name: str = "word") -> None:
        write_arrays(folder, **{f"{name}-slots": self.word_ids, f"{name}-counts": self.counts})

    @classmethod
    def sum(cls, parts: Iterable["WordCounts"]) -> "WordCounts":
        parts, opening, size = iter(parts), [cls.of(np.empty(0, np.uint32))], 0
        for part in parts:
            opening.append(part)
            if (size := size + len(part.word_ids)) > _MERGED_BY_SORTING:
                return cls._sum_in_a_table(itertools.chain(opening, parts))
        words, counts = (np.concatenate([getattr(part, name) for part in opening]) for name in ("word_ids", "counts"))
        return opening[-1] if len(opening) <= 2 else cls.of(words, counts)

    @classmethod
    def _sum_in_a_table(cls, parts: Iterable["WordCounts"]) -> "WordCounts":
        table = np.zeros(WORD_ID_COUNT, np.float32)
        for part in parts:
            table[part.word_ids] += part.counts
        used = np.flatnonzero(table != 0).astype(np.uint32)
        return cls(used, table[used].astype(np.float64))

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    def count(self, words: Array) -> Array:
        return self._table.take(words >> self._shift)

    @property
    def _shift(self) -> np.uint32:
        return np.uint32(0 if len(self.word_ids) > 400_000 else 2)

    @cached_property
    def _table(self) -> Array:
        table = np.zeros(WORD_ID_COUNT >> int(self._shift), np.float32)
        np.add.at(table, self.word_ids >> self._shift, self.counts.astype(np.float32))
        return table
