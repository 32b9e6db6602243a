"""The two ways to fit the adjustment. Each looks at every block as it is counted, and keeps what its sample needs."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm import held_out, leave_one_out
from lexcurate.algorithms.snm.active_rows import ActiveRows, active_rows, joined
from lexcurate.algorithms.snm.events import located_events
from lexcurate.algorithms.snm.metafeatures import Coding
from lexcurate.algorithms.snm.rows import find
from lexcurate.lm.options import Recipe
from lexcurate.lm.scratch import Scratch, Stored, loaded
from lexcurate.lm.tables import Matches, Table, gates_of
from lexcurate.lm.training_text import FactorText, within
from lexcurate.runtime.allocator import trim_heap
from lexcurate.runtime.threads import in_parallel, max_threads, one_blas_thread

SAMPLE_EVENTS = 8_000_000
"""A sample is bounded by its events. The bound is fixed, so that the memory budget has no effect on the model."""

Observed = list[list[list[Stored]]]
"""For each table, and each of its blocks, what `observe` gave."""


@dataclass(frozen=True)
class LeaveOneOut:
    text: FactorText
    sample: Stored
    turns: Stored  # When each position of the sample is visited.

    @classmethod
    def of(cls, text: FactorText, tables: list[Table], shelf: Scratch) -> "LeaveOneOut":
        sample = _sample(text.text.size, tables)
        return cls(text, *shelf.put(sample, np.random.RandomState(0).permutation(len(sample)).astype(np.int32)))

    def coding(self, table: Table) -> Coding:
        return Coding(table.keying, table.number, False, np.empty(0, np.int64))

    def events(self, table: Table) -> tuple[list[Array], Array]:
        """The sample's events: each one's key, its turn, and whether the table counts it. And their offsets."""
        sample, turns = loaded([self.sample, self.turns])
        keys, positions, offsets = located_events(lambda: self.text.sampled(sample, table), table.keying)
        start, end = self.text.spans[table.source]
        return [keys, turns[_places(sample, positions)], (start <= positions) & (positions < end)], offsets

    def observe(self, coding: Coding, keys: Array, counts: Array, events: list[Array]) -> tuple[Array, ...]:
        wanted, turns, counted = events
        rows, links, _ = find(keys, wanted, coding.keying)
        found = rows >= 0
        located = turns[found], rows[found], links[found]
        return leave_one_out.terms_of(keys, counts, located, counted[found], *coding[:2])

    def links(self, observed: Observed) -> int:
        """It keeps terms, and no rows of the matrix."""
        return 0

    def fit(self, observed: Observed, tables: list[Table], recipe: Recipe, stepped: Callable[[float], None]) -> Array:
        stepped(0)
        blocks = [block for table in observed for block in table][::-1]
        offsets = leave_one_out.offsets_by_position((np.asarray(block[0]) for block in blocks), len(self.sample))
        terms = (leave_one_out.Terms(*loaded(block)) for block in blocks)
        return leave_one_out.fit(terms, offsets, recipe.table_size)


@dataclass(frozen=True)
class HeldOut:
    text: FactorText
    sample: Stored
    frequencies: Stored  # Of each target in the training text.

    @classmethod
    def of(cls, text: FactorText, tables: list[Table], shelf: Scratch, frequencies: Array) -> "HeldOut":
        return cls(text, *shelf.put(_sample(text.text.size, tables), frequencies))

    def coding(self, table: Table) -> Coding:
        return Coding(table.keying, table.number, True, np.asarray(self.frequencies))

    def events(self, table: Table) -> tuple[list[Array], Array]:
        """The sample's events: each one's key, and its place in the sample. And their offsets."""
        sample = np.asarray(self.sample)
        keys, positions, offsets = located_events(lambda: self.text.sampled(sample), table.keying)
        return [keys, _places(sample, positions)], offsets

    def observe(self, coding: Coding, keys: Array, counts: Array, events: list[Array]) -> tuple[Array, ...]:
        """The block's `Matches`, and then its `ActiveRows`."""
        wanted, places = events
        rows, links, kinds = find(keys, wanted, coding.keying)
        found = rows >= 0
        return places[found], kinds[found], *active_rows(keys, counts, rows[found], links[found], coding)

    def links(self, observed: Observed) -> int:
        """How many links of the matrix the fit will hold."""
        return sum(len(block[-1]) for table in observed for block in table)

    def fit(self, observed: Observed, tables: list[Table], recipe: Recipe, stepped: Callable[[float], None]) -> Array:
        parts = self._parts(observed, tables, recipe.table_size)
        trim_heap()
        with one_blas_thread(), ThreadPoolExecutor(max_threads()) as pool:
            return held_out.fit(parts, recipe.table_size, recipe.penalty, pool.map, stepped)

    def _parts(self, observed: Observed, tables: list[Table], size: int) -> list[held_out.Part]:
        columns = (zip(*(loaded(block[:2]) for block in blocks), strict=True) for blocks in observed)
        matches = [Matches(*map(np.concatenate, each)) for each in columns]
        gates = gates_of(tables, matches, self._reach())

        def part(number: int) -> held_out.Part:
            active = joined([ActiveRows(*loaded(block[2:])) for block in observed[number]])
            return held_out.progress_between(matches[number].positions, active, gates[number], size)

        return in_parallel(part, range(len(tables)))

    def _reach(self) -> Array:
        sample, text = np.asarray(self.sample), self.text.text
        pieces = text.in_stretches(text.reach)
        return np.concatenate([reach[within(sample, (at, at + len(reach))) - at] for at, reach in pieces])


Fitting = LeaveOneOut | HeldOut


def sample_size(tokens: int, firings: int) -> int:
    """How many of a text's positions are fitted on, if each fires so many features."""
    return min(tokens, SAMPLE_EVENTS // firings)


def _sample(tokens: int, tables: list[Table]) -> Array:
    """Sorted positions: all of them, or one at random from each of equal stretches."""
    size = sample_size(tokens, sum(table.firings for table in tables))
    if size == tokens:
        return np.arange(1, tokens + 1, dtype=np.int32)
    edges = 1 + np.arange(size + 1) * tokens // size
    return np.random.RandomState(0).randint(edges[:-1], edges[1:], dtype=np.int64).astype(np.int32)


def _places(sample: Array, positions: Array) -> Array:
    """Where each position is in the sample."""
    is_everything = sample[-1] == len(sample)
    return positions - 1 if is_everything else np.searchsorted(sample, positions).astype(np.int32)
