"""A sort for more numbers than fit in memory. `external_sort.py` is the one for tables that have texts.

The rows come in *runs*, each a set of equally long arrays. A run is sorted and saved as it comes. The result is then
read in chunks, each of which takes one range of values from every run.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexcurate.algorithms.arrays import Array, stable_order
from lexcurate.runtime.threads import pipelined
from lexcurate.storage.array_file import read_array_file, write_array_file

Arrays = dict[str, Array]

_ROWS_PER_CHUNK = 400_000
_LEAST_ROWS_FROM_A_RUN = 2048
"""With very many runs the chunks grow, or opening each run for each chunk would cost more than the sorting."""
_ROWS_PER_SAMPLE = 256


@dataclass(frozen=True)
class SortedRun:
    """One run on disk, sorted by an array of 64-bit values."""

    folder: Path
    name: str
    by: str
    length: int
    samples: Array
    """Evenly spaced values of that array."""

    @classmethod
    def write(cls, folder: Path, name: str, arrays: Arrays, by: str) -> "SortedRun":
        arrays = sorted_by(arrays, by)
        write_array_file(folder, name, arrays)
        return cls(folder, name, by, len(arrays[by]), arrays[by][::_ROWS_PER_SAMPLE].copy())

    def bounds(self, cuts: Array) -> list[int]:
        """Return 0, the index at which each of some ascending values would go, and the length."""
        values = read_array_file(self.folder, self.name)[self.by]
        return [0, *np.searchsorted(values, cuts).tolist(), self.length]

    def read(self, start: int, stop: int) -> Arrays:
        return {name: array[start:stop].copy() for name, array in read_array_file(self.folder, self.name).items()}


def sorted_by(arrays: Arrays, by: str) -> Arrays:
    """Return the arrays in the order of one of them. Rows with equal values keep their order."""
    order = stable_order(arrays[by])
    return {name: array.take(order) for name, array in arrays.items()}


def merged(runs: list[SortedRun]) -> Iterator[Arrays]:
    """Yield the rows of one or more runs in order, in chunks. Rows with equal values keep the order of their runs."""
    rows_per_chunk = max(_ROWS_PER_CHUNK, _LEAST_ROWS_FROM_A_RUN * len(runs))
    samples_per_chunk = rows_per_chunk // _ROWS_PER_SAMPLE
    cuts = np.sort(np.concatenate([run.samples for run in runs]))[samples_per_chunk::samples_per_chunk]
    bounds_by_cut = zip(*(run.bounds(cuts) for run in runs), strict=True)

    def read_chunk(bounds: tuple[tuple[int, ...], ...]) -> Arrays:
        pieces = [run.read(start, stop) for run, start, stop in zip(runs, *bounds, strict=True)]
        chunk = {name: np.concatenate([piece.pop(name) for piece in pieces]) for name in list(pieces[0])}
        return sorted_by(chunk, runs[0].by)

    return pipelined(read_chunk, itertools.pairwise(bounds_by_cut))
