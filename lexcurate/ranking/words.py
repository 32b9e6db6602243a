"""Facts about words, in tables that are indexed by a slice of the word's hash."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, run_starts
from lexcurate.ranking.tables import read_array, write_arrays

SLOTS = 1 << 24


def slots(hashes: Array) -> Array:
    """Each word's place in a table. Rare words sometimes share one, which only blurs their statistics."""
    return (hashes >> np.uint64(40)).astype(np.uint32)


@dataclass(frozen=True)
class WordCounts:
    slots: Array
    counts: Array

    @classmethod
    def of(cls, words: Array, weights: Array | None = None) -> "WordCounts":
        if weights is None:
            ordered = np.sort(words)
            starts = run_starts(ordered)
            return cls(ordered[starts], np.diff(starts, append=len(words)).astype(np.float64))
        unique, inverse = np.unique(words, return_inverse=True)
        return cls(unique, np.bincount(inverse, weights, len(unique)))

    @classmethod
    def load(cls, folder: Path, name: str = "word") -> "WordCounts":
        return cls(read_array(folder, f"{name}-slots"), read_array(folder, f"{name}-counts"))

    def save(self, folder: Path, name: str = "word") -> None:
        write_arrays(folder, **{f"{name}-slots": self.slots, f"{name}-counts": self.counts})

    @classmethod
    def sum(cls, parts: Iterable["WordCounts"]) -> "WordCounts":
        parts = iter(parts)
        opening = list(itertools.islice(parts, 2))
        if len(opening) < 2:
            return opening[0] if opening else cls.of(np.empty(0, np.uint32))
        table = np.zeros(SLOTS, np.float32)
        for part in itertools.chain(opening, parts):
            table[part.slots] += part.counts
        used = np.flatnonzero(table != 0).astype(np.uint32)
        return cls(used, table[used].astype(np.float64))

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    def count(self, words: Array) -> Array:
        return self._table.take(words >> self._shift)

    @property
    def _shift(self) -> np.uint32:
        return np.uint32(0 if len(self.slots) > 400_000 else 2)

    @cached_property
    def _table(self) -> Array:
        table = np.zeros(SLOTS >> int(self._shift), np.float32)
        np.add.at(table, self.slots >> self._shift, self.counts.astype(np.float32))
        return table
