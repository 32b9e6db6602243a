"""The two ways to fit the adjustment: by leaving one out, and on held-out text.

Each is fitted on a *sample* of positions, and never needs the whole matrix. Training calls a fitter's methods in order:

1. `sample_events` gives a table's events at the sample's positions.
2. `extract` is shown each block as soon as it is counted, and takes what those events need of it.
3. `fit` turns all the extracts into the weights.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm import held_out, leave_one_out
from lexcurate.algorithms.snm.active_rows import ActiveRows, active_rows, join_active_rows
from lexcurate.algorithms.snm.blocks import look_up
from lexcurate.algorithms.snm.events import events_with_positions
from lexcurate.algorithms.snm.metafeatures import Coding
from lexcurate.lm.options import TrainingOptions
from lexcurate.lm.tables import RowMatches, Table, gates_of
from lexcurate.lm.training.scratch import Scratch, StoredArray, load_arrays
from lexcurate.lm.training.stored_text import FactorText, positions_within
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.threads import in_parallel, max_threads, one_blas_thread

SAMPLE_EVENTS = 8_000_000
"""The most events in a sample. The bound is fixed, so that the memory limit has no effect on the model."""
_SEED = 0
"""The seed of a `RandomState`, whose draws, unlike a `Generator`'s, are the same in every version of NumPy."""

Extract = list[StoredArray]
"""The arrays that `extract` took from one block."""
Extracts = list[list[Extract]]
"""The extract of each table and block."""

# The parts of a held-out fitter's extract.
_MATCHES = slice(len(RowMatches._fields))
_ACTIVE_ROWS = slice(len(RowMatches._fields), None)


@dataclass(frozen=True)
class LeaveOneOutFitter:
    """A fit on the training text. An extract is the block's `Terms`."""

    text: FactorText
    sample: StoredArray
    turns: StoredArray
    """When each position of the sample is visited."""

    @classmethod
    def create(cls, text: FactorText, tables: list[Table], scratch: Scratch) -> "LeaveOneOutFitter":
        """Draw the sample, and the order in which to visit it."""
        sample = _draw_sample(text.stored.size, tables)
        turns = np.random.RandomState(_SEED).permutation(len(sample)).astype(np.int32)
        return cls(text, *scratch.put(sample, turns))

    def coding(self, table: Table) -> Coding:
        return Coding(table.keying, table.number, extended=False, frequencies=np.empty(0, np.int64))

    def sample_events(self, table: Table) -> tuple[list[Array], Array]:
        """Return columns of each event's key, its turn and whether the table counts it; and the partitions' offsets."""
        sample = np.asarray(self.sample)
        events = events_with_positions(lambda: self.text.read_sample(sample, table), table.keying)
        turns = np.asarray(self.turns)[_indices_in_sample(sample, events.positions)]
        start, end = self.text.source_spans[table.source]
        is_counted = (start <= events.positions) & (events.positions < end)
        return [events.event_keys, turns, is_counted], events.offsets

    def extract(self, coding: Coding, block_keys: Array, counts: Array, columns: list[Array]) -> tuple[Array, ...]:
        """Return a block's extract, given the columns of `sample_events` in its partition."""
        event_keys, turns, is_counted = columns
        matrix_rows, links, _ = look_up(block_keys, event_keys, coding.keying)
        has_row = matrix_rows >= 0
        events = leave_one_out.SampleEvents(turns[has_row], matrix_rows[has_row], links[has_row], is_counted[has_row])
        return leave_one_out.terms_of(block_keys, counts, events, coding.keying, coding.table)

    def active_links(self, extracts: Extracts) -> int:
        """Return how many links of the matrix the fit will hold: none, since it holds only terms."""
        return 0

    def fit(
        self, extracts: Extracts, tables: list[Table], options: TrainingOptions, report: Callable[[float], None]
    ) -> Array:
        """Return the weights."""
        report(0)
        blocks = [extract for table_extracts in extracts for extract in table_extracts]
        blocks.reverse()  # This sets the order of the steps within a turn, which the weights depend on.

        turns_by_block = (np.asarray(turns) for turns, *_ in blocks)
        offsets = leave_one_out.offsets_by_turn(turns_by_block, len(self.sample))
        terms_by_block = (leave_one_out.Terms(*load_arrays(extract)) for extract in blocks)
        return leave_one_out.fit(terms_by_block, offsets, options.table_size)


@dataclass(frozen=True)
class HeldOutFitter:
    """A fit on a text that is not counted. An extract is the block's `RowMatches`, and then its `ActiveRows`."""

    text: FactorText
    sample: StoredArray
    frequencies: StoredArray
    """The count of each target in the training text."""

    @classmethod
    def create(cls, text: FactorText, tables: list[Table], scratch: Scratch, frequencies: Array) -> "HeldOutFitter":
        """Draw the sample from the held-out `text`."""
        sample = _draw_sample(text.stored.size, tables)
        return cls(text, *scratch.put(sample, frequencies))

    def coding(self, table: Table) -> Coding:
        return Coding(table.keying, table.number, extended=True, frequencies=np.asarray(self.frequencies))

    def sample_events(self, table: Table) -> tuple[list[Array], Array]:
        """Return columns of each event's key and its position's index in the sample; and the partitions' offsets."""
        sample = np.asarray(self.sample)
        events = events_with_positions(lambda: self.text.read_sample(sample), table.keying)
        return [events.event_keys, _indices_in_sample(sample, events.positions)], events.offsets

    def extract(self, coding: Coding, block_keys: Array, counts: Array, columns: list[Array]) -> tuple[Array, ...]:
        """Return a block's extract, given the columns of `sample_events` in its partition."""
        event_keys, sample_indices = columns
        matrix_rows, links, row_kinds = look_up(block_keys, event_keys, coding.keying)
        has_row = matrix_rows >= 0
        matches = RowMatches(sample_indices[has_row], row_kinds[has_row])
        active = active_rows(block_keys, counts, matrix_rows[has_row], links[has_row], coding)
        return *matches, *active

    def active_links(self, extracts: Extracts) -> int:
        """Return how many links of the matrix the fit will hold."""
        return sum(len(shares) for table_extracts in extracts for *_, shares in table_extracts)

    def fit(
        self, extracts: Extracts, tables: list[Table], options: TrainingOptions, report: Callable[[float], None]
    ) -> Array:
        """Return the weights."""
        parts = self._table_parts(extracts, tables, options.table_size)
        trim_heap()
        with one_blas_thread(), ThreadPoolExecutor(max_threads()) as pool:
            return held_out.fit(parts, options.table_size, options.penalty, pool.map, report)

    def _table_parts(self, extracts: Extracts, tables: list[Table], table_size: int) -> list[held_out.TablePart]:
        matches_by_table = [_load_matches(table_extracts) for table_extracts in extracts]
        gates_by_table = gates_of(tables, matches_by_table, self._sample_reach())

        def table_part(number: int) -> held_out.TablePart:
            active = _load_active_rows(extracts[number])
            return held_out.table_part(matches_by_table[number].positions, active, gates_by_table[number], table_size)

        return in_parallel(table_part, range(len(tables)))

    def _sample_reach(self) -> Array:
        """Return the length of the history at each position of the sample."""
        sample = np.asarray(self.sample)
        text = self.text.stored
        reach_by_chunk = []
        for start, reach in text.read_chunks(text.reach):
            positions = positions_within(sample, (start, start + len(reach)))
            reach_by_chunk.append(reach[positions - start])
        return np.concatenate(reach_by_chunk)


Fitter = LeaveOneOutFitter | HeldOutFitter


def sample_size(tokens: int, events_per_token: int) -> int:
    """Return how many of a text's positions are fitted on."""
    return min(tokens, SAMPLE_EVENTS // events_per_token)


def _draw_sample(tokens: int, tables: list[Table]) -> Array:
    """Return sorted positions: all of them, or one at random from each of equal chunks."""
    size = sample_size(tokens, sum(table.template.firings for table in tables))
    if size == tokens:
        return np.arange(1, tokens + 1, dtype=np.int32)
    edges = 1 + np.arange(size + 1) * tokens // size
    return np.random.RandomState(_SEED).randint(edges[:-1], edges[1:], dtype=np.int64).astype(np.int32)


def _indices_in_sample(sample: Array, positions: Array) -> Array:
    is_whole_text = sample[-1] == len(sample)
    if is_whole_text:
        return positions - 1
    return np.searchsorted(sample, positions).astype(np.int32)


def _load_matches(extracts: list[Extract]) -> RowMatches:
    matches_by_block = [load_arrays(extract[_MATCHES]) for extract in extracts]
    columns = zip(*matches_by_block, strict=True)
    return RowMatches(*map(np.concatenate, columns))


def _load_active_rows(extracts: list[Extract]) -> ActiveRows:
    return join_active_rows([ActiveRows(*load_arrays(extract[_ACTIVE_ROWS])) for extract in extracts])
