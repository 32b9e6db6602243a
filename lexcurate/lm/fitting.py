"""The two ways to fit the adjustment. Each looks at every block as it is counted, and keeps what its sample needs."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.snm import held_out, leave_one_out
from lexcurate.algorithms.snm.active_rows import ActiveRows, active_rows, joined
from lexcurate.algorithms.snm.events import Events, located_events
from lexcurate.algorithms.snm.metafeatures import Coding
from lexcurate.algorithms.snm.rows import find
from lexcurate.core.parallel import cores, in_parallel, one_blas_thread
from lexcurate.lm.corpus import Corpus
from lexcurate.lm.matrix import Factor, Matches, Table, gates_of
from lexcurate.lm.recipe import Recipe
from lexcurate.lm.sources import Sources

SAMPLE_EVENTS = 8_000_000
"""A sample is bounded by its events. The bound is fixed, so that the memory budget has no effect on the model."""


class LeaveOneOut:
    def __init__(self, sources: Sources, factor: Factor, tables: list[Table], recipe: Recipe) -> None:
        self._sources, self._factor, self._recipe = sources, factor, recipe
        self._sample = _sample(sources.corpus, tables)
        self._turns = np.random.RandomState(0).permutation(len(self._sample)).astype(np.int32)
        self._terms: dict[int, list[leave_one_out.Terms]] = defaultdict(list)

    def events(self, table: Table) -> Events:
        texts = [self._factor.text(self._sources.corpus, _spans(self._sample))]
        novel = self._sources.novel_texts(self._factor, table, among=self._sample)
        return located_events([*texts, *novel], table.keying)

    def observe(self, table: Table, coding: Coding, keys: Array, counts: Array, events: tuple[Array, Array]) -> None:
        rows, links, _ = find(keys, events[0], table.keying)
        found = rows >= 0
        positions = events[1][found]
        start, end = self._sources.span(table.source)
        counted = (start <= positions) & (positions < end)
        located = self._turns[_places(self._sample, positions)], rows[found], links[found]
        self._terms[table.number].append(leave_one_out.terms_of(keys, counts, located, counted, *coding[:2]))

    def fit(self, stepped: Callable[[float], None]) -> Array:
        stepped(0)
        terms = [block for number in sorted(self._terms) for block in self._terms.pop(number)]
        return leave_one_out.fit(terms, self._recipe.table_size)


class HeldOut:
    def __init__(self, corpus: Corpus, factor: Factor, tables: list[Table], recipe: Recipe) -> None:
        self._corpus, self._factor, self._tables, self._recipe = corpus, factor, tables, recipe
        self._sample = _sample(corpus, tables)
        self._matches: dict[int, list[Matches]] = defaultdict(list)
        self._active: dict[int, list[ActiveRows]] = defaultdict(list)

    def events(self, table: Table) -> Events:
        return located_events([self._factor.text(self._corpus, _spans(self._sample))], table.keying)

    def observe(self, table: Table, coding: Coding, keys: Array, counts: Array, events: tuple[Array, Array]) -> None:
        rows, links, kinds = find(keys, events[0], table.keying)
        found = rows >= 0
        self._matches[table.number].append(Matches(_places(self._sample, events[1][found]), kinds[found]))
        self._active[table.number].append(active_rows(keys, counts, rows[found], links[found], coding))

    def fit(self, stepped: Callable[[float], None]) -> Array:
        parts = self._parts()
        with one_blas_thread(), ThreadPoolExecutor(cores()) as pool:
            return held_out.fit(parts, self._recipe.table_size, self._recipe.penalty, pool.map, stepped)

    def _parts(self) -> list[held_out.Part]:
        blocks = (self._matches.pop(table.number) for table in self._tables)
        matches = [Matches(*map(np.concatenate, zip(*each, strict=True))) for each in blocks]
        gates = gates_of(self._tables, matches, self._corpus.reach[self._sample])

        def part(number: int) -> held_out.Part:
            active = joined(self._active.pop(number))
            return held_out.part_of(matches[number].positions, active, gates[number], self._recipe.table_size)

        return in_parallel(part, range(len(self._tables)))


def _sample(corpus: Corpus, tables: list[Table]) -> Array:
    """Sorted positions: all of them, or one at random from each of equal stretches."""
    size = SAMPLE_EVENTS // sum(table.keying.last_skip - table.keying.first_skip + 1 for table in tables)
    if corpus.size <= size:
        return np.arange(1, corpus.size + 1)
    edges = 1 + np.arange(size + 1) * corpus.size // size
    return np.random.RandomState(0).randint(edges[:-1], edges[1:], dtype=np.int64)


def _spans(positions: Array) -> Array:
    return np.stack([positions, positions + 1], axis=1)


def _places(sample: Array, positions: Array) -> Array:
    """Where each position is in the sample."""
    is_everything = sample[-1] == len(sample)
    return positions - 1 if is_everything else np.searchsorted(sample, positions).astype(np.int32)
