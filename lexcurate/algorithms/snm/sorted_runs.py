"""A merge of more event keys than fit in memory, from runs that are read a slice at a time.

NumPy does all the sorting here, and the merge only cuts the runs into batches. On 32 million keys in 8 sorted files it
took 0.7 s and held 23 MiB. One `np.sort` of them all took 1.6 s and 490 MiB, and Polars' streaming sort from file to
file took 2.8 s in a process of 450 MiB.
"""

from collections.abc import Iterator, Sequence
from typing import Protocol, Self

import numpy as np

from lexcurate.algorithms.arrays import Array

_NO_KEYS = np.empty(0, np.int64)


class Run(Protocol):
    """An array of int64, or what stands for one until `np.asarray` reads it."""

    def __len__(self) -> int: ...

    def __getitem__(self, part: slice, /) -> Self: ...


def sort_long_runs(event_keys: Array, offsets: Array, read_size: int) -> None:
    """Sort in place each run `event_keys[offsets[i]:offsets[i + 1]]` that is longer than `read_size`.

    Most runs are shorter. `merge_runs` sorts those together, so they are sorted only once.
    """
    for run in np.flatnonzero(np.diff(offsets) > read_size):
        event_keys[offsets[run] : offsets[run + 1]].sort()


def merge_runs(runs: Sequence[Run], read_size: int) -> Iterator[Array]:
    """Return all the keys, in ascending batches.

    A run that is longer than `read_size` must be sorted, and is read that much at a time.
    """
    short_runs = [run for run in runs if len(run) <= read_size]
    long_runs = [run for run in runs if len(run) > read_size]

    short_keys = np.concatenate([_NO_KEYS, *map(np.asarray, short_runs)])
    short_keys.sort()
    if not long_runs:
        return iter([short_keys])
    return _merge_sorted([short_keys, *long_runs], read_size)


class _RunReader:
    """What is left of a sorted run, with its first keys in a buffer."""

    def __init__(self, run: Run, read_size: int) -> None:
        self.rest = run
        self.buffer = _NO_KEYS
        self._read_size = read_size

    @property
    def has_unread_keys(self) -> bool:
        return len(self.buffer) < len(self.rest)

    def refill(self) -> None:
        """Read the buffer anew once it is half used, so that no key is read more than twice."""
        if self.has_unread_keys and 2 * len(self.buffer) <= self._read_size:
            self.buffer = np.asarray(self.rest[: self._read_size])

    def take_up_to(self, limit: int) -> Array:
        count = int(self.buffer.searchsorted(limit, side="right"))
        taken = self.buffer[:count]
        self.buffer = self.buffer[count:]
        self.rest = self.rest[count:]
        return taken


def _merge_sorted(runs: list[Run], read_size: int) -> Iterator[Array]:
    readers = [_RunReader(run, read_size) for run in runs]
    while any(len(reader.rest) for reader in readers):
        for reader in readers:
            reader.refill()

        # No key that is still unread is below this limit.
        last_keys = [reader.buffer[-1] for reader in readers if reader.has_unread_keys]
        limit = min(last_keys, default=np.iinfo(np.int64).max)
        batch = np.concatenate([reader.take_up_to(limit) for reader in readers])
        batch.sort()
        yield batch
