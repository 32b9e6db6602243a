"""Sort more keys than fit in memory, from runs that are read a slice at a time."""

from collections.abc import Iterator, Sequence
from typing import Protocol, Self

import numpy as np

from lexcurate.algorithms.arrays import Array


class Run(Protocol):
    """An array, or what stands for one until `np.asarray` reads it."""

    def __len__(self) -> int: ...

    def __getitem__(self, part: slice, /) -> Self: ...


def sort_long_runs(keys: Array, offsets: Array, short: int) -> None:
    """Make each of consecutive runs ready for `in_order`. Most are short, and so are sorted only once."""
    for run in np.flatnonzero(np.diff(offsets) > short):
        keys[offsets[run] : offsets[run + 1]].sort()


def in_order(runs: Sequence[Run], short: int) -> Iterator[Array]:
    """All the keys, in ascending batches. Runs longer than `short` must be sorted, and are read that much at a time."""
    loose = np.concatenate([np.empty(0, np.int64), *(np.asarray(run) for run in runs if len(run) <= short)])
    loose.sort()
    long = [run for run in runs if len(run) > short]
    return _merged([loose, *long], short) if long else iter([loose])


def _merged(runs: list[Run], step: int) -> Iterator[Array]:
    heads = [np.empty(0, np.int64)] * len(runs)
    while any(map(len, runs)):
        heads = [_refilled(head, run, step) for head, run in zip(heads, runs, strict=True)]
        unfinished = [head[-1] for head, run in zip(heads, runs, strict=True) if len(head) < len(run)]
        # No key that is still unread is below this.
        limit = min(unfinished, default=np.iinfo(np.int64).max)
        cuts = [int(head.searchsorted(limit, side="right")) for head in heads]
        batch = np.concatenate([head[:cut] for head, cut in zip(heads, cuts, strict=True)])
        batch.sort()
        yield batch
        heads = [head[cut:] for head, cut in zip(heads, cuts, strict=True)]
        runs = [run[cut:] for run, cut in zip(runs, cuts, strict=True)]


def _refilled(head: Array, run: Run, step: int) -> Array:
    """Only a head that is half used is read again, so that no key is read more than twice."""
    return head if 2 * len(head) > step or len(head) == len(run) else np.asarray(run[:step])
