"""The counting of a text into blocks, as tasks for an executor.

The tables are counted a few at a time, in *waves*, and each wave has two steps:

1. A *scatter* task takes one chunk of the text, and groups a table's events in it by partition. That is a *run*.
2. A *count* task takes a range of partitions from all the runs, and sorts and counts each into a block.

Every task holds a bounded number of events, and the text is scanned the same few times however long it is.
"""

import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm.blocks import count_block
from lexcurate.algorithms.snm.events import event_keys_by_partition
from lexcurate.algorithms.snm.sorted_runs import merge_runs, sort_long_runs
from lexcurate.lm.tables import Table
from lexcurate.lm.training.fitters import Fitter
from lexcurate.lm.training.scratch import Scratch, StoredArray, discard, load_arrays
from lexcurate.lm.training.stored_text import FactorText, Span, split_span
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.executor import Executor

SCATTER_EVENTS = 1 << 22
"""The most events in a scatter task."""
COUNT_EVENTS = 1 << 21
"""The most events in a count task, unless one partition has more."""
MERGE_EVENTS = 1 << 20
"""A longer partition is merged from its runs in batches of about so many events."""
WAVE_EVENTS = 1 << 24
"""A wave may have so many events, or for a long text `_WAVE_EVENTS_PER_TOKEN` for each token."""
_WAVE_EVENTS_PER_TOKEN = 3

Result = TypeVar("Result")


class PartitionedEvents(NamedTuple):
    """Columns of events, of which the first is their keys. Those of partition i are at `offsets[i]:offsets[i + 1]`."""

    columns: Sequence[StoredArray]
    offsets: Array

    def of_partition(self, partition: int) -> list[StoredArray]:
        start = self.offsets[partition]
        end = self.offsets[partition + 1]
        return [column[start:end] for column in self.columns]

    def of_range(self, partitions: range) -> "PartitionedEvents":
        """Return the events of some partitions, which are numbered from zero again."""
        offsets = self.offsets[partitions.start : partitions.stop + 1]
        columns = [column[offsets[0] : offsets[-1]] for column in self.columns]
        return PartitionedEvents(columns, offsets - offsets[0])

    def load(self) -> "PartitionedEvents":
        """Return the same events, in memory."""
        return PartitionedEvents(load_arrays(self.columns), self.offsets)


class Block(NamedTuple):
    """One partition of a table, counted."""

    block_keys: StoredArray
    counts: StoredArray
    extract: list[StoredArray]
    """What the fitter took from the block."""


@dataclass(frozen=True)
class BlockCounter:
    """The tasks, and all that they need. With its scratch on disk it holds no arrays, and so is small to send."""

    text: FactorText
    fitter: Fitter
    scratch: Scratch

    def scatter_sample(self, table: Table) -> PartitionedEvents:
        """Return a table's events in the fitted sample, which each block is shown once it is counted."""
        columns, offsets = self.fitter.sample_events(table)
        return PartitionedEvents(self.scratch.put(*columns), offsets)

    def scatter(self, table: Table, span: Span, read_size: int) -> PartitionedEvents:
        """Return the run of a table's events in one chunk of the text."""
        event_keys, offsets = event_keys_by_partition(self.text.read_span(table, span), table.keying)
        sort_long_runs(event_keys, offsets, read_size)
        return PartitionedEvents(self.scratch.put(event_keys), offsets)

    def count(self, table: Table, sample: PartitionedEvents, runs: list[PartitionedEvents]) -> list[Block]:
        """Return the block of each partition that the sample and the runs hold."""
        if sum(run.offsets[-1] for run in runs) <= COUNT_EVENTS:
            runs = [run.load() for run in runs]  # One read of each run serves all its partitions.

        coding = self.fitter.coding(table)
        blocks = []
        for partition in range(len(sample.offsets) - 1):
            event_keys_by_run = [run.of_partition(partition)[0] for run in runs]
            batches = merge_runs(event_keys_by_run, _read_size(len(runs)))
            block_keys, counts = count_block(batches, table.keying)
            extract = self.fitter.extract(coding, block_keys, counts, load_arrays(sample.of_partition(partition)))
            stored_keys, stored_counts, *stored_extract = self.scratch.put(block_keys, counts, *extract)
            blocks.append(Block(stored_keys, stored_counts, stored_extract))
        return blocks


def count_tables(
    counter: BlockCounter, tables: list[Table], executor: Executor, report: Callable[[float], None]
) -> list[list[Block]]:
    """Return the blocks of each table, and `report` the share that is done on the way."""
    waves = list(_waves(tables, counter.text.stored.size))
    steps = _StepRunner(executor, 2 * len(waves), report)
    blocks_by_table: list[list[Block]] = []
    for wave in waves:
        blocks_by_table += _count_wave(counter, wave, steps)
    return blocks_by_table


def most_waiting_events(tokens: int) -> int:
    """Return the most events that wait between the two steps of a wave, unless one table has more."""
    return max(WAVE_EVENTS, _WAVE_EVENTS_PER_TOKEN * tokens)


class _StepRunner:
    """A runner of one step's tasks after another's, which reports their progress as one share."""

    def __init__(self, executor: Executor, step_count: int, report: Callable[[float], None]) -> None:
        self._executor = executor
        self._step_count = step_count
        self._report = report
        self._steps_done = 0

    def run(self, tasks_by_table: list[list[Callable[[], Result]]]) -> list[list[Result]]:
        """Run all the tables' tasks together, and return their results by table."""
        tasks = itertools.chain.from_iterable(tasks_by_table)
        results = iter(self._executor(operator.call, tasks, self._report_step))
        self._steps_done += 1
        trim_heap()
        return [list(itertools.islice(results, len(table_tasks))) for table_tasks in tasks_by_table]

    def _report_step(self, done: float) -> None:
        self._report((self._steps_done + done) / self._step_count)


def _waves(tables: list[Table], tokens: int) -> Iterator[list[Table]]:
    """Yield the tables to count together: few, so that few events wait, yet enough to keep the cores busy."""
    wave: list[Table] = []
    wave_events = 0
    for table in tables:
        table_events = tokens * table.template.firings
        if wave and wave_events + table_events > most_waiting_events(tokens):
            yield wave
            wave = []
            wave_events = 0
        wave.append(table)
        wave_events += table_events
    yield wave


def _count_wave(counter: BlockCounter, tables: list[Table], steps: _StepRunner) -> list[list[Block]]:
    events_by_table = steps.run([_scatter_tasks(counter, table) for table in tables])

    count_tasks = []
    for table, (sample, *runs) in zip(tables, events_by_table, strict=True):
        count_tasks.append(_count_tasks(counter, table, sample, runs))
    results_by_table = steps.run(count_tasks)

    for events in itertools.chain.from_iterable(events_by_table):
        discard(events.columns[0])
    return [list(itertools.chain.from_iterable(blocks_by_task)) for blocks_by_task in results_by_table]


def _scatter_tasks(counter: BlockCounter, table: Table) -> list[Callable[[], PartitionedEvents]]:
    """Return a task for the sample, and then one for each chunk of the table's source."""
    chunk_tokens = max(SCATTER_EVENTS // table.template.firings, 1)
    chunks = split_span(counter.text.source_spans[table.source], chunk_tokens)
    chunk_tasks = [partial(counter.scatter, table, chunk, _read_size(len(chunks))) for chunk in chunks]
    return [partial(counter.scatter_sample, table), *chunk_tasks]


def _count_tasks(
    counter: BlockCounter, table: Table, sample: PartitionedEvents, runs: list[PartitionedEvents]
) -> list[Callable[[], list[Block]]]:
    joint_offsets = np.zeros_like(sample.offsets)  # As if the runs were one.
    for run in runs:
        joint_offsets += run.offsets

    tasks: list[Callable[[], list[Block]]] = []
    for partitions in _partition_ranges(joint_offsets):
        task_runs = [run.of_range(partitions) for run in runs]
        tasks.append(partial(counter.count, table, sample.of_range(partitions), task_runs))
    return tasks


def _partition_ranges(offsets: Array) -> Iterator[range]:
    """Yield ranges of partitions that have at most `COUNT_EVENTS`, or that are one partition."""
    start = 0
    while start < len(offsets) - 1:
        furthest_stop = int(np.searchsorted(offsets, offsets[start] + COUNT_EVENTS, side="right")) - 1
        stop = max(furthest_stop, start + 1)
        yield range(start, stop)
        start = stop


def _read_size(run_count: int) -> int:
    """Return how many keys a merge reads from each run at a time. Scatter and count tasks must agree on it."""
    return max(MERGE_EVENTS // run_count, 1)
