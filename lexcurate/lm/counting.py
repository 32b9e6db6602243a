"""Counting, as tasks for an executor. Each holds a bounded number of events, however long the text is.

A *scatter* deals the events of one stretch of text into a table's partitions. A *tally* then gathers a shard of
partitions from all the stretches, and makes a block of each. So the text is scanned the same few times at any size.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import Any, NamedTuple

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.events import partitioned_keys
from lexcurate.algorithms.snm.merging import in_order, sort_long_runs
from lexcurate.algorithms.snm.rows import count_rows
from lexcurate.lm.fitting import Fitting
from lexcurate.lm.scratch import Scratch, Stored, discard, loaded
from lexcurate.lm.tables import Table
from lexcurate.lm.training_text import FactorText, Span, stretches_of
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.executor import Executor

SCATTER_EVENTS = 1 << 22
SHARD_EVENTS = 1 << 21
MERGE_EVENTS = 1 << 20
WAVE_EVENTS = 1 << 24

Groups = list[list[Callable[[], Any]]]
"""Tasks, by table."""


class PartitionedEvents(NamedTuple):
    """Columns of events. Those of partition i are at `offsets[i]:offsets[i + 1]`."""

    columns: Sequence[Stored]
    offsets: Array

    def part(self, first: int, last: int) -> "PartitionedEvents":
        start, end = self.offsets[[first, last]]
        return PartitionedEvents([column[start:end] for column in self.columns], self.offsets[first : last + 1] - start)

    def of(self, partition: int) -> list[Stored]:
        return [column[self.offsets[partition] : self.offsets[partition + 1]] for column in self.columns]

    def in_memory(self) -> "PartitionedEvents":
        return PartitionedEvents(loaded(self.columns), self.offsets)


class Block(NamedTuple):
    keys: Stored
    counts: Stored
    observed: list[Stored]  # What the fitting needs of it.


@dataclass(frozen=True)
class Counter:
    """All that a task needs. With a shelf on disk it holds no arrays, and so is small to send."""

    text: FactorText
    fitting: Fitting
    shelf: Scratch

    def sample(self, table: Table) -> PartitionedEvents:
        columns, offsets = self.fitting.events(table)
        return PartitionedEvents(self.shelf.put(*columns), offsets)

    def scatter(self, table: Table, span: Span, short: int) -> PartitionedEvents:
        keys, offsets = partitioned_keys(self.text.counted(table, span), table.keying)
        sort_long_runs(keys, offsets, short)
        return PartitionedEvents(self.shelf.put(keys), offsets)

    def tally(self, table: Table, sample: PartitionedEvents, runs: list[PartitionedEvents]) -> list[Block]:
        if sum(run.offsets[-1] for run in runs) <= SHARD_EVENTS:
            runs = [run.in_memory() for run in runs]  # One read for all its partitions.
        blocks, coding = [], self.fitting.coding(table)
        for partition in range(len(sample.offsets) - 1):
            batches = in_order([run.of(partition)[0] for run in runs], _short(len(runs)))
            keys, counts = count_rows(batches, table.keying)
            observed = self.fitting.observe(coding, keys, counts, loaded(sample.of(partition)))
            stored = self.shelf.put(keys, counts, *observed)
            blocks.append(Block(stored[0], stored[1], stored[2:]))
        return blocks


def count(
    counter: Counter, tables: list[Table], execute: Executor, finished: Callable[[float], None]
) -> list[list[Block]]:
    """The blocks of each table."""
    blocks: list[list[Block]] = []
    steps = itertools.count()
    waves = list(_waves(tables, counter.text.text.size))

    def run(groups: Groups) -> list[list[Any]]:
        step = next(steps)
        results = iter(execute(call, itertools.chain(*groups), lambda done: finished((step + done) / 2 / len(waves))))
        trim_heap()
        return [list(itertools.islice(results, len(group))) for group in groups]

    for wave in waves:
        blocks += _counted(counter, wave, run)
    return blocks


def _counted(counter: Counter, tables: list[Table], run: Callable[[Groups], list[list[Any]]]) -> list[list[Block]]:
    dealt = run([_dealing(counter, table) for table in tables])
    shards = run([_tallying(counter, table, *each) for table, each in zip(tables, dealt, strict=True)])
    for each in itertools.chain(*dealt):
        discard(each.columns[0])
    return [list(itertools.chain(*each)) for each in shards]


def waiting_events(tokens: int) -> int:
    """The most events that wait to be tallied, unless one table has more."""
    return max(WAVE_EVENTS, 3 * tokens)


def _waves(tables: list[Table], tokens: int) -> Iterator[list[Table]]:
    """Tables to count together: few, so that few events wait, yet enough to keep the cores busy."""
    wave: list[Table] = []
    for table in tables:
        if wave and tokens * sum(each.firings for each in [*wave, table]) > waiting_events(tokens):
            yield wave
            wave = []
        wave.append(table)
    yield wave


def _dealing(counter: Counter, table: Table) -> list[Callable[[], PartitionedEvents]]:
    spans = stretches_of(counter.text.spans[table.source], max(SCATTER_EVENTS // table.firings, 1))
    scatters = (partial(counter.scatter, table, span, _short(len(spans))) for span in spans)
    return [partial(counter.sample, table), *scatters]


def _tallying(
    counter: Counter, table: Table, sample: PartitionedEvents, *runs: PartitionedEvents
) -> list[Callable[[], list[Block]]]:
    shards = _shards(sum((run.offsets for run in runs), np.zeros_like(sample.offsets)))
    return [partial(counter.tally, table, sample.part(*shard), [run.part(*shard) for run in runs]) for shard in shards]


def _shards(offsets: Array) -> Iterator[Span]:
    """Ranges of partitions that have at most `SHARD_EVENTS`, or that are one partition."""
    first = 0
    while first < len(offsets) - 1:
        last = max(int(np.searchsorted(offsets, offsets[first] + SHARD_EVENTS, side="right")) - 1, first + 1)
        yield first, last
        first = last


def _short(runs: int) -> int:
    return max(MERGE_EVENTS // runs, 1)
